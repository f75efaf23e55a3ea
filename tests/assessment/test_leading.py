"""The lead's tools: plan, duplicates, adjudication, dashboard, releases and tokens."""

import hashlib
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from assessment import worker
from assessment.models import Duplicate, Judgment
from assessment.reports.dashboard import Dashboard
from assessment.reports.planning import plan_pool
from assessment.workflows import meanings, releases
from assessment.workflows.duplicates import propose_duplicates
from assessment.workflows.pools import build_pool
from assessment.workflows.reuse import reuse_judgments
from assessment.workflows.runs import store_runs
from assessment.workflows.topics import store_topics
from pooling.runs import ResultList, Run
from pooling.topics import Topic
from tests.cast import Desk, assert_counters_are_true, campaign_of, ids, lead_of, qrels, record

pytestmark = pytest.mark.django_db
MANAGE = "/campaigns/study/manage/"


def add_runs(campaign, **runs):
    store_runs(
        campaign,
        [("", Run(name, name, "de", lists={"T1": ResultList(keys.split())})) for name, keys in runs.items()],
        "runs",
    )


def test_the_plan_gives_what_building_would_and_what_each_run_adds():
    campaign = campaign_of({"T1": ["k1", "k2", "k3", record("f1", "fr")]}, depth=3)
    campaign.pairs.update(listed=False)
    add_runs(campaign, a="k1 k2 k3 f1", b="k2 f1 gone k1")
    plan = plan_pool(campaign)
    assert plan.languages == ["de", "fr", ""]
    assert [(row.depth, [pairs for pairs, _ in row.by_language]) for row in plan.depths] == [
        (1, [2, 0, 0]),
        (3, [3, 1, 1]),
    ]
    assert plan.depths[1].hours == pytest.approx(0.1) and [(row.hits, row.added) for row in plan.runs] == [
        (3, 3),
        (3, 2),
    ]
    assert "Nobody reads German, French" in lead_of(campaign).get(MANAGE + "pool/").text
    build_pool(campaign)
    assert campaign.pairs.pooled().count() == 5 and plan_pool(campaign).depths[1].new == 0


def publication(key, title, **further):
    return record(key, title={"de": title}, further={"year": "2019", "authors": ["Müller, Anna"]} | further)


@pytest.fixture
def twins():
    records = [
        publication("a1", "Prüfungsangst: ein Überblick"),
        publication("a2", "PRUFUNGSANGST - Ein <i>Überblick</i>.", authors=["A. Müller"], doi="10.1/X"),
        publication("a3", "Anders", doi="https://doi.org/10.1/x"),
        publication("b1", "Prüfungsangst: ein Überblick", year="2020"),
        publication("b2", "Prüfungsangst: ein Überblick", authors=["Meier AB"]),
    ]
    campaign = campaign_of({"T1": records, "T2": records[1:2]})
    propose_duplicates(campaign)
    return campaign


def decide(campaign, state):
    lead_of(campaign).post(MANAGE + "duplicates/", {"duplicate": Duplicate.objects.get().id, "state": state})


def test_a_confirmed_publication_is_judged_once_and_each_id_gets_the_grade(twins, quadrel):
    assert Duplicate.objects.get().keys == ["a1", "a2", "a3"]
    anna = Desk(twins, "anna").open()
    assert anna.progress == (0, 6)
    decide(twins, "confirmed")
    assert len(anna.finish(2)) == 4 and "6 of 6" in lead_of(twins).get(MANAGE).text
    assert set(qrels(twins)) == {
        *(("T1", key) for key in ("a1", "a2", "a3", "b1", "b2")),
        *(("T2", key) for key in ("a1", "a2", "a3")),
    }
    add_runs(twins, r="a3 b1 a2")
    assert quadrel("export", "qrels", "study", "--by-publication").out == "T1 0 a1 2\nT1 0 b1 2\nT1 0 b2 2\nT2 0 a1 2\n"
    assert [line.split()[2] for line in quadrel("export", "runs", "study", "--by-publication").out.splitlines()] == [
        "a1",
        "b1",
        "a1~repeat3",
    ]
    assert "0 publications" in propose_duplicates(twins)[0]
    decide(twins, "proposed")
    assert len(qrels(twins)) == 4 and len(anna.open().records) == 2
    assert_counters_are_true(twins)


