import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest


def command(body, **streams):
    """Starts a process that ends as `allennlp` does, without the seconds of its imports."""
    code = f"from erica_plugins.errors import exit_on_bad_input\nwith exit_on_bad_input(): {body}"
    environment = os.environ | {"PYTHONUNBUFFERED": ""}
    return subprocess.Popen(
        [sys.executable, "-c", code], stderr=subprocess.PIPE, env=environment, **streams
    )


def test_ctrl_c_ends_quietly():
    body = "import signal, time; signal.signal(2, signal.default_int_handler); "
    process = command(body + "print(flush=True); time.sleep(60)", stdout=subprocess.PIPE)
    process.stdout.readline()
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 130)


@pytest.mark.parametrize("size", [1, 100_000])
def test_a_closed_pipe_ends_quietly(size):
    reading, writing = os.pipe()
    os.close(reading)
    process = command(f"print('x' * {size})", stdout=writing)
    os.close(writing)
    assert (process.communicate()[1], process.returncode) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("size", [1, 100_000])
def test_a_full_standard_output_is_named(size):
    with Path("/dev/full").open("w") as full:
        process = command(f"print('x' * {size})", stdout=full)
    assert re.fullmatch(
        b"error: standard output.*: No space left on device\n", process.stderr.read()
    )
    assert process.wait() == 1
