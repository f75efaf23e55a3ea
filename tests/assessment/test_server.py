"""Inside `quadrel serve`: what a lead's reports can and cannot do to those who judge."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from unittest.mock import Mock
from wsgiref.util import FileWrapper, setup_testing_defaults

import pytest
from django.contrib.auth.models import User
from django.urls import get_resolver

from assessment import reporter
from assessment.urls import HEAVY_PAGES
from assessment.workflows.releases import issue_token
from tests.cast import campaign_of, ids, record
from tests.live import ScriptedAssessor, Visitor, children, wait_until

MANAGE = "/campaigns/study/manage/"

pytestmark = pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs Linux's list of processes")


def is_running(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def test_every_heavy_page_exists():
    assert get_resolver().reverse_dict.keys() >= HEAVY_PAGES


def test_reports_are_made_elsewhere_and_arrive_whole(site):
    long = {"de": "Ein Satz über Prüfungen. " * 4000}
    campaign = campaign_of({"T1": [record(key, abstract=long) for key in ids(100)]})
    lead = site.administrator()
    for page in ("", "pool/", "finish/", "results/agreement/", "results/lists/", "results/report/"):
        assert "</html>" in lead.request(MANAGE + page).text
    download = lead.request(MANAGE + "export/records/", headers={"Accept-Encoding": "identity"})
    assert len(download.text) > 10**7 and download.text == site.run("export", "records", "study").stdout
    assert "study-records.jsonl" in download.getheader("Content-Disposition")
    token = {"Authorization": f"Bearer {issue_token(campaign, User.objects.get(), 'script')}"}
    assert (
        Visitor(site.port).request("/api/study/pool", headers=token).text == site.run("export", "pool", "study").stdout
    )
    assert "pandas" not in Path(f"/proc/{site.process.pid}/maps").read_text()

    assert Visitor(site.port).request(MANAGE).getheader("Location").startswith("/sign-in/")
    with pytest.raises(HTTPException, match="400"):
        lead.request(MANAGE, headers={"Host": "elsewhere.example"})
    assert "elsewhere.example" in site.log


def test_a_report_that_hangs_or_dies_stops_nobody(site):
    campaign_of({"T1": ids(5)})
    first, anna = site.administrator(), ScriptedAssessor(site.invite("study", "anna", "de"))
    first.request(MANAGE)
    (maker,) = children(site.process.pid)
    leads = [Visitor(site.port) for _ in range(12)]
    with ThreadPoolExecutor(len(leads)) as threads:
        os.kill(maker, signal.SIGSTOP)
        try:
            for lead in leads:
                lead.cookies = first.cookies
            waiting = [threads.submit(lead.request, MANAGE) for lead in leads]
            wait_until(lambda: all(lead.connection.sock for lead in leads))
            anna.connection.sock.settimeout(30)
            graded = [anna.grade(2)[1] for _ in range(3)]
            assert f"Title {graded[0]}" in anna.request(anna.path + "history/").text
            assert not any(one.done() for one in waiting)
        finally:
            os.kill(maker, signal.SIGKILL)
    assert [str(one.exception())[:3] for one in waiting if one.exception()] == ["503"]
    assert "could not be made" in site.log


def test_no_process_outlives_the_server(site):
    campaign_of({"T1": ids(1)})
    site.administrator().request(MANAGE)
    (maker,) = children(site.process.pid)
    site.process.kill()
    site.process.wait()
    wait_until(lambda: not is_running(maker))


@pytest.fixture
def ask(tmp_path, monkeypatch):
    """A reporter in this process. Gives a path's status and text."""
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "assessment.settings")
    monkeypatch.setenv("QUADREL_HOME", str(tmp_path))
    application = reporter.Reporter()

    def answer(path):
        environ, said = {"PATH_INFO": path, "wsgi.file_wrapper": FileWrapper}, []
        setup_testing_defaults(environ)
        body = application(environ, lambda status, headers: said.append(status[:3]))
        text = b"".join(body).decode()
        getattr(body, "close", list)()
        return said[0], text

    yield answer
    application._timer.cancel()
    application._stop()


def test_an_idle_process_gives_way_to_a_fresh_one(ask, monkeypatch):
    before = set(children(os.getpid()))
    monkeypatch.setattr(reporter, "RENEW_AFTER", 2)
    ask("/sign-in/")
    (used,) = set(children(os.getpid())) - before
    wait_until(lambda: set(children(os.getpid())) - before - {used})
    assert not is_running(used)
    status, text = ask("/sign-in/")
    assert status == "200" and "</html>" in text


def test_a_reply_that_breaks_off_never_reaches_the_next_person(ask, monkeypatch):
    with monkeypatch.context() as short_of_memory:
        short_of_memory.setattr(reporter.SpooledTemporaryFile, "write", Mock(side_effect=MemoryError))
        assert ask("/sign-in/")[0] == "503"
    assert ask("/nowhere/")[0] == "404"


@pytest.mark.skipif(signal.getsignal(signal.SIGINT) == signal.SIG_IGN, reason="a background job ignores Ctrl+C")
def test_ctrl_c_ends_the_server_quietly_even_while_its_reporter_starts(site):
    with ThreadPoolExecutor(1) as threads:
        threads.submit(Visitor(site.port).request, MANAGE)
        wait_until(lambda: children(site.process.pid))
        (maker,) = children(site.process.pid)
        os.killpg(site.process.pid, signal.SIGINT)
        site.process.wait(30)
    wait_until(lambda: not is_running(maker))
    assert "KeyboardInterrupt" not in site.log
