"""Who judges what: rounds, pauses, exclusion, and changes of meaning."""

import csv
import io
import time
from collections import Counter

import pytest

from assessment.models import Judgment, Task
from assessment.workflows import campaigns, meanings
from assessment.workflows.decisions import adjudicate, change_assessor
from tests.cast import QUERIES, Desk, assert_counters_are_true, campaign_of, ids, lead_of, qrels, record

pytestmark = pytest.mark.django_db


def translated(key, language="de"):
    texts = {"abstract": {language: f"Original {key}.", "en": f"Translated {key}."}}
    return record(key, language, machine_translated={"abstract": ["en"]}, **texts)


def a_day_passes():
    Task.objects.filter(not_before__range=(1, time.time() + 24 * 3600)).update(not_before=1)


def test_practice_comes_first_says_so_and_stays_out_of_the_qrels():
    campaign = campaign_of({"T1": ids(5)}, practice_size=2)
    anna = Desk(campaign, "anna").open()
    assert anna.progress == (0, 7)
    for _ in range(2):
        assert "Practice:" in anna.page.split("</article>")[0]
        anna.give(grade=2)
    assert qrels(campaign) == {} and "Practice:" not in anna.page
    assert len(anna.finish(0)) == 5 and set(qrels(campaign).values()) == {0} and anna.progress == (7, 0)
    assert_counters_are_true(campaign)


def test_everyone_judges_the_common_set_first_and_nobody_twice():
    campaign = campaign_of({"T1": [*ids(3), *(record(key, "en") for key in ids(6, "e"))]}, common_size=3)
    desks = [Desk(campaign, name, codes).open() for name, codes in [("anna", "de,en"), ("fleur", "fr,en")]]
    first = [desk.records[:3] for desk in desks]
    assert first[0] == first[1] and {key[0] for key in first[0]} == {"e"}
    counts = Counter(card["record"] for desk in desks for card in desk.finish())
    assert counts == {key: 1 + (key in first[0]) for key in [*ids(3), *ids(6, "e")]}
    assert [card["record"] for card in Desk(campaign, "late", "es,en").finish()] == first[0]
    assert_counters_are_true(campaign)


def test_a_translated_common_set_gives_agreement_across_languages_and_no_qrels(quadrel):
    campaign = campaign_of({"T1": [translated(key, "es") for key in ids(4)]}, common_size=3, common_translated=True)
    for name, codes in [("anna", "de,en"), ("fleur", "fr,en")]:
        desk = Desk(campaign, name, codes).open()
        assert "Translated k" in desk.page and "Original k" not in desk.page
        assert len(desk.finish()) == 3
    assert qrels(campaign) == {}
    assert "inter,anna,fleur,graded,percent,100.0,,,3,en" in quadrel("agreement", "study", "--format", "csv").out


def test_the_repeat_set_is_seen_twice_a_day_apart_in_balanced_order_with_controls(quadrel):
    campaign = campaign_of({"T1": [translated(key) for key in ids(12)]}, repeat_size=10)
    anna = Desk(campaign, "anna", "de,en").open()

    def day(grade):
        shown = {}
        while anna.open().deck:
            key = anna.records[0]
            shown[key] = "translation" if f"Translated {key}." in anna.page else "original"
            anna.give(grade=grade(key))
        return shown

    first = day(lambda key: int(key[1:]) % 3)
    assert len(first) == 12 == Judgment.objects.count()
    waits = Task.objects.filter(state=Task.State.ASSIGNED).values_list("not_before", flat=True)
    assert all(23.9 < (wait - time.time()) / 3600 <= 24 for wait in waits)
    a_day_passes()
    second = day(lambda key: int(key[1:]) % 3)
    orders = Counter((first[key], second[key]) for key in second)
    assert orders == {("original", "translation"): 4, ("translation", "original"): 4, ("original", "original"): 2}
    assert len(qrels(campaign)) == 12
    rows = csv.DictReader(io.StringIO(quadrel("agreement", "study", "--format", "csv").out))
    assert {(row["kind"], row["a"], row["rendition"], row["n"]) for row in rows} == {
        ("intra", "anna", "en", "8"),
        ("intra", "anna", "original", "2"),
    }
    assert_counters_are_true(campaign)


