"""Finds mentions, and groups them into entities."""
