"""Builds the training data of the bundled resolver: `python -m recipes.coref`."""
