"""Compares and groups proper names, within a document or across many."""

from erica_plugins.text.names.choosing import best_name
from erica_plugins.text.names.comparing import can_be_one, compatible, conflict, is_form_of
from erica_plugins.text.names.grouping import group_mentions, group_names
from erica_plugins.text.names.parsing import Name, is_proper_name, parse_name
from erica_plugins.text.names.statements import stated_aliases

__all__ = [
    "Name",
    "best_name",
    "can_be_one",
    "compatible",
    "conflict",
    "group_mentions",
    "group_names",
    "is_form_of",
    "is_proper_name",
    "parse_name",
    "stated_aliases",
]
