"""Backups open whole: on either database, and in every later version."""

import json
import os
import shutil
import sqlite3
import stat
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from assessment import worker
from assessment.models import Campaign, Judgment
from assessment.workflows import backups, jobs, releases
from assessment.workflows.pools import store_pool
from tests.cast import Desk, campaign_of, ids, lead_of, qrels, record
from tests.live import PASSWORD, Site, Visitor

ROOT = Path(__file__).parents[2]
KEPT = sorted((ROOT / "tests/backups").glob("*.zip"))
assert KEPT


def everything():
    return {
        model.__name__: [
            {name: bytes(own) if isinstance(own, memoryview) else own for name, own in row.items()}
            for row in model.objects.order_by("pk").values()
        ]
        for model in backups._tables()
    }


def wipe():
    call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def saved(transactional_db, quadrel, tmp_path):
    campaign = campaign_of(
        {"007": [record("rec#4", title={"de": "Prüfung\t\\N 日本\n"}), *ids(3)]}, judgments_per_pair=2
    )
    anna = Desk(campaign, "anna").open()
    anna.give(grade=2, note="", seconds=0.1)
    anna.give(flag="broken", note="NULL")
    releases.issue_token(campaign, lead_of(campaign).user, "script")
    releases.close_campaign(campaign)
    releases.open_campaign(campaign)
    jobs.enqueue(campaign, "topics", "waiting", [("t.csv", ["id,query_de\nT7,Schlaf\n".encode("utf-16")])])
    quadrel("backup", tmp_path / "backup.zip")
    return anna, tmp_path / "backup.zip"


def test_every_row_comes_back_and_work_goes_on(saved, quadrel):
    anna, path = saved
    before = everything()
    wipe()
    assert "1 campaign, 2 accounts, 2 judgments" in quadrel("restore", path).err
    assert everything() == before
    worker.work()
    anna.client.force_login(anna.client.user)
    anna.give(grade=1)  # On the card that her page showed before.
    assert len(qrels(Campaign.objects.get())) == 2 and Campaign.objects.get().topics.count() == 2


def test_a_backup_is_private_and_holds_no_session(saved):
    anna, path = saved
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert anna.client.session.session_key.encode() not in zipfile.ZipFile(path).read("quadrel.sqlite3")


def test_a_grade_for_a_task_younger_than_the_backup_lands_on_no_other_record(saved, quadrel):
    anna, path = saved
    campaign = Campaign.objects.get()
    campaign.topics.create(key="T2", queries={"de": "zwei"})
    store_pool(campaign, [("", [("T2", "k1")])], "pool")
    (late,) = [card for card in anna.open().deck if card["topic"] == "T2"]
    wipe()
    quadrel("restore", path)
    campaign.topics.create(key="T3", queries={"de": "drei"})
    store_pool(campaign, [("", [("T3", "k2")])], "pool")
    anna.client.force_login(anna.client.user)
    reply = anna.send(anna.answer(late, grade=2), anna.answer(grade=1))
    assert len(json.loads(reply["HX-Trigger-After-Swap"])["dealt"]["refused"]) == 1
    assert list(Judgment.objects.values_list("pair__topic__key", flat=True)) == ["007"] * 3


def test_nothing_is_overwritten_and_a_bad_file_changes_nothing(saved, quadrel, write, tmp_path):
    _, path = saved
    for command, message in [("restore", "overwrites nothing"), ("backup", "overwrites nothing")]:
        with pytest.raises(CommandError, match=message):
            quadrel(command, path)
    with pytest.raises(CommandError, match="folder that exists"):
        quadrel("backup", f"{tmp_path}/absent/")
    wipe()
    data = path.read_bytes()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(tmp_path / "newer.zip", "w") as newer:
        with closing(sqlite3.connect(database := old.extract("quadrel.sqlite3", tmp_path))) as copy, copy:
            copy.execute(
                "INSERT INTO django_migrations (app, name, applied) VALUES ('assessment', '9999_later', '2030-01-01')"
            )
        newer.write(database, "quadrel.sqlite3")
        newer.writestr("manifest.json", old.read("manifest.json"))
    middle = len(data) // 2
    damaged = {
        "cut": data[:-100],
        "flipped": data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :],
        "text": b"qrels",
    }
    for bad, message in [
        *((write(name, own), "damaged") for name, own in damaged.items()),
        (tmp_path / "newer.zip", "newer version"),
    ]:
        with pytest.raises(CommandError, match=message):
            quadrel("restore", bad)
    assert not any(everything().values())
    with pytest.raises(CommandError, match="no campaign to back up"):
        quadrel("backup", tmp_path)


@pytest.mark.parametrize("path", KEPT, ids=lambda path: path.stem)
def test_a_kept_backup_opens(path, transactional_db, quadrel, site):
    """Once a version is released, its backup stays here unchanged."""
    quadrel("restore", path)
    assert quadrel("export", "qrels", "kept").out == path.with_suffix(".qrels").read_text()
    assert quadrel("export", "qrels", "kept", "--release", 1).out.count("\n") > 0
    assert "Provisional" in quadrel("evaluate", "kept").err
    anna = Visitor(site.port)
    anna.request("/")
    anna.post("/sign-in/", {"username": "anna", "password": PASSWORD})
    assert "data-record" in anna.request("/campaigns/kept/judge/").text


@pytest.mark.skipif(bool(os.environ.get("TEST_DATABASE_URL")), reason="only the embedded database is copied")
def test_a_later_version_copies_the_database_before_it_migrates_and_opens_the_copy(tmp_path):
    later = tmp_path / "later"
    for name in ("assessment", "pooling", "templates", "static"):
        shutil.copytree(ROOT / name, later / name)
    shutil.copy(ROOT / "manage.py", later)
    last = max(path.stem for path in (later / "assessment/migrations").glob("0*.py"))
    (later / "assessment/migrations/9000_later.py").write_text(
        "from django.db import migrations\nclass Migration(migrations.Migration):\n"
        f"    dependencies = [('assessment', '{last}')]\n"
        "    operations = [migrations.RunSQL(\"UPDATE assessment_campaign SET slug = slug || '-upgraded'\")]\n"
    )
    old = Site(tmp_path / "home")
    old.run("create_campaign", "c", "--languages", "en")
    assert not list(old.home.glob("*.zip"))
    new, restored = (
        Site(tmp_path / home, command=[sys.executable, later / "manage.py"]) for home in ("home", "restored")
    )
    new.run("progress", "c-upgraded")
    assert "newer version" in old.run("progress", "c", check=False).stderr
    (copy,) = old.home.glob("before-upgrade-*.zip")
    for site, slug in [(restored, "c-upgraded"), (Site(tmp_path / "back"), "c")]:
        site.run("restore", copy)
        site.run("progress", slug)
