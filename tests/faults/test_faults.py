"""Whatever fails, no confirmed grade is lost, doubled or misfiled. The fixture `judging` checks that after each test."""

import csv
import io
import json
import os
import random
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path

import pytest

from tests.benchmarks.data import write_campaign
from tests.crowd import SIZE, Crowd
from tests.faults.conftest import ROUNDS, campaign_in
from tests.live import Site, Visitor, wait_until
from tests.solr.server import StandIn, fill


def restart(rig):
    rig.site.kill()
    assert "Traceback" not in rig.site.log, rig.site.log
    rig.lead.connection.close()
    rig.site.start()


def finished(rig, job):
    wait_until(lambda: 'class="working"' not in rig.lead.request(job).text or time.sleep(0.1), seconds=180)
    page = rig.lead.request(job).text
    assert 'role="alert"' not in page, page
    return page


def new_campaign(rig, slug):
    rig.site.run("create_campaign", slug, "--languages", "en,de,fr,es")
    rig.site.run("import_topics", slug, rig.folder / "topics.csv")


def test_32_assessors_at_full_speed_meet_no_error(judging):
    crowd = judging.crowd
    goal, pause, crowd.pause = len(crowd.confirmed) + 300 * ROUNDS, crowd.pause, 0
    wait_until(lambda: len(crowd.confirmed) >= goal, seconds=300)
    crowd.pause = pause
    assert crowd.failures == []


def test_the_server_is_killed_in_mid_judging(judging):
    crowd, chance = judging.crowd, random.Random(1)
    for _ in range(ROUNDS):
        pause, crowd.pause = crowd.pause, 0  # So that the kill finds grades on their way.
        time.sleep(chance.uniform(0.8, 1.2))
        crowd.pause = pause
        restart(judging)
        crowd.wait_for_everyone()
    assert crowd.failures
    judging.remark = f"{ROUNDS} kills."


def test_server_and_worker_are_killed_in_mid_import(judging, tmp_path):
    """Into the campaign that is being judged. Each import is cut once its first records are stored."""
    site, lead, chance, size, cut = judging.site, judging.lead, random.Random(2), 10_000, 0
    for number in range(ROUNDS):
        lines = "".join(
            json.dumps({"id": f"N{number}-{i}", "language": "de", "title": f"Titel {i}"}) + "\n" for i in range(size)
        )
        job = lead.upload("/campaigns/c/manage/upload/records/", "new.jsonl", lines)
        finished(judging, job)
        lead.post(job, {"confirm": ""})
        wait_until(partial(site.query, f"SELECT 1 FROM assessment_record WHERE key = 'N{number}-0'"), 60)
        time.sleep(chance.uniform(0, 0.1))
        site.kill()
        cut += "Unfinished: import_records new.jsonl" in site.run("progress", "c").stderr
        restart(judging)
        assert "Done." in finished(judging, job)
        assert site.query(f"SELECT COUNT(*) FROM assessment_record WHERE key LIKE 'N{number}-%'") == [(size,)]
        assert site.query("SELECT what FROM assessment_import") == []
    assert cut
    judging.remark = f"{ROUNDS} kills, {cut} of them before the import's last write."


def test_a_command_is_killed_in_mid_import_and_completes_when_repeated(judging, tmp_path):
    site, chance, size, cut = judging.site, random.Random(3), 4000, 0
    new_campaign(judging, "imported")
    expected = []
    for number in range(ROUNDS):
        lines = [f"{1 + i % 50} 0 r{number}-{i} {chance.randrange(3)}\n" for i in range(size)]
        (path := tmp_path / "grades.qrels").write_text("".join(lines))
        command = subprocess.Popen(
            [*site.command, "import_judgments", "imported", path], env=site.environment, stderr=subprocess.DEVNULL
        )
        wait_until(lambda: site.query("SELECT 1 FROM assessment_import") or command.poll() is not None, 60)  # noqa: B023
        time.sleep(chance.uniform(0, 0.2))
        command.kill()
        command.wait()
        cut += "Unfinished: import_judgments grades.qrels" in site.run("progress", "imported").stderr
        site.run("import_judgments", "imported", path)
        expected += lines
    assert cut and "Unfinished" not in site.run("progress", "imported").stderr
    assert sorted(site.run("export", "qrels", "imported").stdout.splitlines(True)) == sorted(expected)
    assert len(site.run("export", "history", "imported").stdout.splitlines()) == 1 + len(expected)
    judging.remark = f"{ROUNDS} kills, {cut} of them before the import's last write."


