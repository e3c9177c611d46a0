"""How the benchmarks measure memory."""

import resource
import sys


def peak_megabytes() -> int:
    """The most that this process has held. macOS counts it in bytes, and Linux in KiB."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak // (2**20 if sys.platform == "darwin" else 2**10)
