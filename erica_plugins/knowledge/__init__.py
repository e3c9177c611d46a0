"""A knowledge base, and corpora that it labels by distant supervision. Nothing here needs torch."""
