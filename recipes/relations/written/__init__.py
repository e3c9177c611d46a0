"""Model-written short texts in which the words alone decide which relations hold."""
