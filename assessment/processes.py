"""Starting another process of Quadrel."""

import sys
from pathlib import Path


def calling(module: str, function: str) -> list[str]:
    """A command line that runs the same code as this process does, whatever the working folder holds."""
    root = str(Path(__file__).parents[1])
    return [sys.executable, "-c", f"import sys; sys.path[0] = {root!r}; from {module} import {function}; {function}()"]
