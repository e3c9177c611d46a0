"""The time of a policy-gradient step, over that of a supervised step on the same document.

    python benchmarks/rl_step.py runs/reward_text/model.tar.gz data/wikipedia/extracts.jsonl

Each document is new to the parser's cache. The supervised step learns the model's own clusters.
"""

import argparse
import json
import time
from itertools import islice
from tempfile import TemporaryDirectory
from typing import cast

import torch
from allennlp.models.archival import load_archive

from erica_plugins.coref.model import CorefResolver
from erica_plugins.rewards.callback import PolicyGradient
from erica_plugins.rewards.reward import WorldKnowledge
from erica_plugins.rewards.texts import read_summaries


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reward")
    parser.add_argument("articles")
    parser.add_argument("--documents", type=int, default=40)
    parser.add_argument("--words", type=int, default=250)
    args = parser.parse_args()
    summaries = islice(read_summaries([args.articles], args.words), args.documents + 1)
    documents = [document for _, document in summaries]
    model = cast(CorefResolver, load_archive("pretrained:coref").model)
    labelled = model.eval().annotate(documents)
    optimizer = torch.optim.AdamW(model.train().parameters(), lr=0.0, fused=True)

    with TemporaryDirectory() as folder:
        plain = PolicyGradient(folder, WorldKnowledge(args.reward))
        greedy = PolicyGradient(folder, WorldKnowledge(args.reward), greedy_baseline=True)
        losses = {
            "supervised": lambda i: model([labelled[i]])["loss"],
            "plain": lambda i: plain.loss(model, documents[i]),
            "greedy_baseline": lambda i: greedy.loss(model, documents[i]),
        }
        seconds = dict.fromkeys(losses, 0.0)
        for index in range(len(documents)):
            losses["supervised"](index).backward()  # The first pass at a length compiles kernels.
            for name, loss in losses.items():
                start = time.process_time()
                optimizer.zero_grad()
                loss(index).backward()
                optimizer.step()
                seconds[name] += time.process_time() - start if index else 0.0
    report = {
        name: {
            "seconds": round(total / (len(documents) - 1), 3),
            "over_supervised": round(total / seconds["supervised"], 2),
        }
        for name, total in seconds.items()
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
