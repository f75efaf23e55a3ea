"""What becomes of an answer."""

import json
import re

import pytest

from assessment.models import Judgment, Record, Task
from assessment.workflows.records import store_records
from assessment.workflows.topics import store_topics
from pooling.topics import Topic
from tests.cast import Desk, assert_counters_are_true, campaign_of, ids, lead_of, qrels, record

pytestmark = pytest.mark.django_db

FRENCH = {
    "title": {"de": "La peur des examens"},
    "abstract": {"de": "Nous étudions l'anxiété chez les élèves du lycée."},
}


@pytest.fixture
def campaign():
    return campaign_of({"T1": ids(3)})


@pytest.fixture
def anna(campaign):
    return Desk(campaign, "anna").open()


def history():
    return list(Judgment.objects.order_by("id").values_list("grade", flat=True))


def test_an_answer_sent_twice_is_stored_once(anna):
    answer = anna.answer(grade=2)
    anna.send(answer, answer)
    anna.send(answer)
    assert history() == [2] and anna.open().progress == (1, 2)


def test_a_correction_stands_counts_once_and_keeps_the_history(campaign, anna):
    card = anna.give(grade=2)
    anna.give(card, grade=0)
    assert qrels(campaign) == {("T1", card["record"]): 0}
    assert history() == [2, 0] and anna.progress == (1, 2)


def test_a_late_arrival_does_not_undo_a_correction(campaign, anna):
    first, second = anna.answer(grade=2, sequence=1), anna.answer(grade=0, sequence=2)
    anna.send(second)
    anna.send(first)
    assert list(qrels(campaign).values()) == [0] and history() == [0, 2]


def test_a_clock_in_the_future_does_not_block_corrections(campaign, anna):
    anna.give(anna.give(grade=2, sequence=2**60), grade=1)
    assert list(qrels(campaign).values()) == [1]


def test_a_skip_never_takes_a_grade_away(campaign, anna):
    grade, skip = anna.answer(grade=2, sequence=1), anna.answer(skip="1", sequence=2)
    anna.send(skip)
    anna.send(grade)
    anna.send(anna.answer(skip="1"))
    assert list(qrels(campaign).values()) == [2]


def test_a_ticket_works_only_for_its_own_assessor_and_task(campaign, anna):
    ben = Desk(campaign, "ben").open()
    task, rest = anna.deck[0]["ticket"].split(".", 1)
    for desk, ticket in [(ben, f"{task}.{rest}"), (anna, f"{int(task) + 1}.{rest}"), (anna, "é\0")]:
        response = desk.send(desk.answer({"ticket": ticket}, grade=2))
        assert json.loads(response["HX-Trigger-After-Swap"])["dealt"]["refused"]
    assert history() == []


def test_a_page_opened_by_someone_else_sends_nothing_and_gets_nothing(campaign, anna):
    anna.client = Desk(campaign, "ben").client
    response = anna.send(anna.answer(grade=2))
    assert (response.status_code, response.content, history()) == (401, b"", [])


@pytest.mark.parametrize("bad", [{"grade": 3}, {"grade": "two"}, {}, {"grade": 1, "skip": "1"}, {"flag": "dull"}])
def test_a_bad_answer_is_refused_and_the_others_are_stored(anna, bad):
    response = anna.send(anna.answer(**bad), anna.answer(anna.deck[1], grade=0))
    assert len(json.loads(response["HX-Trigger-After-Swap"])["dealt"]["refused"]) == 1
    assert history() == [0]


def test_an_odd_note_or_time_does_not_cost_the_grade(anna):
    anna.give(grade=1, note="a\0b\ud800" + "x" * 9000, seconds=10**9)
    judgment = Judgment.objects.get()
    assert (judgment.note[:3], len(judgment.note), judgment.seconds) == ("abx", 2000, 3600)


def test_the_plain_form_stores_once_and_can_return_to_an_earlier_grade(campaign, anna):
    for grade in (2, 2, 0, 2):
        assert anna.client.post(anna.path, {"ticket": anna.deck[0]["ticket"], "grade": grade}).status_code == 302
    assert history() == [2, 0, 2]


def test_a_grade_records_the_wording_that_was_on_screen(campaign, anna):
    store_topics(campaign, [Topic("T1", descriptions={"en": "Now about all fear."})])
    anna.give(grade=1)
    anna.give(grade=1)
    assert list(Judgment.objects.order_by("id").values_list("revision", flat=True)) == [1, 2]
    assert "Now about all fear." in anna.page


@pytest.mark.parametrize("said", ["fr", ""])
def test_a_record_in_the_wrong_language_moves_to_its_readers_under_every_topic(said):
    campaign = campaign_of({"T1": [record("k1", **FRENCH)], "T2": [record("k1", **FRENCH)]})
    anna = Desk(campaign, "anna").open()
    anna.give(flag="wrong-language", language=said)
    assert anna.records == [] and qrels(campaign) == {}
    store_records(campaign, [("", record("k1", **FRENCH, further={"year": "2020"}))], "again", replace=True)
    fleur = Desk(campaign, "fleur", "fr").open()
    assert fleur.records == ["k1", "k1"]
    assert '<h2 lang="fr" dir="ltr">La peur' in fleur.page
    assert_counters_are_true(campaign)


