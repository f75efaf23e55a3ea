"""Whatever the bytes, a reader gives a result or a clear error, and soon."""

import contextlib
import gzip
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pooling.errors import InputError
from pooling.formats.judgments import read_judgments
from pooling.formats.options import Options
from pooling.formats.records import json_line, read_records
from pooling.formats.runs import read_pool, read_runs
from pooling.formats.topics import read_topics
from tests.pooling.formats import samples, test_tables, test_topics

OPTIONS = Options(language="de")
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "400"))
RUNS = [
    "1 Q0 k1 1 2.5 t\n1 Q0 k2 2 1 t\n2 Q0 k1 1 1 u\n",
    "run,topic,record,rank,hits\na,1,k1,1,5\na,1,k2,2,5\nb,1,,,0\n",
]
JUDGMENTS = [
    "1 0 k1 2\n1 0 k2 0\n",
    "topic,record,assessor,grade,seconds,judged_at,is_current\n1,k1,a,2,3.5,2027-01-01T10:00:00Z,True\n1,k1,a,1,,,no\n",
    '[{"qid": 1, "docid": "k1", "rel": 2}]',
]
READERS = {
    "topics": (lambda path: read_topics([path], OPTIONS), [*test_topics.SAMPLES.values(), *test_tables.SAVED.values()]),
    "records": (
        lambda path: [json_line(record).encode() for _, record in read_records(path, OPTIONS)],
        [*samples.RECORDS.values(), samples.MEDLINE, samples.PUBMED],
    ),
    "runs": (lambda path: read_runs(path, OPTIONS), RUNS),
    "pool": (read_pool, [*RUNS, "1 k1\n1 k2\n"]),
    "judgments": (read_judgments, JUDGMENTS),
}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r\x0b\x0c\x1f \"'#,;-.0\\{}[]<>&@$%=\xff"),
    *(
        text.encode()
        for text in ["null", "[]", "{}", "1e999", "\\ud800", "\u00a0", "\u2028", "\ufeff", "²", "9" * 30, "```"]
    ),
]


def damaged(data, chance):
    for _ in range(chance.randint(1, 4)):
        start = chance.randrange(len(data) + 1)
        end = start + chance.choice([0, 0, 1, 3, 12, 500])
        elsewhere = chance.randrange(len(data) + 1)
        data = data[:start] + chance.choice([b"", chance.choice(PIECES), data[elsewhere : elsewhere + 20]]) + data[end:]
    return data


@pytest.mark.parametrize("kind", READERS)
def test_damaged_files_give_only_clear_errors(write, kind):
    read, seeds = READERS[kind]
    chance, accepted = random.Random(kind), 0
    for _ in range(ROUNDS):
        seed = chance.choice(seeds)
        data = damaged(seed if isinstance(seed, bytes) else seed.encode(), chance)
        try:
            with contextlib.suppress(InputError):
                read(write("file", data))
                accepted += 1
        except Exception as error:
            error.add_note(f"The input was {data!r}")
            raise
    assert 0 < accepted < ROUNDS


@pytest.fixture(scope="module")
def oversized(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oversized")
    for name, start, filler in [
        ("lines", b"", b"\n"),
        ("json", b'{"id": "1", "title": "a"}', b"\n"),
        ("xml", b"<PubmedArticleSet>", b" "),
    ]:
        # Joined gzip members unpack as one stream, here of 40 GB.
        (folder / f"{name}.gz").write_bytes(gzip.compress(start) + gzip.compress(filler * 10**7) * 4000)
    with zipfile.ZipFile(folder / "book.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * 10**8)
    for name, start in [("huge.txt", b"1 0 k1 1\n"), ("line.jsonl", b'{"id": "')]:
        with (folder / name).open("wb") as file:
            file.write(start)
            file.truncate(10**10)
    (folder / "cell.csv").write_text("id,title\n1," + "word " * 300_000)
    return folder


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_oversized_input_is_refused_within_a_memory_cap(oversized):
    script = """
import resource, sys
from pathlib import Path
from tests.pooling.formats.test_bad_input import READERS, InputError
used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + 400 * 2**20,) * 2)
for path in Path(sys.argv[1]).iterdir():
    for kind in ["records"] if path.name in ("cell.csv", "xml.gz") else READERS:
        try:
            READERS[kind][0](path)
            sys.exit(f"{kind} took {path}")
        except InputError as error:
            assert "limit" in str(error), error
"""
    subprocess.run([sys.executable, "-c", script, oversized], cwd=Path(__file__).parents[3], check=True, timeout=120)
