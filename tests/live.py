"""The real thing, for tests and benchmarks: the `quadrel` command, its server, and a browser."""

import gzip
import http.client
import json
import os
import re
import shutil
import subprocess
import sys
import time
import uuid
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode, urlsplit

QUADREL = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
PASSWORD = "a long enough phrase"


class Site:
    def __init__(self, home, database_url="", command=QUADREL):
        self.home, self.command = Path(home), command
        self.environment = os.environ | {"QUADREL_HOME": str(home), "DATABASE_URL": database_url}
        self.environment.pop("PYTHONDONTWRITEBYTECODE", None)
        self.process, self.port = None, 0

    def run(self, *arguments, check=True, **more):
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.environment, capture_output=True, encoding="utf-8", **more
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, command="serve"):
        """On a free port the first time, and on the same one after that."""
        self.home.mkdir(parents=True, exist_ok=True)
        log = self.home / "server.log"
        with log.open("w") as out:
            arguments = [*self.command, command, "--port", str(self.port)]
            self.process = subprocess.Popen(arguments, env=self.environment, stdout=out, stderr=out, cwd=self.home)
        wait_until(lambda: "Ctrl+C" in self.log or self.process.poll() is not None, seconds=60)
        assert self.process.poll() is None, self.log
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.log)[1])
        return self

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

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


class Visitor:
    """One kept-alive connection with its cookies."""

    def __init__(self, port):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        self.cookies = {}

    def request(self, path, body=None, headers=()):
        sent = {"Cookie": "; ".join(f"{name}={value}" for name, value in self.cookies.items())}
        sent |= {"Accept-Encoding": "gzip", "Content-Type": "application/x-www-form-urlencoded"} | dict(headers)
        self.connection.request("GET" if body is None else "POST", path, body and body.encode(), sent)
        response = self.connection.getresponse()
        data = response.read()
        response.text = (gzip.decompress(data) if response.getheader("Content-Encoding") == "gzip" else data).decode()
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies |= {name: morsel.value for name, morsel in SimpleCookie(header).items()}
        if response.status >= 400:
            raise http.client.HTTPException(f"{response.status} for {path}")
        return response


class ScriptedAssessor(Visitor):
    """Speaks to the server as the judging page's script does."""

    def __init__(self, link):
        address = urlsplit(link)
        super().__init__(address.port)
        self.request(address.path)
        joined = self.request(address.path, urlencode({"password": PASSWORD}), self._token())
        self.path = joined.getheader("Location")
        page = self.request(self.path).text
        self.badge = re.search(r'data-badge="(\w+)"', page)[1]
        self.deck = self._cards(page)

    def _token(self):
        return {"X-CSRFToken": self.cookies["csrftoken"]}

    @staticmethod
    def _cards(text):
        return re.findall(r'(?s)data-ticket="(.+?)" data-topic="(.+?)".*?data-record="(.+?)"', text)

    def grade(self, grade):
        """Grades the first record, and returns its topic and id once the server has confirmed it."""
        ticket, topic, record = self.deck.pop(0)
        answer = {"ticket": ticket, "grade": grade, "seconds": 30, "key": uuid.uuid4().hex}
        answer["sequence"] = time.time_ns() // 10**6
        form = {"badge": self.badge, "answers": json.dumps([answer]), "have": " ".join(card[0] for card in self.deck)}
        response = self.request(self.path, urlencode(form), self._token() | {"HX-Request": "true"})
        assert json.loads(response.getheader("HX-Trigger-After-Swap"))["dealt"]["refused"] == []
        self.deck += self._cards(response.text)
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
