"""`python -m tests.benchmarks.replay`: budget mode on public campaigns, from the folder that QUADREL_TEST_DATA names."""

import os
import random
from pathlib import Path

import pandas as pd

from pooling.budget import model
from pooling.budget.replay import curve
from pooling.engines.embedded import EmbeddedIndex
from pooling.engines.interface import Search
from pooling.formats.judgments import read_judgments
from pooling.formats.options import Options
from pooling.formats.records import read_records
from pooling.formats.runs import read_runs
from pooling.formats.topics import read_topics
from pooling.qrels import merge
from pooling.runs import ResultList, Run
from pooling.statistics.measures import parse_measure
from pooling.statistics.rankings import Rankings
from pooling.statistics.robustness import Standings

DATA, SEEDS, DEPTH, BUDGET = Path(os.environ["QUADREL_TEST_DATA"]), 10, 10, 0.35
TUNED_ON = ("ECNU", "GRIUM", "KUCS", "Miracl", "USST")
# None of these settings took part in the tuning.
FIELDS = [
    "title^2 keywords",
    "title keywords^2",
    "title^5 abstract keywords",
    "abstract^3 keywords",
    "abstract keywords^2",
]
FIELDS += ["title abstract^2", "title^2 abstract keywords^5", "title^1.5 abstract^1.5 keywords", "title^8 abstract"]


def ehealth():
    options = Options(language="en", topic_pattern=r"(\d+)$")
    runs = [run for path in sorted(DATA.glob("ehealth2015/runs/*")) for run in read_runs(path, options)]
    return runs, merge(read_judgments(DATA / "ehealth2015/qrels.eng.clef2015.qtest.graded.txt", options))


def cystic_fibrosis():
    folder, options, runs = DATA / "cystic-fibrosis", Options(language="en"), []
    records, topics = (
        [own for _, own in read_records(folder / "records.jsonl", options)],
        read_topics([folder / "topics.tsv"], options),
    )
    for fields in FIELDS:
        with EmbeddedIndex(records, [["qf", fields]]) as index:
            lists = {
                own.id: ResultList(index.search(Search(own.id, "en", own.queries["en"], 100)).records) for own in topics
            }
        runs.append(Run(fields, fields, "en", lists=lists))
    return runs, merge(read_judgments(folder / "judgments.csv"))


def replayed(runs, qrels, measure, seed):
    top = {(topic, key) for run in runs for topic, found in run.lists.items() for key in found.records[:DEPTH]}
    pool = qrels.merge(pd.DataFrame(list(top), columns=["topic", "record"]))
    rankings, judged = Rankings(runs, pool), int(BUDGET * len(pool))
    standings = Standings(rankings, parse_measure(measure), "run")
    table = curve(standings, model.features(rankings, DEPTH), pool["grade"].to_numpy(float), [0, 1, 2], judged, seed)
    return table.assign(at_budget=table["judged"] == judged)


def main():
    (runs, qrels), fibrosis = ehealth(), cystic_fibrosis()
    untouched = [run for run in runs if not run.name.startswith(TUNED_ON)]
    trials = [("eHealth, all 11 runs", lambda _: (runs, qrels), measure) for measure in ("P@10", "P@5", "nDCG@10")]
    trials += [
        ("eHealth, the 6 untouched runs", lambda _: (untouched, qrels), measure) for measure in ("P@10", "nDCG@10")
    ]
    trials += [("eHealth, any 8 runs", lambda seed: (random.Random(seed).sample(runs, 8), qrels), "P@10")]
    trials += [("Cystic Fibrosis, 9 runs", lambda _: fibrosis, measure) for measure in ("P@10", "nDCG@10")]
    for name, campaign, measure in trials:
        tables = pd.concat(replayed(*campaign(seed), measure, seed) for seed in range(SEEDS))
        at_budget = tables[tables.pop("at_budget")]
        means = tables.groupby(level=0).mean()
        print(
            f"{name}, {measure}: tau from {at_budget['kendall_tau'].min():.2f} to {at_budget['kendall_tau'].max():.2f}"
        )
        print(means.round(3).to_string(index=False), end="\n\n", flush=True)


if __name__ == "__main__":
    main()
