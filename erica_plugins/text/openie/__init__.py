"""Open extraction: triples in the words of the text."""
