"""Sentence-level relations: one label for a given head and tail."""
