"""Vectors for a knowledge base's entities."""
