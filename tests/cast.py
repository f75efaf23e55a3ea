"""Small campaigns and the people in them."""

import html
import json
import re
import time
import uuid

from django.contrib.auth.models import User
from django.test import Client

from assessment.models import Assessor, Batch, Task
from assessment.reports import grades
from assessment.workflows import people
from assessment.workflows.campaigns import create_campaign
from assessment.workflows.pools import store_pool
from assessment.workflows.records import store_records
from assessment.workflows.tallies import count_tally
from assessment.workflows.topics import store_topics
from pooling.records import Record
from pooling.topics import Topic

QUERIES = {"en": "test anxiety", "de": "Angst AND Prüfung", "fr": "anxiété des examens"}
DESCRIPTION = "Highly relevant are studies of exam fear. Partially relevant are studies of any fear."


def record(key, language="de", **fields):
    texts = {"title": {language: f"Title {key}"}, "abstract": {language: f"Abstract {key}."}}
    return Record(key, language, **(texts | fields))


def campaign_of(pool, slug="study", **settings):
    """`pool` gives each topic's records, as Records or as ids of German ones."""
    campaign = create_campaign(slug, list(QUERIES), **({"double_share": 0} | settings))
    pool = {topic: [record(item) if isinstance(item, str) else item for item in items] for topic, items in pool.items()}
    store_topics(campaign, [Topic(topic, dict(QUERIES), {"en": DESCRIPTION}) for topic in pool])
    store_records(campaign, [("", item) for items in pool.values() for item in items], "records")
    store_pool(campaign, [("", [(topic, item.id) for topic, items in pool.items() for item in items])], "pool")
    return campaign


def ids(number, prefix="k"):
    return [f"{prefix}{i}" for i in range(1, number + 1)]


def qrels(campaign):
    return {(row.topic, row.record): row.grade for row in grades.final(campaign).itertuples()}


def signed_in(name, **fields):
    client = Client()
    client.user = User.objects.get_or_create(username=name, **fields)[0]
    client.force_login(client.user)
    return client


def lead_of(campaign, name="lead"):
    client = signed_in(name)
    campaign.leads.add(client.user)
    return client


def totals(assessor):
    tally = assessor.tally
    return sum(tally.get("done", {}).values()), tally.get("besides", 0), tally.get("personal", 0)


def assert_counters_are_true(campaign):
    for batch in Batch.objects.filter(campaign=campaign):
        states = list(batch.tasks.values_list("state", flat=True))
        assert batch.remaining == sum(state in Task.UNFINISHED for state in states)
        assert batch.size == sum(state != Task.State.WITHDRAWN for state in states)
    for assessor in campaign.assessors.exclude(user=None):
        kept = totals(assessor)
        count_tally(assessor)
        assert kept == totals(assessor)


class Desk:
    """An assessor's tab, through Django's test client."""

    def __init__(self, campaign, name, languages="de"):
        self.assessor = people.add_assessor(campaign, name, languages.split(","))
        self.client = signed_in(name)
        Assessor.objects.filter(id=self.assessor.id).update(user=self.client.user)
        self.client.cookies["django_language"] = "en"
        self.path = f"/campaigns/{campaign.slug}/judge/"
        self.deck, self.badge = [], ""

    def open(self, query=""):
        self.page = self.client.get(self.path + query).content.decode()
        self.badge = re.search(r'data-badge="(\w+)"', self.page)[1]
        found = re.findall(r'(?s)data-ticket="(.+?)" data-topic="(.+?)".*?data-record="(.+?)"', self.page)
        self.deck = [dict(zip(("ticket", "topic", "record"), map(html.unescape, card), strict=True)) for card in found]
        return self

    @property
    def records(self):
        return [card["record"] for card in self.deck]

    @property
    def progress(self):
        return tuple(map(int, re.search(r"(\d+) done, (\d+) left", self.page).groups()))

    def answer(self, card=None, **given):
        """The answer as the script would queue it."""
        start = {"ticket": (card or self.deck[0])["ticket"], "key": uuid.uuid4().hex}
        return start | {"sequence": time.time_ns() // 10**6} | given

    def send(self, *answers):
        form = {"badge": self.badge, "answers": json.dumps(answers)}
        return self.client.post(self.path, form, headers={"HX-Request": "true"})

    def give(self, card=None, **given):
        """Answers, and returns the card that was answered."""
        card = card or self.deck[0]
        response = self.send(self.answer(card, **given))
        assert json.loads(response["HX-Trigger-After-Swap"])["dealt"]["refused"] == []
        self.open()
        return card

    def finish(self, grade=1):
        self.open()
        return [self.give(grade=grade) for _ in iter(lambda: bool(self.deck), False)]
