"""Rewrites pronouns and short forms as what they stand for, where that can change no fact."""

from erica_plugins.text.rewriting.edits import MIN_SCORE, Rewriting, rewrite

__all__ = ["MIN_SCORE", "Rewriting", "rewrite"]
