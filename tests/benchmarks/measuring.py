"""Time and memory of other processes, and the peers' own environments."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.live import children

CACHE = Path(__file__).parents[2] / ".cache"


def say(line):
    print(line, file=sys.stderr, flush=True)


def peer_environment(name, *requirements):
    """Returns its folder of programs."""
    programs = CACHE / name / "bin"
    if not (CACHE / name / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", CACHE / name], check=True)
        subprocess.run([programs / "pip", "install", "--quiet", *requirements], check=True)
        (CACHE / name / "installed").touch()
    return programs


def measured(command, environment=None):
    """Seconds, peak megabytes and output of a process, from its start to its end."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), env=environment, stdout=out, stderr=err)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        out.seek(0), err.seek(0)
        assert process.returncode == 0, f"{command}: {err.read()}"
        return seconds, usage.ru_maxrss / 1024, out.read(10**7)


def memory_mb(pid):
    """The peak of a running process and all below it."""
    own = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024
    return own + sum(map(memory_mb, children(pid)))
