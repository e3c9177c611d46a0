"""Gives the base relation model the small one's heads for named labels.

python -m recipes.schema.lend SMALL BASE OUTPUT

Those heads read the base model's partner, which is the encoder that they were trained on.
"""

import argparse
import json
from pathlib import Path

import torch
from allennlp.models.archival import get_weights_path

from erica_plugins.archives.packing import pack, read_object, unpacked
from erica_plugins.archives.weights import read_weights, write_weights
from erica_plugins.errors import InputError
from erica_plugins.files import StrPath
from erica_plugins.relations.model import NAMED_HEADS


def lend_named_heads(small: StrPath, base: StrPath, output: StrPath) -> None:
    with unpacked(small) as folder:
        settings = read_object(Path(folder, "config.json"))["model"]
        lent = read_weights(get_weights_path(folder))
    with unpacked(base) as folder:
        state = read_weights(get_weights_path(folder))
        for name in (name for name in lent if name.startswith("encoder.")):
            partners = state.get("partner." + name)
            if partners is None or not torch.equal(partners.float(), lent[name].float()):
                raise InputError(f"its partner is not the encoder of {small}")
        state |= {name: weight for name, weight in lent.items() if name.startswith(NAMED_HEADS)}
        write_weights(state, get_weights_path(folder))
        config = read_object(path := Path(folder, "config.json"))
        config["model"] |= {"type": settings["type"], "named": settings["named"]}
        path.write_text(json.dumps(config, indent=4))
        pack(folder, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    for argument in ("small", "base", "output"):
        parser.add_argument(argument)
    lend_named_heads(**vars(parser.parse_args()))