def test_a_record_whose_language_nobody_can_name_waits_for_the_lead():
    german = record("k1", title={"de": "Die Angst der Schüler vor der mündlichen Prüfung"}, abstract={})
    campaign = campaign_of({"T1": [german]})
    anna, lead = Desk(campaign, "anna").open(), lead_of(campaign)
    anna.give(flag="wrong-language")
    assert anna.records == [] and Record.objects.get().language == "und"
    assert "Die Angst der Schüler" in lead.get("/campaigns/study/manage/waiting/").text
    lead.post("/campaigns/study/manage/waiting/", {"record": "k1", "language": "Deutsch"})
    assert anna.open().records == ["k1"]


def test_cannot_decide_passes_the_pair_on_and_takes_back_the_grade():
    campaign = campaign_of({"T1": ["k1"]})
    anna = Desk(campaign, "anna").open()
    anna.give(anna.give(grade=2), flag="undecided")
    assert (anna.records, anna.progress, qrels(campaign)) == ([], (0, 0), {})
    assert Desk(campaign, "ben").open().records == ["k1"]


def test_a_broken_record_waits_until_the_lead_reopens_it():
    campaign = campaign_of({"T1": ["k1"]})
    anna, ben, lead = Desk(campaign, "anna").open(), Desk(campaign, "ben"), lead_of(campaign)
    anna.give(flag="broken", note="Only half a sentence")
    assert ben.open().records == [] and qrels(campaign) == {}
    assert "1 flag is open" in lead.get("/campaigns/study/manage/").text
    assert "Only half a sentence" in lead.get("/campaigns/study/manage/waiting/").text
    lead.post("/campaigns/study/manage/waiting/", {"record": "k1", "reopen": ""})
    assert "Nothing waits" in lead.get("/campaigns/study/manage/waiting/").text
    anna.open().give(grade=1)
    assert list(Judgment.objects.order_by("id").values_list("kind", flat=True)) == ["flag", "reopening", "grade"]
    assert_counters_are_true(campaign)


def test_the_history_filters_by_topic_and_grade_and_changes_any_grade():
    campaign = campaign_of({"T1": ids(3), "T2": ids(2, "x")})
    anna = Desk(campaign, "anna").open()
    cards = [anna.give(grade=grade, note=f"note {grade}") for grade in (2, 0, 0, 2)]
    address = anna.path + "history/?topic=T1&show=2"
    page = anna.client.get(address).text
    assert re.findall(r"Title (\w+)", page) == [cards[0]["record"]]
    form = dict(re.findall(r'name="(ticket|note)" value="(.*?)"', page))
    anna.client.post(address, form | {"grade": 1})
    assert qrels(campaign)["T1", cards[0]["record"]] == 1
    assert Judgment.objects.latest("id").note == "note 2"


def test_only_a_record_that_one_has_answered_can_be_opened_again(campaign, anna):
    card = anna.give(grade=2)
    query = f"?task={card['ticket'].split('.')[0]}"
    assert anna.open(query).records[0] == card["record"] and "Your answer: Highly relevant" in anna.page
    unanswered = Task.objects.exclude(state=Task.State.GRADED).first().id
    for desk, address in [(Desk(campaign, "ben"), query), (anna, f"?task={unanswered}"), (anna, "?task=²")]:
        assert desk.client.get(desk.path + address).status_code == 404


def test_grading_after_all_withdraws_a_wrong_language_flag():
    campaign = campaign_of({"T1": ["k1"], "T2": ["k1"]})
    anna = Desk(campaign, "anna").open()
    anna.give(anna.give(flag="wrong-language", language="fr"), grade=2)
    assert (Record.objects.get().language, anna.records, qrels(campaign)) == ("de", ["k1"], {("T1", "k1"): 2})
    assert_counters_are_true(campaign)


def test_setting_a_language_that_the_record_has_shows_that_text_and_loses_none():
    both = record("k1", "pt", title={"pt": "O medo"}, abstract={"pt": "Estudamos.", "en": "We study."})
    campaign = campaign_of({"T1": [both]})
    lead_of(campaign).post("/campaigns/study/manage/waiting/", {"record": "k1", "language": "en"})
    assert '<div class="abstract" lang="en" dir="ltr"><p>We study.' in Desk(campaign, "eve", "en").open().page
    assert (Record.objects.get().content.abstract, Record.objects.get().content.title) == (both.abstract, both.title)


def test_a_skip_keeps_its_note_and_does_not_bring_back_what_one_cannot_decide():
    anna = Desk(campaign_of({"T1": ["k1"]}), "anna").open()
    card = anna.give(skip="1", note="ask Ben")
    assert 'data-note="ask Ben"' in anna.page
    anna.give(flag="undecided")
    anna.give(card, skip="1")
    assert anna.records == []


def test_the_lead_is_told_when_no_reader_is_left_for_a_topic(campaign, anna):
    anna.client.post(anna.path + "hand-back/", {"topic": "T1"})
    lead = lead_of(campaign)
    assert "Topic T1 was handed back: 3 tasks" in lead.get("/campaigns/study/manage/").text
    Desk(campaign, "ben")
    assert "handed back" not in lead.get("/campaigns/study/manage/").text
