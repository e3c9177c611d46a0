"""Document-level relation extraction."""
