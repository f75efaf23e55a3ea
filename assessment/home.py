"""The folder that holds one installation's state."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs


def location() -> Path:
    chosen = os.environ.get("QUADREL_HOME")
    return (Path(chosen).expanduser() if chosen else platformdirs.user_data_path("quadrel", False)).absolute()


def secret(path: Path, length: int = 50) -> str:
    """The secret in a file that only its owner reads, made on first use."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(length))
            draft.flush()
            # A link appears whole or not at all, so two first starts agree on one secret.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
