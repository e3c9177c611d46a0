"""Entities and relations from whole documents, as an AllenNLP plugin."""
