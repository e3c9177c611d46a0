"""Runs that can be resumed, the papers' tables, and the data that they need."""
