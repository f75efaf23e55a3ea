"""Every page and command, on a campaign that is nine tenths judged."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.data import LANGUAGES, write_study
from tests.benchmarks.judging import cycle_ms
from tests.benchmarks.measuring import measured, memory_mb, say
from tests.live import ScriptedAssessor, Site
from tests.postgres import Postgres

PAGES = "setup settings topics topics/1 records runs systems/1 translations pool budget duplicates people waiting disagreements finish"
RESULTS = "effectiveness significance robustness agreement comparison translation lists report"
EXPORTS = "qrels judgments history pool topics records runs"


def _page_ms(visitor, path):
    """The best of three after a first load, or just the second where that takes long."""
    times = []
    while len(times) < 2 or (len(times) < 4 and times[-1] < 1000):
        start = time.perf_counter()
        visitor.request(path)
        times.append(1000 * (time.perf_counter() - start))
        if times[-1] > 5000:
            return times[-1]
    return min(times[1:])


def _cycle_beside_a_report_ms(assessor, lead):
    with ThreadPoolExecutor(1) as threads:
        judging = threads.submit(cycle_ms, assessor, 60)
        while not judging.done():
            lead.request("/campaigns/c/manage/results/robustness/")
    return judging.result()


def _measure(folder, depth, site, empty):
    figures = {}

    def command(name, *arguments, on=site):
        key = f"`{name}` (s)"
        figures[key] = figures.get(key, 0) + measured([*on.command, *name.split(), *arguments], on.environment)[0]

    command("create_campaign", "c", "--languages", ",".join(LANGUAGES), "--depth", depth)
    command("import_topics", "c", folder / "topics.csv")
    command("import_records", "c", folder / "records.jsonl")
    for path in sorted((folder / "runs").iterdir()):
        command("import_runs", "c", path, "--system", path.name.split(".")[0], "--language", path.name.split(".")[1])
    figures["`import_runs` (s)"] /= 16
    command("build_pool", "c")
    command("import_judgments", "c", folder / "judgments.csv")
    site.run("add_assessor", "c", "first", "--languages", ",".join(LANGUAGES))
    command("add_assessor", "c", "second", "--languages", "de")
    command("translate", "c", "--lexicon", folder / "lexicon.txt", "--name", "loading")
    figures["`translate`, loading an entry per pair (s)"] = figures.pop("`translate` (s)")
    command("translate", "c", "--lexicon", "lexicon", "--name", "looked up")
    command("translate --concepts 3", "c", "--lexicon", "lexicon", "--name", "categorized")
    command("add_lead", "c", "lead")
    command("configure_campaign", "c", "--name", "Benchmark")
    lead = site.start().administrator()
    assessor = ScriptedAssessor(site.invite("c", "first", ",".join(LANGUAGES)))
    figures["Save a grade and get the next pair (ms)"] = cycle_ms(assessor)
    figures["Server's peak memory, judging (MB)"] = memory_mb(site.process.pid)
    lead.post("/campaigns/c/manage/systems/embedded/", {"action": "save", "name": "bm25"})
    for path in ("judge", "judge/history"):
        figures[f"Page {path} (ms)"] = _page_ms(assessor, f"/campaigns/c/{path}/")
    start = time.perf_counter()
    lead.request("/campaigns/c/manage/")
    figures["Page overview, first after the start (ms)"] = 1000 * (time.perf_counter() - start)
    figures["Server's peak memory, with the overview open (MB)"] = memory_mb(site.process.pid)
    for path in ["", *PAGES.split(), *(f"results/{name}" for name in RESULTS.split())]:
        figures[f"Page {path or 'overview'} (ms)"] = _page_ms(lead, f"/campaigns/c/manage/{path}/".replace("//", "/"))
    figures["Its estimates, which follow (ms)"] = _page_ms(lead, "/campaigns/c/manage/results/effectiveness/?slow=1")
    figures["Server's peak memory, after those pages (MB)"] = memory_mb(site.process.pid)
    assessor.connection.close()  # The server drops one that has been idle for two minutes.
    figures["Save a grade while a lead loads results (ms)"] = _cycle_beside_a_report_ms(assessor, lead)
    site.kill()
    for name in [
        *(f"export {what}" for what in EXPORTS.split()),
        "progress",
        "agreement",
        "evaluate",
        "significance",
        "robustness",
        "compare",
        "translations",
    ]:
        command(name, "c")
    command("report", "c", "--output", site.home / "report.zip")
    command("close_campaign", "c")
    command("backup", site.home / "backup.zip")
    command("restore", site.home / "backup.zip", on=empty)
    command("budget", "c", "--until-settled")
    command("map_keywords", "c", "--lexicon", "lexicon")
    command("import_pool", "c", folder / "pool.csv")
    command("harvest", "c", "--system", "bm25")
    return figures


def every_page_and_command(seed, sizes, databases):
    """Figures by size and database, and then by row."""
    columns = {}
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            depth = write_study(Path(name), size, seed)
            for database in databases:
                say(f"Every page and command, {size:,} pairs, {database}")
                with ExitStack() as stack:
                    homes = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                    server = stack.enter_context(Postgres()) if database == "postgresql" else None
                    site, empty = (
                        Site(homes / own, server.new_database(own) if server else "") for own in ("site", "empty")
                    )
                    stack.callback(site.kill)
                    columns[f"{size:,}, {database}"] = _measure(Path(name), depth, site, empty)
    return columns
