"""Many documents as one graph: merging, the store, queries. None of it needs a model."""
