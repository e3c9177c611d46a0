"""Corpora for pre-training, which a knowledge base labels by distant supervision."""
