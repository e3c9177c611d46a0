"""From a `Document` to vectors: the parts that every model shares."""
