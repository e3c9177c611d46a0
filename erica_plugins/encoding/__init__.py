"""From a `Document` to word vectors, for every task."""
