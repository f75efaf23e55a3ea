"""A served campaign with a crowd at work. FAULT_ROUNDS lengthens the run; TEST_DATABASE_URL, if set, means PostgreSQL."""

import os
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import pytest

from tests.benchmarks.data import LANGUAGES, write_campaign
from tests.conftest import missing
from tests.crowd import SIZE, Crowd, invite_all
from tests.live import Site
from tests.postgres import Postgres, programs
from tests.solr.conftest import solr, start_solr  # noqa: F401

ROUNDS = int(os.environ.get("FAULT_ROUNDS", 2))


@contextmanager
def campaign_in(folder, pairs, size):
    """On a database server of its own, since the tests stop it."""
    with ExitStack() as stack:
        postgres = None
        if os.environ.get("TEST_DATABASE_URL"):
            if not programs():
                missing("PostgreSQL's server programs")
            postgres = stack.enter_context(Postgres(folder if folder.is_mount() else None))
        site = Site(folder / "home", postgres.url if postgres else "")
        stack.callback(site.kill)
        write_campaign(folder, pairs, seed=1, words=30)
        site.run("create_campaign", "c", "--languages", ",".join(LANGUAGES), "--double-share", 0)
        for kind, name in [("topics", "topics.csv"), ("records", "records.jsonl"), ("pool", "pool.csv")]:
            site.run(f"import_{kind}", "c", folder / name)
        lead = site.start().administrator()
        crowd = Crowd(invite_all(lead, "c", size), pause=0.4)
        yield SimpleNamespace(folder=folder, site=site, lead=lead, crowd=crowd, postgres=postgres)


@pytest.fixture(scope="package")
def rig(tmp_path_factory):
    with campaign_in(tmp_path_factory.mktemp("faults"), 6000 * max(2, ROUNDS), SIZE) as made:
        yield made


@pytest.fixture
def judging(rig, request):
    """The crowd judges while the test runs; afterwards its ledger must match the database."""
    crowd = rig.crowd
    rig.lead.connection.close()  # The server drops one that has been idle for two minutes.
    before, crowd.failures, crowd.longest_wait, rig.remark = len(crowd.confirmed), [], 0, ""
    with crowd:
        crowd.wait_for_everyone()
        yield rig
        crowd.wait_for_everyone()
    crowd.check(rig.site, "c")
    figures = f"{len(crowd.confirmed) - before:,} grades, {len(crowd.failures):,} resent, longest wait {crowd.longest_wait:.2f} s"
    request.node.user_properties.append(("figures", f"{figures}. {rig.remark}"))
