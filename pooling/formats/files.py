"""A file that a user brought: unpacked, decoded and held to the size limits, here and nowhere else."""

import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import charset_normalizer

from pooling.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MB = 2**20
WHOLE_FILE_LIMIT = 512 * MB  # For formats that are read in one piece. JSON Lines and PubMed XML stream.
LINE_LIMIT = 64 * MB
# Real data packs to a tenth or so; only an archive made to unpack without end comes near gzip's 1,000.
RATIO_LIMIT = 500
RATIO_FREE = 8 * MB


def check_unpacking(name: str, packed: int, unpacked: int) -> None:
    if unpacked > RATIO_FREE and unpacked > RATIO_LIMIT * packed:
        raise InputError(
            f"The archive unpacks to over {RATIO_LIMIT} times its size, which is the limit. "
            "If it is real data, unpack it first.",
            name,
        )


class _Counted(io.RawIOBase):
    def __init__(self, inner: io.BufferedIOBase, name: str, packed: "_Counted | None" = None) -> None:
        self.inner, self.name, self.packed, self.size = inner, name, packed, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = self.inner.readinto(buffer)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"The file is damaged or cut short ({error}).", self.name) from None
        self.size += size
        if self.packed:
            check_unpacking(self.name, self.packed.size, self.size)
        return size


class Source:
    """Where a table came from, for its messages."""

    def __init__(self, path: Path) -> None:
        self.name = str(path)
        self.stem = Path(re.sub(r"(?i)\.gz$", "", path.name)).stem

    def error(self, message: str, line: int | None = None, column: str = "") -> InputError:
        return InputError(message, self.name, line, column)


class InputFile(Source):
    def __init__(self, path: Path, raw: io.BufferedReader) -> None:
        super().__init__(path)
        self._size = path.stat().st_size
        counted = _Counted(raw, self.name)
        if raw.peek(2)[:2] == b"\x1f\x8b":
            counted = _Counted(gzip.GzipFile(fileobj=counted), self.name, packed=counted)
        self.stream = io.BufferedReader(counted, buffer_size=64 * 1024)
        start = self.stream.peek()
        self.is_workbook = start.startswith(b"PK\x03\x04")
        # The content tells the format, since extensions mislead. Every format's marks are ASCII.
        self.head = start.replace(b"\0", b"").decode("ascii", "ignore").lstrip()
        if start.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"PAR1")):
            raise self.error("This kind of file cannot be read. Save it as text, gzipped text or .xlsx.")

    @property
    def is_large(self) -> bool:
        """Too large to have been saved from an editor, so it can be streamed in its declared encoding."""
        return self._size > RATIO_FREE

    def read(self) -> bytes:
        data = io.BytesIO()
        while max(self._size, data.tell()) <= WHOLE_FILE_LIMIT:
            if not data.write(self.stream.read(MB)):
                return data.getvalue()
        raise self.error(
            f"The file is larger than {WHOLE_FILE_LIMIT // MB} MB, the limit for this format. "
            "Split it, or give records as JSON Lines."
        )

    @cached_property
    def text(self) -> str:
        # The first that fits, not the library's best: it ranks by how usual the text looks, and so can take
        # valid UTF-8 with a few odd characters for cp1252.
        matches = charset_normalizer.from_bytes(self.read(), cp_isolation=ENCODINGS, threshold=math.inf)
        match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
        if match is None or (match.encoding == "cp1252" and match.chaos > 0.2):
            raise self.error("This is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
        text = str(match).lstrip("\ufeff")
        if not text or text.isspace():
            raise self.error("The file is empty.")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered UTF-8 lines, without holding the file in memory."""
        lines = io.TextIOWrapper(self.stream, encoding="utf-8-sig", errors="surrogateescape")
        for number, line in enumerate(iter(lambda: lines.readline(LINE_LIMIT), ""), 1):
            if len(line) >= LINE_LIMIT:
                raise self.error(f"The line is longer than the limit of {LINE_LIMIT // MB} MB.", number)
            try:
                line.encode()
            except UnicodeEncodeError:
                raise self.error("JSON must be UTF-8, and this is not. Save the file as UTF-8.", number) from None
            yield number, line


@contextmanager
def open_input(path: str | Path) -> Iterator[InputFile]:
    try:
        raw = Path(path).open("rb")  # noqa: SIM115 - errors of the caller's block must not be caught here
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror}.", str(path)) from None
    with raw:
        yield InputFile(Path(path), raw)