def test_the_first_grade_cannot_be_looked_up_while_the_second_sighting_is_due():
    anna = Desk(campaign_of({"T1": [translated("k1")]}, repeat_size=1), "anna", "de,en").open()
    anna.give(skip=True)
    first = anna.give(grade=2)["ticket"].partition(".")[0]

    def can_see_it():
        listed = f"?task={first}" in anna.client.get(anna.path + "history/").content.decode()
        assert listed == (anna.client.get(f"{anna.path}?task={first}").status_code == 200)
        return listed

    assert can_see_it()
    a_day_passes()
    assert not can_see_it() and f"?task={first}" not in anna.open().page
    anna.give(skip=True)
    assert not can_see_it()
    anna.give(grade=0)
    assert can_see_it()


def test_a_skipped_task_of_a_round_returns_at_the_end_and_a_flagged_one_does_not():
    campaign = campaign_of({"T1": ids(3)}, practice_size=2)
    anna = Desk(campaign, "anna").open()
    skipped = anna.give(skip="1")
    anna.give(flag="undecided")
    campaigns.configure(campaign, double_share=0.01)
    rest = anna.finish()
    assert len(rest) == 4 and rest[-1] == skipped
    assert_counters_are_true(campaign)


def test_a_smaller_round_withdraws_what_is_not_done():
    campaign = campaign_of({"T1": ids(6)}, practice_size=4)
    anna = Desk(campaign, "anna").open()
    anna.give(grade=1)
    campaigns.configure(campaign, practice_size=2)
    assert anna.open().progress == (1, 7)


def test_a_paused_assessors_work_goes_to_others_and_their_late_grade_is_kept():
    campaign = campaign_of({"T1": [translated(key) for key in ids(4)]}, repeat_size=2)
    anna, ben = Desk(campaign, "anna", "de,en").open(), Desk(campaign, "ben")
    on_screen = anna.deck[0]
    change_assessor(anna.assessor, status="paused")
    assert ben.open().progress == (0, 4)
    anna.give(on_screen, grade=2)
    assert anna.records == [] and "paused your work" in anna.page and Judgment.objects.count() == 1
    ben.finish()
    assert len(qrels(campaign)) == 4
    change_assessor(anna.assessor, status="active")
    assert anna.open().records
    assert_counters_are_true(campaign)


def test_a_removed_assessor_loses_access_and_keeps_their_grades():
    campaign = campaign_of({"T1": ids(3)})
    anna = Desk(campaign, "anna").open()
    anna.give(grade=2)
    lead_of(campaign).post("/campaigns/study/manage/people/", {"action": "remove", "assessor": anna.assessor.id})
    assert anna.client.get(anna.path).status_code == 404 and len(qrels(campaign)) == 1
    assert len(Desk(campaign, "ben").finish()) == 2


def test_excluding_reopens_the_pairs_and_can_be_undone():
    campaign = campaign_of({"T1": ids(3)})
    anna, ben = Desk(campaign, "anna"), Desk(campaign, "ben")
    anna.finish(2)
    change_assessor(anna.assessor, excluded=True)
    assert qrels(campaign) == {} and "0 of 3" in lead_of(campaign).get("/campaigns/study/manage/").text
    again = ben.open().give(grade=0)
    assert qrels(campaign) == {("T1", again["record"]): 0} and len(ben.records) == 2
    change_assessor(anna.assessor, excluded=False)
    assert set(qrels(campaign).values()) == {2} and len(qrels(campaign)) == 3 and ben.open().records == []
    assert_counters_are_true(campaign)


def edit(campaign, change, text="Now about all fear."):
    topic = campaign.topics.get(key="T1")
    form = {f"query_{code}": query for code, query in QUERIES.items()}
    form |= {"description_en": text, "revision": topic.revision, "change": change}
    return lead_of(campaign).post(f"/campaigns/study/manage/topics/{topic.id}/", form), topic


def test_a_change_of_wording_leaves_the_grades_and_must_be_declared():
    campaign = campaign_of({"T1": ids(2)})
    Desk(campaign, "anna").finish()
    assert "change" in edit(campaign, "")[0].context["form"].errors
    edit(campaign, "wording")
    assert len(qrels(campaign)) == 2 and campaign.topics.get().revision == 2