def test_a_grade_from_before_the_confirmation_serves_the_publication(twins, quadrel, write):
    quadrel("import_judgments", "study", write("j", "T1 0 a3 1\n"))
    decide(twins, "confirmed")
    assert qrels(twins) == {("T1", key): 1 for key in ("a1", "a2", "a3")}
    assert {card["record"] for card in Desk(twins, "anna").finish() if card["topic"] == "T1"} == {"b1", "b2"}


def test_grades_are_reused_only_for_topics_of_the_same_wording():
    earlier, campaign = (campaign_of({"T1": ["k1"], "T2": ["k2"]}, slug) for slug in ("earlier", "study"))
    Desk(earlier, "old").finish(2)
    store_topics(campaign, [Topic("T2", {"de": "Etwas anderes"})])
    assert "wording differs: 1 topic, 'T2'" in reuse_judgments(campaign, earlier)[-1]
    assert qrels(campaign) == {("T1", "k1"): 2} and Desk(campaign, "anna").open().records == ["k2"]


@pytest.fixture
def disputed(quadrel, write):
    campaign = campaign_of({"T1": ids(3)})
    text = "topic,record,assessor,grade,note\nT1,k1,a,1,\nT1,k1,b,2,\nT1,k2,a,0,off topic\nT1,k2,b,2,\nT1,k3,a,1,\nT1,k3,b,1,\n"
    quadrel("import_judgments", "study", write("j", text))
    return campaign


def test_adjudication_goes_widest_first_wins_and_leaves_the_statistics_alone(disputed, quadrel):
    lead, agreement = lead_of(disputed), quadrel("agreement", "study").out
    page = lead.get(MANAGE + "disagreements/")
    assert 'data-record="k2"' in page.text and "off topic" in page.text and page.context["left"] == 2
    settle = {"pair": page.context["pair"].id, "revision": 1, "grade": 1}
    assert 'data-record="k1"' in lead.post(MANAGE + "disagreements/", settle, follow=True).text
    assert qrels(disputed)["T1", "k2"] == 1 and quadrel("agreement", "study").out == agreement
    assert "disagree on 1 " in quadrel("export", "qrels", "study").err
    assert "T1,k2,(lead),1,adjudication" in quadrel("export", "history", "study").out
    lead.post(MANAGE + "disagreements/", settle | {"grade": ""})
    assert qrels(disputed)["T1", "k2"] != 1
    lead.post(MANAGE + "disagreements/", settle)
    meanings.edit_topic(
        disputed.topics.get(), 1, {"queries": {"de": "neu"}, "descriptions": {}, "narratives": {}}, True
    )
    assert qrels(disputed) == {}


def test_closing_freezes_a_release_that_later_grades_do_not_touch(quadrel):
    campaign = campaign_of({"T1": ids(3)})
    with pytest.raises(CommandError, match="nothing to release"):
        quadrel("close_campaign", "study")
    anna = Desk(campaign, "anna").open()
    first = anna.give(grade=2)
    said = quadrel("close_campaign", "study").err
    frozen = f"T1 0 {first['record']} 2\n"
    assert hashlib.sha256(frozen.encode()).hexdigest() in said and "no grade yet for 2" in said
    anna.give(grade=0)
    assert anna.records == [] and "is closed" in anna.page
    quadrel("close_campaign", "study", "--undo")
    assert "Release 2" in quadrel("close_campaign", "study").err
    assert [quadrel("export", "qrels", "study", "--release", number).out.count("\n") for number in (1, 2)] == [1, 2]
    assert lead_of(campaign).get(MANAGE + "export/release-1/").getvalue() == frozen.encode()