def test_server_and_worker_are_killed_in_mid_harvest(solr, judging):
    site, lead, chance = judging.site, judging.lead, random.Random(4)
    with (judging.folder / "records.jsonl").open() as lines:
        core = fill(f"{solr}/stemmed", (json.loads(next(lines)) for _ in range(500)))
    new_campaign(judging, "harvested")
    site.run("harvest", "harvested", "--system", "direct", "--url", core, "--param", "qf=title abstract")
    with StandIn(core, delay=0.03) as relay:
        for number in range(ROUNDS):
            form = {"action": "save", "name": f"cut{number}", "url": relay.url, "parameters": "qf=title abstract"}
            page = lead.post("/campaigns/harvested/manage/systems/solr/", form).getheader("Location")
            goal = len(relay.seen) + chance.randrange(5, 150)
            job = lead.post(page, {"action": "harvest", "rows": 100}).getheader("Location")
            wait_until(lambda: len(relay.seen) >= goal, 60)  # noqa: B023
            site.kill()
            assert site.query(f"SELECT 1 FROM assessment_run WHERE system = 'cut{number}'") == []
            restart(judging)
            assert "Done." in finished(judging, job)
    lists = {}
    for row in csv.DictReader(io.StringIO(site.run("export", "runs", "harvested", "--format", "csv").stdout)):
        lists.setdefault(row["system"], []).append(
            [row[name] for name in ("query_language", "topic", "record", "rank", "hits")]
        )
    assert len(lists) == 1 + ROUNDS and all(own == lists["direct"] for own in lists.values())
    judging.remark = f"{ROUNDS} kills."


def test_the_database_is_away_for_a_while(judging):
    site, crowd, seconds = judging.site, judging.crowd, min(ROUNDS, 10)
    if judging.postgres:
        judging.postgres.crash()
        try:
            time.sleep(seconds)
            with pytest.raises(HTTPException, match="503"):
                Visitor(site.port).request("/health/")
        finally:
            judging.postgres.start()
        assert "The database cannot be used" in site.log
    else:  # A file cannot go away, but another program can hold it.
        with closing(sqlite3.connect(site.home / "quadrel.sqlite3", timeout=60)) as other:
            other.execute("BEGIN EXCLUSIVE")
            time.sleep(0.5)
            confirmed = len(crowd.confirmed)
            time.sleep(seconds)
            assert len(crowd.confirmed) == confirmed
    crowd.wait_for_everyone()
    assert Visitor(site.port).request("/health/").text == "ok\n" and "Traceback" not in site.log
    judging.remark = f"Away for {seconds} s."


def test_a_long_import_stops_nobody(judging, tmp_path):
    site, size = judging.site, 5000 * ROUNDS
    write_campaign(tmp_path, size, seed=5, words=260 if ROUNDS > 2 else 30)
    new_campaign(judging, "long")
    site.run("import_pool", "long", tmp_path / "pool.csv")
    command = subprocess.Popen(
        [*site.command, "import_records", "long", tmp_path / "records.jsonl"],
        env=site.environment,
        stderr=subprocess.DEVNULL,
    )
    # Had the import held one long transaction, or won every turn, no grade could be stored between two of its writes.
    seen = set()
    while command.poll() is None:
        seen.update(
            site.query(
                "SELECT (SELECT MAX(id) FROM assessment_record), (SELECT MAX(id) FROM assessment_judgment) FROM assessment_import"
            )
        )
        time.sleep(0.01)
    assert command.returncode == 0 and judging.crowd.failures == []
    assert len({records for records, _ in seen}) > 1 and len({grades for _, grades in seen}) > 2
    judging.remark = f"{size:,} records and their tasks."


def test_a_backup_made_while_people_judge_holds_one_moment(judging, tmp_path):
    earlier = Crowd(judging.crowd.assessors)
    earlier.confirmed = list(judging.crowd.confirmed)
    judging.site.run("backup", tmp_path / "backup.zip")
    restored = Site(tmp_path / "restored")
    restored.run("restore", tmp_path / "backup.zip")
    earlier.check(restored, "c", settled=False)
    open_tasks = "SELECT COUNT(*) FROM assessment_task WHERE state < 2"
    assert restored.query("SELECT SUM(remaining) FROM assessment_batch") == restored.query(open_tasks)
    assert judging.crowd.failures == []


@pytest.fixture
def small_disk():
    with tempfile.TemporaryDirectory() as name:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=300m,mode=755", "tmpfs", name]).returncode:
            pytest.skip("needs the right to mount a small file system")
        yield Path(name)
        subprocess.run(["umount", "--lazy", name], check=True)


def test_the_disk_is_full(small_disk, request):
    with campaign_in(small_disk, *((20_000, SIZE) if ROUNDS > 2 else (6000, 8))) as rig:
        site, crowd, ballast = rig.site, rig.crowd, small_disk / "ballast"
        crowd.pause = 0
        with crowd:
            crowd.wait_for_everyone()
            with suppress(OSError), ballast.open("wb", buffering=0) as file:
                while True:
                    file.write(os.urandom(16) * 4096)
            try:
                wait_until(lambda: len(crowd.failures) > 50, seconds=60)
                refused = site.run("backup", small_disk / "backup.zip", check=False)
                if not rig.postgres:
                    with pytest.raises(HTTPException, match="503"):
                        Visitor(site.port).request("/health/")
            finally:
                ballast.unlink()
            if rig.postgres:  # It may have stopped, for lack of room for its log. An operator would start it.
                rig.postgres.crash()
                rig.postgres.start()
            crowd.wait_for_everyone()
        crowd.check(site, "c")
        assert (
            refused.returncode == 1
            and refused.stderr.startswith("Error: ")
            and not (small_disk / "backup.zip").exists()
        )
        assert {failure[:3] for failure in crowd.failures} == {"503"}
        request.node.user_properties.append(
            ("figures", f"{len(crowd.confirmed):,} grades, {len(crowd.failures):,} resent.")
        )
