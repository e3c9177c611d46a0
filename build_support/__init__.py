"""Builds the copy of AllenNLP that ships beside the plugin. Not installed."""
