"""The real thing, for tests and benchmarks: the `quadrel` command, its server, and a browser."""

import gzip
import http.client
import json
import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from functools import partial
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psycopg

QUADREL = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
PASSWORD = "a long enough phrase"


class Site:
    def __init__(self, home, database_url="", command=QUADREL):
        self.home, self.command = Path(home), command
        self.environment = os.environ | {"QUADREL_HOME": str(home), "DATABASE_URL": database_url}
        for name in ("PYTHONDONTWRITEBYTECODE", "DJANGO_ALLOW_ASYNC_UNSAFE"):  # The browser tests set the second.
            self.environment.pop(name, None)
        self.process, self.port = None, 0

    def run(self, *arguments, check=True, **more):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, capture_output=True, encoding="utf-8", **more
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, command="serve"):
        """On a free port the first time, and on the same one after that."""
        self.launch(command)
        self.wait()
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.log)[1]) if not self.port else self.port
        return self

    def launch(self, command="serve"):
        self.home.mkdir(parents=True, exist_ok=True)
        with (self.home / "server.log").open("w") as out:
            arguments = [*self.command, command, "--port", str(self.port)]
            self.process = subprocess.Popen(
                arguments, env=self.environment, stdout=out, stderr=out, cwd=self.home, start_new_session=True
            )

    def wait(self):
        wait_until(lambda: "Ctrl+C" in self.log or self.process.poll() is not None, seconds=60)
        assert self.process.poll() is None, self.log

    def kill(self):
        """The server and its worker, without warning."""
        if self.process and self.process.returncode is None:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def query(self, statement):
        """A look behind the server."""
        url = self.environment["DATABASE_URL"]
        with closing(
            psycopg.connect(url) if url else sqlite3.connect(self.home / "quadrel.sqlite3", timeout=60)
        ) as database:
            return database.execute(statement).fetchall()

    def administrator(self):
        visitor = Visitor(self.port)
        visitor.join(re.search(r"/join/\S+", self.log)[0])
        return visitor

    @property
    def log(self):
        return (self.home / "server.log").read_text()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def invite(self, slug, name, languages):
        return self.run("add_assessor", slug, name, "--languages", languages).stdout.strip()


def wait_until(condition, seconds=10):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)


def children(pid):
    found = []
    for task in Path(f"/proc/{pid}/task").iterdir():
        with suppress(OSError):  # The thread has just ended.
            found += map(int, (task / "children").read_text().split())
    return found


class Visitor:
    """One kept-alive connection with its cookies."""

    def __init__(self, port, tls=None):
        kind = partial(http.client.HTTPSConnection, context=tls) if tls else http.client.HTTPConnection
        self.connection = kind("127.0.0.1", port, timeout=600)
        self.origin = {"Origin": f"https://127.0.0.1:{port}"} if tls else {}
        self.cookies = {}

    def request(self, path, body=None, headers=()):
        sent = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}
        sent |= {"Accept-Encoding": "gzip", "Content-Type": "application/x-www-form-urlencoded"} | dict(headers)
        self.connection.request("GET" if body is None else "POST", path, body and body.encode(), sent)
        response = self.connection.getresponse()
        data = response.read()
        response.text = (gzip.decompress(data) if response.getheader("Content-Encoding") == "gzip" else data).decode(
            errors="replace"
        )
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(header).items()}
        if response.status >= 400:
            raise http.client.HTTPException(f"{response.status} for {path}")
        return response

    def post(self, path, form, headers=()):
        return self.request(path, urlencode(form), self._token() | dict(headers))

    def upload(self, path, name, text):
        """Returns the address of the job."""
        body = f'--cut\r\nContent-Disposition: form-data; name="files"; filename="{name}"\r\n\r\n{text}\r\n--cut--\r\n'
        return self.request(
            path, body, self._token() | {"Content-Type": "multipart/form-data; boundary=cut"}
        ).getheader("Location")

    def join(self, path):
        self.request(path)
        return self.post(path, {"password": PASSWORD}).getheader("Location")

    def _token(self):
        return {"X-CSRFToken": self.cookies["csrftoken"]} | self.origin


class ScriptedAssessor(Visitor):
    """Speaks to the server as the judging page's script does."""

    def __init__(self, link, tls=None):
        address = urlsplit(link)
        super().__init__(address.port, tls)
        self.path = self.join(address.path)
        page = self.request(self.path).text
        self.badge = re.search(r'data-badge="(\w+)"', page)[1]
        self.deck, self.dealt = [], []
        self._take(page)

    def _take(self, text):
        cards = re.findall(r'(?s)data-ticket="(.+?)" data-topic="(.+?)".*?data-record="(.+?)"', text)
        self.deck += cards
        self.dealt += [card[1:] for card in cards]

    def press(self, grade):
        """The answer for the first record, as it waits in the outbox."""
        answer = {"ticket": self.deck.pop(0)[0], "grade": grade, "seconds": 30, "key": uuid.uuid4().hex}
        return answer | {"sequence": time.time_ns() // 10**6}

    def send(self, answer):
        form = {"badge": self.badge, "answers": json.dumps([answer]), "have": " ".join(card[0] for card in self.deck)}
        response = self.post(self.path, form, {"HX-Request": "true"})
        assert json.loads(response.getheader("HX-Trigger-After-Swap"))["dealt"]["refused"] == []
        self._take(response.text)

    def grade(self, grade):
        """Grades the first record, and returns its topic and id once the server has confirmed it."""
        _, topic, record = self.deck[0]
        self.send(self.press(grade))
        return topic, record


def find_chromium():
    return next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


def launch_chromium(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
    return playwright.chromium.launch(executable_path=find_chromium(), args=quiet)


def join(page, link):
    page.goto(link)
    page.fill("input[type=password]", PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")
