"""A knowledge base, the corpora that it labels, and vectors for its entities."""
