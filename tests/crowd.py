"""Many assessors at once, each with an outbox like the judging page's, and a ledger of what was confirmed to them."""

import csv
import http.client
import io
import random
import re
import threading
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.live import ScriptedAssessor, wait_until

SIZE = 32


def grade_for(name, topic, record):
    """Follows from who saw what, so that a grade on the wrong record shows."""
    return zlib.crc32(f"{name} {topic} {record}".encode()) % 3


def invite_all(lead, slug, size, connect=ScriptedAssessor):
    """Through the lead's page. Everyone reads every language, so that all compete for the same tasks."""
    links = {}
    for name in (f"judge{number}" for number in range(size)):
        form = {"action": "assessor", "name": name, "native": "en", "further": "de,fr,es"}
        links[name] = re.search(
            r"https?://[^<]+/join/[\w-]+/", lead.post(f"/campaigns/{slug}/manage/people/", form).text
        )[0]
    with ThreadPoolExecutor(4) as threads:
        return dict(zip(links, threads.map(connect, links.values()), strict=True))


class Crowd:
    """Inside `with`, they judge. It can be entered again."""

    def __init__(self, assessors, pause=0.0):
        self.assessors, self.pause = assessors, pause
        self.confirmed, self.failures, self.longest_wait = [], [], 0

    def __enter__(self):
        self.over, self.give_up = threading.Event(), threading.Event()
        self.threads = ThreadPoolExecutor(len(self.assessors))
        self.work = [self.threads.submit(self._judge, *both) for both in self.assessors.items()]
        return self

    def __exit__(self, *_):
        self.over.set()
        timer = threading.Timer(90, self.give_up.set)
        timer.start()
        self.threads.shutdown()
        timer.cancel()
        for one in self.work:
            one.result()

    def _judge(self, name, assessor):
        chance = random.Random(name)
        while assessor.deck and not self.over.wait(chance.uniform(0, 2 * self.pause)):
            _, topic, record = assessor.deck[0]
            answer, started = assessor.press(grade_for(name, topic, record)), time.monotonic()
            while not self._sent(assessor, answer):
                assert not self.give_up.wait(0.2), f"never confirmed: {self.failures[-1]}"
            self.confirmed.append((name, topic, record))
            self.longest_wait = max(self.longest_wait, time.monotonic() - started)

    def _sent(self, assessor, answer):
        try:
            assessor.send(answer)
        except (OSError, http.client.HTTPException) as error:
            self.failures.append(str(error))
            assessor.connection.close()
            return False
        return True

    def wait_for_everyone(self):
        """Until each has had one more grade confirmed, without signing in or loading the page again."""
        since = len(self.confirmed)
        wait_until(lambda: {name for name, *_ in self.confirmed[since:]} == set(self.assessors), seconds=90)

    def check(self, site, slug, settled=True):
        """Nothing confirmed is lost, doubled or misfiled. Unless `settled`, more may be stored than was confirmed."""
        confirmed = list(self.confirmed)
        history = list(csv.DictReader(io.StringIO(site.run("export", "history", slug).stdout)))
        stored = Counter((row["assessor"], row["topic"], row["record"]) for row in history)
        assert confirmed and not Counter(confirmed) - stored, "lost"
        assert set(stored.values()) == {1} and not (settled and stored - Counter(confirmed)), "doubled"
        assert all(int(row["grade"]) == grade_for(row["assessor"], row["topic"], row["record"]) for row in history), (
            "misfiled"
        )
        assert all(row["is_current"] == "True" for row in history), "not counted"
        dealt = [pair for own in self.assessors.values() for pair in own.dealt]
        assert len(dealt) == len(set(dealt)), "leased twice"
