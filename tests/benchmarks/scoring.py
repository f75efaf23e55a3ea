"""100 runs of 50 topics and 1,000 hits: pooled beside trectools, and scored beside ir_measures."""

import csv
import io
import json
import tempfile
from pathlib import Path

import numpy as np
import pytest

from tests.benchmarks.data import TOPICS
from tests.benchmarks.measuring import measured, peer_environment, say
from tests.live import Site

RUNS, HITS, DEPTH, CANDIDATES = 100, 1000, 100, 5000
TRECTOOLS = f"""
import sys
from trectools import TrecPoolMaker
print(TrecPoolMaker().make_pool_from_files(sys.argv[1:], strategy="topX", topX={DEPTH}).get_total_pool_size())"""
IR_MEASURES = """
import json, pathlib, sys
from ir_measures import AP, P, evaluator, nDCG, read_trec_qrels, read_trec_run
score = evaluator([P @ 10, nDCG @ 10, AP], read_trec_qrels(sys.argv[1])).calc_aggregate
print(json.dumps({f"{pathlib.Path(f).stem} {m}": v for f in sys.argv[2:] for m, v in score(read_trec_run(f)).items()}))"""


def write_runs(folder, seed):
    """Each run sees the records' true worth through its own noise. The best 1,000 of each topic are judged."""
    chance = np.random.default_rng(seed)
    worth = chance.normal(size=(TOPICS, CANDIDATES))
    ids = [[f"DOC-{number:08}" for number in chance.choice(10**7, CANDIDATES, replace=False)] for _ in range(TOPICS)]
    for run in range(RUNS):
        with (folder / f"run{run}.run").open("w") as file:
            for topic, seen in enumerate(worth + chance.normal(scale=0.4 + run / 200, size=worth.shape)):
                hits = enumerate(np.argsort(-seen)[:HITS].tolist(), 1)
                file.writelines(
                    f"{topic} Q0 {ids[topic][i]} {rank} {20 - rank / 97:.5f} run{run}\n" for rank, i in hits
                )
    with (folder / "qrels").open("w") as file:
        for topic, own in enumerate(worth):
            file.writelines(
                f"{topic} 0 {ids[topic][i]} {np.digitize(own[i], [2, 2.6])}\n" for i in np.argsort(-own)[:1000]
            )
    (folder / "topics").write_text("id,query\n" + "".join(f"{topic},query\n" for topic in range(TOPICS)))
    return sorted(folder.glob("*.run"))


def beside_trectools_and_ir_measures(seed):
    python = peer_environment("scoring", "trectools==0.0.50", "ir-measures==0.4.3") / "python"
    say("Runs")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files, site = write_runs(folder, seed), Site(folder / "quadrel")

        def quadrel(*arguments):
            return measured([*site.command, *arguments], site.environment)

        quadrel("create_campaign", "c", "--languages", "en", "--depth", DEPTH)
        quadrel("import_topics", "c", folder / "topics")
        reading, pooling = quadrel("import_runs", "c", *files), quadrel("build_pool", "c")
        peer = measured([python, "-c", TRECTOOLS, *files])
        assert quadrel("export", "pool", "c")[2].count("\n") - 1 == int(peer[2].split()[-1])
        yield "Read and pool 100 runs (s)", reading[0] + pooling[0], peer[0]
        yield "Its peak memory (MB)", max(reading[1], pooling[1]), peer[1]

        quadrel("import_judgments", "c", folder / "qrels")
        turns = [
            (
                quadrel("evaluate", "c", "--format", "csv"),
                measured([python, "-c", IR_MEASURES, folder / "qrels", *files]),
            )
            for _ in range(3)
        ]
        own, peer = (sorted(side)[1] for side in zip(*turns, strict=True))
        scores = {f"{row['run']} {row['measure']}": float(row["value"]) for row in csv.DictReader(io.StringIO(own[2]))}
        expected = json.loads(peer[2])
        assert len(expected) == 3 * RUNS and {key: scores[key] for key in expected} == pytest.approx(expected)
        yield "P@10, nDCG@10 and AP of 100 runs (s)", own[0], peer[0]
