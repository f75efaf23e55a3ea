"""`python -m tests.backups NAME` makes the backup that is kept for a version, from the sample campaign."""

import sys
import tempfile
from pathlib import Path

from tests.live import ScriptedAssessor, Site

HERE = Path(__file__).parent
DEMO = HERE.parents[1] / "assessment/demo"

with tempfile.TemporaryDirectory() as home:
    site = Site(home).start()
    try:
        site.run("create_campaign", "kept", "--languages", "en,de,fr,es")
        site.run("import_topics", "kept", DEMO / "topics.csv")
        site.run("import_records", "kept", DEMO / "records.jsonl")
        site.run("harvest", "kept", "--system", "bm25", "--rows", 10)
        site.run("translate", "kept", "--lexicon", DEMO / "lexicon.csv", "--name", "lexicon")
        site.run("map_keywords", "kept", "--lexicon", "lexicon")
        site.run("build_pool", "kept")
        site.run("import_judgments", "kept", DEMO / "judgments.csv")
        anna = ScriptedAssessor(site.invite("kept", "anna", "de"))
        for grade in (2, 0, 1):
            anna.grade(grade)
        site.run("close_campaign", "kept")
        site.run("close_campaign", "kept", "--undo")
    finally:
        site.kill()
    site.run("backup", HERE / f"{sys.argv[1]}.zip")
    site.run("export", "qrels", "kept", "--output", HERE / f"{sys.argv[1]}.qrels")
