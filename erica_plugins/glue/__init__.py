"""GLUE: the nine tasks that show whether pre-training cost general ability."""
