"""The whole `quadrel harvest` command beside a loop that only asks, against a real Solr whose replies are delayed."""

import csv
import io
import json
import tempfile
import time
from pathlib import Path

import pysolr

from tests.benchmarks.data import LANGUAGES, write_campaign
from tests.live import Site
from tests.solr.server import StandIn, fill, real_solr


def beside_a_pysolr_loop(seed):
    with tempfile.TemporaryDirectory() as name, real_solr(folder := Path(name)) as base:
        write_campaign(folder, 3300, seed)
        core = fill(f"{base}/stemmed", map(json.loads, (folder / "records.jsonl").open()))
        site = Site(folder / "quadrel")
        site.run("create_campaign", "bench", "--languages", ",".join(LANGUAGES))
        site.run("import_topics", "bench", folder / "topics.csv")
        topics = list(csv.DictReader((folder / "topics.csv").open()))

        def loop(url):
            solr = pysolr.Solr(url)
            options = {"defType": "edismax", "qf": "title abstract", "fl": "id", "rows": 100}
            searches = ((code, topic["id"], topic[f"query_{code}"]) for topic in topics for code in LANGUAGES)
            return {
                (code, topic, doc["id"]) for code, topic, query in searches for doc in solr.search(query, **options)
            }

        loop(core)  # Warms Solr for both.
        with StandIn(core, delay=0.05) as slow:
            start = time.perf_counter()
            site.run("harvest", "bench", "--system", "solr", "--url", slow.url, "--param", "qf=title abstract")
            middle = time.perf_counter()
            asked = loop(slow.url)
            end = time.perf_counter()
        stored = csv.DictReader(io.StringIO(site.run("export", "runs", "bench", "--format", "csv").stdout))
        assert asked and asked == {(row["query_language"], row["topic"], row["record"]) for row in stored}
        yield "Harvest 200 queries, replies of 50 ms (s)", middle - start, end - middle
