"""Scores the relations between pairs of entities."""
