"""Fine-grained entity typing: FIGER."""
