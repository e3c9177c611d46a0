"""The time of `allennlp extract` on one sentence, over that of `python -c "import torch"`.

    python benchmarks/startup.py
    python benchmarks/startup.py --runs 9 -- --no-coref

Each run is a new process, and the two commands take turns. The first `extract` has an empty cache
of exports, which it fills. The other rows are medians.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

SENTENCE = "Ilsa Voss founded Kelvar in Oslo, and she still runs it.\n"


def seconds(arguments: list[str], cache: str) -> tuple[float, float]:
    """By the clock, and of CPU time."""
    environment = os.environ | {"ALLENNLP_CACHE_ROOT": cache}
    wall, before = time.perf_counter(), os.times()
    done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True)
    wall, after = time.perf_counter() - wall, os.times()
    if done.returncode:
        sys.exit(done.stderr.decode(errors="replace"))
    user = after.children_user - before.children_user
    return wall, user + after.children_system - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("options", nargs="*", help="for extract, after --")
    args = parser.parse_args()
    with TemporaryDirectory() as folder:
        (text := Path(folder, "sentence.txt")).write_text(SENTENCE)
        commands = ["-c", "import torch"], ["-m", "allennlp", "extract", str(text), *args.options]
        first = seconds(commands[1], folder)
        turns = [[seconds(command, folder) for command in commands] for _ in range(args.runs)]
    torch, later = ([*map(median, zip(*own, strict=True))] for own in zip(*turns, strict=True))
    rows = {"import torch": torch, "extract, first run": first, "extract": later}
    print("| Command | Seconds | Time | CPU time |\n|---|---|---|---|")
    for name, (wall, cpu) in rows.items():
        print(f"| {name} | {wall:.1f} | {wall / torch[0]:.2f} | {cpu / torch[1]:.2f} |")


if __name__ == "__main__":
    main()
