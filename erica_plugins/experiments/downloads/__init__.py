"""Fetches public data sets from their publishers."""
