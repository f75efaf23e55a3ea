"""The manual's recipe: two servers on one PostgreSQL, or one on SQLite, behind nginx with TLS."""

import os
import re
import shutil
import ssl
import subprocess
from contextlib import ExitStack
from functools import partial
from http.client import HTTPException
from pathlib import Path

import pytest

from tests.benchmarks.data import write_campaign
from tests.conftest import missing
from tests.crowd import Crowd, invite_all
from tests.live import ScriptedAssessor, Site, Visitor, wait_until
from tests.postgres import Postgres, free_port

RECIPE = Path(__file__).parents[2] / "docs/nginx.conf"


def start_nginx(folder, port, servers):
    if not (nginx := shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")):
        missing("nginx")
    certificate = [
        "-subj",
        "/CN=localhost",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-keyout",
        "quadrel.key",
        "-out",
        "quadrel.crt",
    ]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *certificate],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    recipe = RECIPE.read_text().replace("listen 443", f"listen 127.0.0.1:{port}").replace("/etc/ssl", str(folder))
    recipe = re.sub(r"(    server 127.*\n)+", "".join(f"server 127.0.0.1:{own.port};" for own in servers), recipe)
    paths = "".join(
        f"{kind}_temp_path {folder}/{kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    main = f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/nginx.log; events {{}}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log {folder}/nginx.log; {paths}\n{recipe} }}")
    process = subprocess.Popen([nginx, "-e", folder / "nginx.log", "-c", folder / "nginx.conf"])
    wait_until(lambda: (folder / "pid").exists())
    return process


def test_people_judge_through_the_proxy_and_carry_on_when_a_server_dies(tmp_path):
    port = free_port()
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).url if os.environ.get("TEST_DATABASE_URL") else ""
        servers = [Site(tmp_path / name, url) for name in ("ab" if url else "a")]
        first = servers[0]
        for server in servers:
            server.environment |= {
                "QUADREL_URL": f"https://127.0.0.1:{port}",
                "QUADREL_SECRET_KEY": "0123456789abcdef" * 4,
            }
            server.port = free_port()
            stack.callback(server.kill)
        # Started together, so that both find the database empty.
        for server in servers:
            server.launch()
        for server in servers:
            server.wait()
        assert "no issues" in first.run("check", "--deploy", "--fail-level", "WARNING").stdout
        write_campaign(tmp_path, 3000, seed=1, words=30)
        first.run("create_campaign", "c", "--languages", "en,de,fr,es", "--double-share", 0)
        for kind, name in [("topics", "topics.csv"), ("records", "records.jsonl"), ("pool", "pool.csv")]:
            first.run(f"import_{kind}", "c", tmp_path / name)
        nginx = start_nginx(tmp_path, port, servers)
        stack.callback(nginx.wait)
        stack.callback(nginx.terminate)
        tls = ssl.create_default_context(cafile=tmp_path / "quadrel.crt")

        lead = Visitor(port, tls)
        for server in servers:  # The later start replaced the earlier one's link.
            if lead.cookies.get("sessionid") is None and server.query("SELECT 1 FROM assessment_invitation"):
                try:
                    lead.join(re.search(r"/join/\S+", server.log)[0])
                except HTTPException:
                    continue
        front = lead.request("/")
        assert "admin" in front.text and front.getheader("Strict-Transport-Security")
        job = lead.upload("/campaigns/c/manage/upload/topics/", "t.csv", "id,query_de\nT7,Schlaf\n")
        wait_until(lambda: "1 new" in lead.request(job).text, seconds=60)
        with Crowd(invite_all(lead, "c", 8, partial(ScriptedAssessor, tls=tls)), pause=0.05) as crowd:
            wait_until(lambda: len(crowd.confirmed) > 200, seconds=60)
            assert crowd.failures == []
            first.kill()
            logs = "".join(server.log for server in servers)
            if not url:
                first.start()
            crowd.wait_for_everyone()
        crowd.check(first, "c")
        assert Visitor(port, tls).request("/health/").text == "ok\n"
        with pytest.raises(HTTPException, match="400"):
            Visitor(port, tls).request("/", headers={"Host": "elsewhere.example"})
    assert all("Signed in: judge" in server.log for server in servers[1:]) and "Signed in: judge" in logs
    assert not re.search(r"/join/\w", (tmp_path / "nginx.log").read_text())
