"""`make bench`: Quadrel beside its peers, on the same generated data in the same run; then every page and command."""

import argparse
import random

from tests.benchmarks.harvest import beside_a_pysolr_loop
from tests.benchmarks.judging import beside_potato
from tests.benchmarks.scoring import beside_trectools_and_ir_measures
from tests.benchmarks.surfaces import every_page_and_command

PEERS = {"judging": beside_potato, "scoring": beside_trectools_and_ir_measures, "harvest": beside_a_pysolr_loop}
DATABASES = ["sqlite", "postgresql"]


def line(*cells):
    shown = (
        cell if isinstance(cell, str) else f"{cell:,.{0 if cell >= 100 or isinstance(cell, int) else 1}f}"
        for cell in cells
    )
    print(f"| {' | '.join(shown)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*PEERS, "surfaces"], default=[*PEERS, "surfaces"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[3300, 33_000, 100_000, 1_000_000], help="of surfaces")
    parser.add_argument("--databases", nargs="+", choices=DATABASES, default=DATABASES, help="of surfaces")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    given = parser.parse_args()
    print(f"Seed {given.seed}.\n\n| work | Quadrel | peer | ratio |\n|---|---|---|---|")
    for name, rows in PEERS.items():
        for row, own, peer in rows(given.seed) if name in given.only else ():
            top, bottom = (own, peer) if "a second" in row else (peer, own)
            line(row, own, peer, top / bottom if bottom else "")
    if "surfaces" in given.only:
        columns = every_page_and_command(given.seed, given.sizes, given.databases)
        print()
        line("pairs", *columns)
        print("|---" * (1 + len(columns)) + "|")
        for row in next(iter(columns.values())):
            line(row, *(own[row] for own in columns.values()))


main()