def test_a_change_of_meaning_has_the_same_assessor_judge_again_or_the_lead_accept():
    campaign = campaign_of({"T1": ids(3), "T2": ["x"]})
    anna = Desk(campaign, "anna")
    anna.finish(0)
    _, topic = edit(campaign, "meaning")
    assert qrels(campaign) == {("T2", "x"): 0}
    assert anna.open().progress == (1, 3) and "please judge this again" in anna.page and "Your answer" not in anna.page
    again = anna.give(grade=2)
    assert qrels(campaign) == {("T1", again["record"]): 2, ("T2", "x"): 0}
    assert meanings.accept_stale(topic, lead_of(campaign).user) == 2
    assert sorted(qrels(campaign).values()) == [0, 0, 0, 2] and anna.open().records == []
    assert_counters_are_true(campaign)


def test_a_grade_given_under_the_old_meaning_is_stale_on_arrival():
    campaign = campaign_of({"T1": ["k1"]})
    anna = Desk(campaign, "anna").open()
    edit(campaign, "meaning")
    anna.give(grade=2)
    assert qrels(campaign) == {} and anna.records == ["k1"]
    anna.give(grade=2)
    assert qrels(campaign) == {("T1", "k1"): 2}
    assert_counters_are_true(campaign)


def test_stale_grades_of_someone_who_is_not_here_go_to_others(quadrel, write):
    campaign = campaign_of({"T1": ["k1"]})
    quadrel("import_judgments", "study", write("j", "T1 0 k1 2\n"))
    anna = Desk(campaign, "anna")
    assert anna.open().records == []
    quadrel("import_topics", "study", write("t", "id,description_en\nT1,Other\n"), "--changes-meaning")
    assert anna.open().records == ["k1"] and qrels(campaign) == {}


def test_an_edit_of_an_outdated_form_is_refused():
    campaign = campaign_of({"T1": ["k1"]})
    _, topic = edit(campaign, "wording")
    form = {"query_de": "x", "revision": 1, "change": "wording"}
    assert "meanwhile" in lead_of(campaign).post(f"/campaigns/study/manage/topics/{topic.id}/", form).text


def test_accepting_stale_grades_never_overturns_a_fresh_one():
    campaign = campaign_of({"T1": ids(2)})
    anna, lead = Desk(campaign, "anna"), lead_of(campaign).user
    anna.finish(2)
    for pair in campaign.pairs.all():
        adjudicate(pair, lead, 1, revision=1)
    _, topic = edit(campaign, "meaning")
    change_assessor(anna.assessor, status="paused")
    fresh = Desk(campaign, "ben").open().give(grade=0)["record"]
    change_assessor(anna.assessor, status="active")
    (other,) = anna.open().records
    assert other != fresh and meanings.accept_stale(topic, lead) == 1
    assert qrels(campaign) == {("T1", fresh): 0, ("T1", other): 1} and anna.open().records == []
    assert_counters_are_true(campaign)


def test_agreement_never_compares_grades_across_a_change_of_meaning(quadrel):
    campaign = campaign_of({"T1": [translated("k1")]}, repeat_size=1)
    anna = Desk(campaign, "anna", "de,en")
    anna.open().give(grade=2, seconds=1800)
    assert (
        "come back tomorrow" in anna.page
        and "1 second sighting" in lead_of(campaign).get("/campaigns/study/manage/").text
    )
    a_day_passes()
    anna.open().give(grade=2, seconds=1800)
    edit(campaign, "meaning")
    assert len(anna.finish(0)) == 1 and "intra" not in quadrel("agreement", "study").out
    a_day_passes()
    anna.finish(0)
    assert "intra,anna,anna,graded,percent,100.0" in quadrel("agreement", "study", "--format", "csv").out
    assert "False,2,1.0," in quadrel("progress", "study", "--by", "assessor", "--format", "csv").out


def test_the_lead_is_told_who_holds_pairs_without_having_joined(quadrel):
    campaign = campaign_of({"T1": [translated("k1")]}, repeat_size=1)
    quadrel("add_assessor", "study", "Absent", "--languages", "de,en")
    assert "Absent has not joined yet, and holds 2 tasks" in lead_of(campaign).get("/campaigns/study/manage/").text


def test_an_excluded_assessor_stays_excluded_when_judgments_are_read_back(quadrel, write):
    anna = Desk(campaign_of({"T1": ["k1"]}), "anna")
    anna.finish()
    change_assessor(anna.assessor, excluded=True)
    copy = campaign_of({"T1": ["k1"]}, "copy")
    quadrel("import_judgments", "copy", write("j", quadrel("export", "judgments", "study").out))
    assert qrels(copy) == {} and copy.assessors.get().excluded
