"""Who gets which record."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest
from django.db import connection

from assessment.models import Assessor, Judgment, Task, sql
from assessment.workflows import campaigns
from tests.cast import Desk, assert_counters_are_true, campaign_of, ids, qrels, record
from tests.live import ScriptedAssessor

pytestmark = pytest.mark.django_db


def test_an_assessor_gets_native_records_first_topic_by_topic_and_none_they_cannot_read():
    mixed = [record(f"{code}{i}", code) for code in ("fr", "en", "de") for i in range(6)]
    campaign = campaign_of({"T1": mixed, "T2": mixed})
    seen = [(card["topic"], card["record"][:2]) for card in Desk(campaign, "anna", "de,en").finish()]
    assert [(key, len(list(run))) for key, run in groupby(seen)] == [
        (("T1", "de"), 6), (("T1", "en"), 6), (("T2", "de"), 6), (("T2", "en"), 6),
    ]  # fmt: skip


def test_routing_follows_the_text_shown_not_the_publication():
    english_only = record("k1", "de", title={"en": "Exam fear"}, abstract={"en": "On fear."})
    campaign = campaign_of({"T1": [english_only]})
    assert Desk(campaign, "anna", "de").open().records == []
    assert Desk(campaign, "eve", "en").open().records == ["k1"]


def test_the_order_within_a_topic_is_not_the_order_of_loading():
    loaded = sorted(ids(30))
    shown = [card["record"] for card in Desk(campaign_of({"T1": loaded}), "anna").finish()]
    assert sorted(shown) == loaded != shown


def test_colleagues_take_different_topics_and_share_only_at_the_end():
    campaign = campaign_of({"T1": ids(30), "T2": ids(10)})
    anna, ben = Desk(campaign, "anna").open(), Desk(campaign, "ben").open()
    assert {card["topic"] for card in anna.deck} == {"T1"}
    assert [card["topic"] for card in ben.finish()] == ["T2"] * 10 + ["T1"] * 22


def test_two_judgments_wanted_from_three_assessors_hands_out_exactly_two():
    campaign = campaign_of({"T1": ["k1"]}, judgments_per_pair=2)
    desks = [Desk(campaign, name) for name in ("anna", "ben", "cem")]
    assert [desk.open().records for desk in desks] == [["k1"], ["k1"], []]


def test_nobody_fills_both_slots_of_a_pair():
    campaign = campaign_of({"T1": ids(3)}, judgments_per_pair=2)
    assert len(Desk(campaign, "anna").finish()) == 3


def test_reading_ahead_leaves_the_last_pairs_to_colleagues():
    campaign = campaign_of({"T1": ids(2)})
    anna, ben = Desk(campaign, "anna"), Desk(campaign, "ben")
    assert sorted(anna.open().records + ben.open().records) == ["k1", "k2"]
    assert len(ben.records) == 1


def test_a_share_is_judged_twice_only_where_two_people_read_the_language():
    campaign = campaign_of({"T1": ids(400) + [record(key, "fr") for key in ids(100, "f")]}, double_share=0.1)
    Desk(campaign, "anna", "de,fr")
    assert not Task.objects.filter(slot=1).exists()
    Desk(campaign, "ben")
    seconds = Counter(Task.objects.filter(slot=1).values_list("pair__language", flat=True))
    assert 25 <= seconds["de"] <= 55 and seconds["fr"] == 0
    campaigns.configure(campaign, double_share=0)
    assert not Task.objects.filter(slot=1, state=Task.State.OPEN).exists()
    assert_counters_are_true(campaign)


def test_a_skipped_pair_returns_at_the_end():
    anna = Desk(campaign_of({"T1": ids(3), "T2": ids(12)}), "anna").open()
    skipped = anna.give(skip="1")
    rest = anna.finish()
    assert len(rest) == 15 and rest[-1] == skipped


def test_a_skipped_pair_is_not_hidden_from_others():
    campaign = campaign_of({"T1": ["k1"]})
    anna = Desk(campaign, "anna").open()
    anna.give(skip="1")
    assert anna.records == ["k1"] and "set this one aside" in anna.page
    assert Desk(campaign, "ben").open().records == ["k1"]
    assert anna.open().records == [] and qrels(campaign) == {}


def test_a_lease_lapses_and_the_late_grade_is_kept_as_surplus():
    campaign = campaign_of({"T1": ["k1"]})
    anna, ben = Desk(campaign, "anna").open(), Desk(campaign, "ben").open()
    assert ben.records == []
    Assessor.objects.filter(name="anna").update(seen_at=1)
    ben.open().give(grade=0)
    anna.give(grade=2)
    held = Task.objects.values_list("assessor__name", "slot", "judgment__grade")
    assert set(held) == {("ben", 0, 0), ("anna", None, 2)}
    assert qrels(campaign) == {("T1", "k1"): 0}
    assert_counters_are_true(campaign)


def test_progress_counts_the_assessors_own_share():
    campaign = campaign_of({"T1": ids(20), "T2": ids(20) + [record(key, "fr") for key in ids(7, "f")]})
    anna, ben = Desk(campaign, "anna"), Desk(campaign, "ben", "de,fr")
    assert anna.open().progress == (0, 20) and ben.open().progress == (0, 27)
    for _ in range(4):
        anna.give(grade=0, seconds=30)
    assert anna.progress == (4, 16)
    assert "30 s each" in anna.page and "about 8 min to go" in anna.page


def test_a_topic_handed_back_goes_to_others_until_it_is_taken_up_again():
    campaign = campaign_of({"T1": ids(4), "T2": ids(3)})
    anna = Desk(campaign, "anna").open()
    anna.give(grade=2)
    anna.client.post(anna.path + "hand-back/", {"topic": "T1"})
    assert {card["topic"] for card in anna.open().deck} == {"T2"} and anna.progress == (1, 3)
    assert len(qrels(campaign)) == 1
    anna.client.post(anna.path + "hand-back/", {"topic": "T1", "undo": ""})
    assert anna.open().progress == (1, 6)
    anna.client.post(anna.path + "hand-back/", {"topic": "T1"})
    assert [card["topic"] for card in Desk(campaign, "ben").finish()] == ["T1"] * 3


@pytest.mark.parametrize("size", [40, 1500])
def test_a_grade_costs_the_same_few_statements_in_any_pool(size):
    anna = Desk(campaign_of({"T1": ids(size)}), "anna").open()
    form = {"badge": anna.badge, "answers": json.dumps([anna.answer(grade=1)])}
    form["have"] = " ".join(card["ticket"] for card in anna.deck[1:])
    statements = []
    with connection.execute_wrapper(lambda run, text, *rest: statements.append(text) or run(text, *rest)):
        response = anna.client.post(anna.path, form, headers={"HX-Request": "true"})
    assert response.content.count(b"<article") == 1
    assert len([text for text in statements if "SAVEPOINT" not in text and "advisory" not in text]) == 16


@pytest.mark.parametrize("seed", range(6))
def test_any_mix_of_answers_keeps_the_last_word_and_true_counters(seed):
    chance = random.Random(seed)
    pool = {topic: [record(f"{code}{i}", code) for code in ("de", "fr") for i in range(4)] for topic in ids(3, "T")}
    campaign = campaign_of(pool, double_share=0.4)
    desks = [Desk(campaign, name, codes).open() for name, codes in [("a", "de"), ("b", "de,fr"), ("c", "fr,de")]]
    shown = {desk: list(desk.deck) for desk in desks}
    last_words, sent = {}, []
    for _ in range(90):
        desk = chance.choice(desks)
        card = desk.deck[0] if desk.deck and chance.random() < 0.6 else chance.choice(shown[desk])
        flags = [{"flag": flag, "language": chance.choice(["de", "fr"])} for flag in Judgment.Flag.values]
        answer = desk.answer(card, **chance.choice([{"grade": chance.randrange(3)}] * 7 + [{"skip": "1"}] * 2 + flags))
        sent.append((desk, answer))
        desk.send(answer)
        if "skip" not in answer:
            last_words[desk.assessor.name, card["topic"], card["record"]] = answer.get("grade")
        again, old = chance.choice(sent)
        again.send(old)
        if chance.random() < 0.2:
            Assessor.objects.update(seen_at=1)
        shown[desk] += desk.open().deck
    standing = Task.objects.graded().values_list(
        "assessor__name", "pair__topic__key", "pair__record", "judgment__grade"
    )
    assert {row[:3]: row[3] for row in standing} == {
        key: grade for key, grade in last_words.items() if grade is not None
    }
    assert Judgment.objects.count() == 90
    assert_counters_are_true(campaign)


@pytest.mark.django_db(transaction=True)
def test_assessors_at_once_never_get_the_same_task(site):
    campaign = campaign_of({topic: ids(20) for topic in ids(6, "T")})
    links = [site.invite("study", name, "de") for name in ids(8, "assessor")]

    def work(link):
        assessor = ScriptedAssessor(link)
        return [assessor.grade(2) for _ in iter(lambda: bool(assessor.deck), False)]

    with ThreadPoolExecutor(8) as threads:
        graded = [pair for own in threads.map(work, links) for pair in own]
    assert len(graded) == len(set(graded)) == 120 == Judgment.objects.count()
    assert set(graded) == set(qrels(campaign))
    assert_counters_are_true(campaign)


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite plans without statistics")
def test_postgresql_knows_how_large_a_pool_is_as_soon_as_it_is_stored():
    sql.change("ANALYZE assessment_pair")  # Now it believes the table to be empty.
    campaign_of({"T1": ids(3000)})
    assert sql.rows("SELECT reltuples FROM pg_class WHERE relname = 'assessment_pair'")[0][0] >= 2000
