"""Writes results as tables, graphs and a page to look at. Every writer streams."""