@pytest.mark.django_db(transaction=True)
def test_a_token_downloads_and_uploads_until_it_is_revoked_or_its_lead_leaves(disputed):
    lead = lead_of(disputed)
    secrets = [lead.post(MANAGE + "finish/", {"action": "token", "name": name}).context["secret"] for name in "ab"]
    first, second = (
        Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {secret}"}) for secret in secrets
    )
    assert (
        first.get("/api/study/qrels").getvalue().count(b"\n") == 3
        and b"cohen_kappa" in first.get("/api/study/agreement").getvalue()
    )
    posted = [
        first.post(f"/api/study/runs?name={name}&language=de", body, "application/x-www-form-urlencoded")
        for name, body in [("good", "T1 Q0 k1 1 2 t\n"), ("bad", "T1 Q0 k1 1\n")]
    ]
    assert posted[0].status_code == 202 and first.post("/api/study/runs", "x", "text/plain").status_code == 400
    worker.work()
    good, bad = (first.get(response["Location"]).json() for response in posted)
    assert (
        good["state"] == "done" and "line 1" in bad["error"] and [run.name for run in disputed.runs.all()] == ["good"]
    )
    lead.post(MANAGE + "finish/", {"action": "revoke", "token": disputed.tokens.get(name="a").id})
    assert [client.get("/api/study/qrels").status_code for client in (first, second)] == [401, 200]
    disputed.leads.clear()
    assert second.get("/api/study/qrels").status_code == 401 and releases.campaign_for_token("study", "") is None


def test_the_dashboard_names_the_hasty_the_wayward_and_lopsided_topics(quadrel, write):
    campaign = campaign_of({topic: ["k1"] for topic in ("T1", "T2", "T3")})
    rows = [
        f"T1,k{i},{name},{2 if name == 'cem' and i % 6 else i % 3},{5 if name == 'ben' else 60}"
        for i in range(30)
        for name in ("anna", "ben", "cem", "dan")
    ]
    quadrel(
        "import_judgments",
        "study",
        write(
            "calm",
            "topic,record,assessor,grade,seconds\n" + "\n".join(row for row in rows if "anna" in row or "dan" in row),
        ),
    )
    assert Dashboard(campaign, timezone.now()).alerts() == []
    rows += [f"{topic},k{i},anna,{grade},60" for topic, grade in [("T2", 0), ("T3", 2)] for i in range(20)]
    quadrel("import_judgments", "study", write("j", "topic,record,assessor,grade,seconds\n" + "\n".join(rows)))
    hasty, wayward, barren, saturated = Dashboard(campaign, timezone.now()).alerts()
    assert hasty.startswith("ben takes 5 seconds a record, and the others 60")
    assert wayward.startswith("cem is out of line") and "higher" in wayward
    assert "Hardly anything" in barren and "'T2'" in barren and "Nearly everything" in saturated and "'T3'" in saturated


def test_of_only_two_who_disagree_neither_is_blamed(quadrel, write):
    campaign = campaign_of({"T1": ["k1"]})
    quadrel(
        "import_judgments",
        "study",
        *(write(name, "".join(f"T1 0 k{i} {(i + shift) % 3}\n" for i in range(30))) for shift, name in enumerate("ab")),
    )
    (alert,) = Dashboard(campaign, timezone.now()).alerts()
    assert alert.startswith("a and b hardly agree")


def test_the_finish_date_follows_the_pace_and_a_silent_language_is_stalled():
    campaign = campaign_of({"T1": [*ids(12), record("f1", "fr")]})
    anna, now = Desk(campaign, "anna").open(), timezone.now()
    Desk(campaign, "fleur", "fr")
    for days_ago in (4, 3, 2, 1):
        anna.give(grade=1)
        Judgment.objects.filter(id=Judgment.objects.latest("id").id).update(created_at=now - timedelta(days=days_ago))
    dashboard = Dashboard(campaign, now)
    assert [row["finish"] for row in dashboard.by_language] == [(now + timedelta(days=8)).date(), None]
    assert dashboard.alerts() == ["French has stalled: no grade for 4 days, and 1 task still open."]
    assert dashboard.grid()[0]["cells"] == [(4, 12), (0, 1)] and dashboard.chart()["top"] == 4


