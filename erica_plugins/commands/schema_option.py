"""`--schema`, for the commands that run a relation model."""

import argparse
from copy import copy

from allennlp.common.params import parse_overrides


def add_schema_option(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--schema", metavar="FILE", help="JSON with the entity types and relations to find"
    )


def with_schema(args: argparse.Namespace) -> argparse.Namespace:
    """For AllenNLP's own commands, the schema is one more override of the archive's config."""
    if args.schema is not None:
        args = copy(args)
        args.overrides = parse_overrides(args.overrides) | {"model.schema": args.schema}
    return args
