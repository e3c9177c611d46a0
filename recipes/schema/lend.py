"""Gives a relation model another's heads for named labels.

python -m recipes.schema.lend LENDER BORROWER OUTPUT

In a base model they read the partner, which must be the encoder that they were trained on. In a
thinned one they read an encoder that imitates it.
"""

import argparse
import json
from pathlib import Path

import torch
from allennlp.models.archival import get_weights_path

from erica_plugins.archives.packing import pack, read_object, unpacked
from erica_plugins.archives.weights import read_weights, write_weights
from erica_plugins.encoding.thinning import THINNING
from erica_plugins.errors import InputError
from erica_plugins.files import StrPath
from erica_plugins.relations.model import NAMED_HEADS


def lend_named_heads(lender: StrPath, borrower: StrPath, output: StrPath) -> None:
    with unpacked(lender) as folder:
        settings = read_object(Path(folder, "config.json"))["model"]
        lent = read_weights(get_weights_path(folder))
    with unpacked(borrower) as folder:
        config = read_object(path := Path(folder, "config.json"))
        state = read_weights(get_weights_path(folder))
        is_thinned = any(f".{THINNING}." in name for name in state)
        for name in () if is_thinned else (name for name in lent if name.startswith("encoder.")):
            partners = state.get("partner." + name)
            if partners is None or not torch.equal(partners.float(), lent[name].float()):
                raise InputError(f"its partner is not the encoder of {lender}")
        state |= {name: weight for name, weight in lent.items() if name.startswith(NAMED_HEADS)}
        write_weights(state, get_weights_path(folder))
        config["model"] |= {"type": settings["type"], "named": settings["named"]}
        path.write_text(json.dumps(config, indent=4))
        pack(folder, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("lender", "borrower", "output"):
        parser.add_argument(argument)
    lend_named_heads(**vars(parser.parse_args()))
