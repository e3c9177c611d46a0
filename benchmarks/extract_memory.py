"""Peak memory of `allennlp extract` after each tenth of its documents. Linux only.

    python benchmarks/extract_memory.py data/docred/train.json

The documents are the file's sentences, two at a time, so that each is new.
"""

import argparse
import json
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from more_itertools import chunked

from erica_plugins.formats.documents import read_documents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("--count", type=int, default=5000)
    args = parser.parse_args()
    sentences = (d.text_of(s) for _, d in read_documents(args.documents) for s in d.sentences)
    texts = islice(map(" ".join, chunked(sentences, 2)), args.count)
    with TemporaryDirectory() as folder:
        path = Path(folder, "in.jsonl")
        path.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
        command = [sys.executable, "-m", "allennlp", "extract", str(path)]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            peaks = {}
            for done, _ in enumerate(process.stdout or (), 1):
                if done % (args.count // 10) == 0:
                    status = Path(f"/proc/{process.pid}/status").read_text()
                    if peak := re.search(r"VmHWM:\s*(\d+)", status):  # Gone once it has ended.
                        peaks[done] = int(peak[1]) // 1024
    ratio = max(peaks.values()) / min(peaks.values())
    print(json.dumps({"peak_mb_after": peaks, "last_over_first": round(ratio, 3)}, indent=2))
    sys.exit(process.returncode)


if __name__ == "__main__":
    main()