def test_the_scales_wording_can_change_at_any_time_and_its_grades_only_before_judging():
    campaign = campaign_of({"T1": ids(2)})
    lead = lead_of(campaign)
    form = {"name": "S", "languages": "de", "grades": "0,1", "label_0": "Nein", "label_1": "Ja", "label_2": "Sehr"}
    for _ in range(2):
        lead.post(MANAGE + "settings/", form)
    anna = Desk(campaign, "anna").open()
    assert 'data-label="Ja"' in anna.page and 'value="2"' not in anna.page
    anna.give(grade=1)
    assert "only its wording" in lead.post(MANAGE + "settings/", form | {"grades": "0,1,2"}).text


def test_a_publication_is_one_disagreement_and_the_latest_word_on_any_id_counts(twins, quadrel, write):
    quadrel("import_judgments", "study", write("j", "topic,record,assessor,grade\nT1,a1,a,0\nT1,a2,a,0\nT1,a3,b,0\n"))
    decide(twins, "confirmed")
    quadrel("import_judgments", "study", write("k", "topic,record,assessor,grade\nT1,a1,a,2\n"))
    assert "T1 0 a2 2" in quadrel("export", "qrels", "study", "--rule", "max").out
    lead = lead_of(twins)
    page = lead.get(MANAGE + "disagreements/").context
    assert page["left"] == 1 and {given.assessor.name for given in page["grades"]} == {"a", "b"}
    assert "disagree on 1 " in quadrel("export", "qrels", "study").err
    for key, grade in [("a3", 0), ("a1", 1)]:
        lead.post(MANAGE + "disagreements/", {"pair": twins.pairs.get(record=key).id, "revision": 1, "grade": grade})
    assert set(qrels(twins).values()) == {1} and lead.get(MANAGE + "disagreements/").context["left"] == 0


def test_a_grade_on_an_id_outside_the_pool_serves_its_duplicate_and_the_common_set_stays_full(twins, quadrel, write):
    quadrel("configure_campaign", "study", "--common", "3", "--shared-language", "de")
    decide(twins, "confirmed")
    assert twins.pairs.filter(common=True, same_as=None).count() == 3
    quadrel("configure_campaign", "study", "--common", "0")
    quadrel("import_judgments", "study", write("j", "T2 0 a1 1\n"))
    assert {card["topic"] for card in Desk(twins, "anna").finish()} == {"T1"}
    assert "Provisional" not in quadrel("export", "qrels", "study").err


def test_the_lead_grades_what_no_assessor_can_decide():
    campaign = campaign_of({"T1": ["k1"]}, judgments_per_pair=2)
    lead = lead_of(campaign)
    Desk(campaign, "anna").open().give(flag="undecided")
    Desk(campaign, "ben").open().give(grade=0)
    pair = campaign.pairs.get().id
    assert f"disagreements/?pair={pair}" in lead.get(MANAGE + "waiting/").text
    lead.post(MANAGE + "disagreements/", {"pair": pair, "revision": 1, "grade": 2})
    assert "The qrels are complete" in lead.get(MANAGE).text and "Nothing waits" in lead.get(MANAGE + "waiting/").text


def test_the_rule_of_a_release_becomes_that_of_every_download(disputed, quadrel):
    quadrel("close_campaign", "study", "--rule", "max")
    assert quadrel("export", "qrels", "study").out == "T1 0 k1 2\nT1 0 k2 2\nT1 0 k3 1\n"
    quadrel("close_campaign", "study", "--undo")
    quadrel("close_campaign", "study", "--rule", "min")
    assert quadrel("export", "qrels", "study").out == "T1 0 k1 1\nT1 0 k2 0\nT1 0 k3 1\n"
