"""Budget mode, from the lead's setting to the release."""

import csv
import io
import json
from itertools import groupby

import pytest
from django.core.management import CommandError

from assessment.models import Budget, Duplicate, Job, Task
from assessment.workflows import budgets, decisions, releases
from assessment.workflows.campaigns import create_campaign
from assessment.workflows.choosing import choose_round
from assessment.workflows.pools import build_pool
from assessment.workflows.records import store_records
from assessment.workflows.runs import store_runs
from assessment.workflows.topics import store_topics
from pooling.runs import ResultList, Run
from pooling.topics import Topic
from tests.cast import Desk, assert_counters_are_true, ids, lead_of, qrels, record
from tests.pooling.test_budget import simulated

pytestmark = pytest.mark.django_db


def campaign_with(runs, french=lambda number: number % 3 == 0, **settings):
    campaign = create_campaign("c", ["de", "fr"], **({"double_share": 0} | settings))
    store_topics(campaign, [Topic(topic, {"de": "Frage"}) for topic in runs[0].lists])
    store_records(campaign, [("", record(f"k{i}", "fr" if french(i) else "de")) for i in range(80)], "records")
    store_runs(campaign, [("", run) for run in runs], "runs")
    build_pool(campaign)
    return campaign


@pytest.fixture
def study():
    runs, grades = simulated(1, topics=6, runs=4)
    campaign = campaign_with(runs)
    campaign.truth = {(topic, key): grade for topic, key, grade in grades.to_numpy()}
    return campaign


def work_until_idle(campaign, desks, truth):
    """As the server would, a round is chosen whenever one is due. Returns the cards in their order."""
    seen = []
    while True:
        campaign.refresh_from_db()
        while budgets.is_due(Budget.of(campaign)):
            choose_round(campaign)
        if not (busy := [desk for desk in desks if desk.open().deck]):
            return seen
        seen += [desk.give(grade=int(truth[desk.deck[0]["topic"], desk.deck[0]["record"]])) for desk in busy]


def test_a_budget_is_spent_exactly_in_rounds_and_the_release_says_what_was_left(study, quadrel):
    anna, fleur = Desk(study, "anna"), Desk(study, "fleur", "fr")
    assert "Round 1: chose 20 pairs" in quadrel("budget", "c", "--hours", "1.1").err
    assert anna.open().progress[1] + fleur.open().progress[1] == pytest.approx(55, abs=1)
    assert len(list(groupby(card["topic"] for card in anna.deck))) == len({card["topic"] for card in anna.deck})
    seen = work_until_idle(study, [anna, fleur], study.truth)
    assert len(seen) == 55 and Budget.of(study).rounds >= 3 and Budget.of(study).outcome == "spent"
    assert qrels(study) == {
        (card["topic"], card["record"]): study.truth[card["topic"], card["record"]] for card in seen
    }
    assert_counters_are_true(study)

    release = releases.close_campaign(study)
    left = list(csv.DictReader(io.StringIO(quadrel("export", "unjudged", "c", "--release", 1).out)))
    assert {(row["topic"], row["record"]) for row in left} == study.truth.keys() - qrels(study).keys()
    assert {row["reason"] for row in left} == {"not chosen: the budget is handed out"} and "favour" in release.rules[-1]
    assert lead_of(study).get("/campaigns/c/manage/export/release-1-unjudged/").getvalue().decode() == release.unjudged

    releases.open_campaign(study)
    quadrel("budget", "c", "--off")
    assert Task.objects.filter(state__in=Task.UNFINISHED).count() == len(study.truth) - 55


def test_second_judgments_count_against_the_budget_and_a_lower_one_withdraws_open_work(study, quadrel):
    quadrel("configure_campaign", "c", "--double-share", 0.5)
    desks = [Desk(study, name, "de,fr") for name in ("anna", "ben")]
    quadrel("budget", "c", "--judgments", 500)
    quadrel("budget", "c", "--judgments", 15)
    assert len(work_until_idle(study, desks, study.truth)) in (14, 15) and len(qrels(study)) < 14


@pytest.mark.parametrize("german_every", [2, 6])
def test_an_absent_reader_holds_up_no_other_language_and_keeps_their_part(quadrel, german_every):
    runs, grades = simulated(1, topics=6, runs=4)
    campaign, truth = (
        campaign_with(runs, lambda number: number % german_every),
        grades.set_index(["topic", "record"])["grade"],
    )
    anna, fleur = Desk(campaign, "anna"), Desk(campaign, "fleur", "fr")
    quadrel("budget", "c", "--judgments", 100)
    german = len(work_until_idle(campaign, [anna], truth))
    assert 0.5 < german / (100 / german_every) < 1.6 and budgets.open_tasks(campaign)["fr"] <= 20
    assert german + len(work_until_idle(campaign, [anna, fleur], truth)) == 100


def test_no_round_follows_without_a_grade(study, quadrel):
    Desk(study, "emma", "en")
    assert "kept for" in quadrel("budget", "c", "--until-settled").err
    assert work_until_idle(study, [], {}) == [] and budgets.committed(study) == 20


def test_begun_pairs_are_finished_and_a_raised_budget_keeps_its_settings(study, quadrel):
    quadrel("configure_campaign", "c", "--judgments-per-pair", 2)
    anna = Desk(study, "anna", "de,fr").open()
    begun = anna.give(grade=1)
    quadrel("budget", "c", "--judgments", 2, "--measure", "nDCG@5", "--by", "run", "--until-settled")
    assert Desk(study, "ben", "de,fr").open().records == [begun["record"]]
    assert (
        "80 judgments or until nDCG@5 is settled, to tell the runs apart"
        in quadrel("budget", "c", "--judgments", 80).err
    )


def test_judging_stops_once_the_comparison_is_settled_and_goes_on_for_a_late_run(quadrel):
    def run(name, keys):
        return Run(name, name, "de", lists={topic: ResultList(keys) for topic in ids(8, "T")})

    campaign = campaign_with([run("good", ids(10)), run("bad", ids(20)[10:])])
    truth = {(topic, key): 2 * (key in ids(10)) for topic in ids(8, "T") for key in ids(30)}
    anna = Desk(campaign, "anna", "de,fr")
    quadrel("budget", "c", "--until-settled")
    assert 40 <= len(work_until_idle(campaign, [anna], truth)) < 160 / 2 and Budget.of(campaign).outcome == "settled"
    store_runs(campaign, [("", run("late", ids(30)[20:]))], "runs")
    build_pool(campaign)
    assert work_until_idle(campaign, [anna], truth)


def test_a_publication_is_chosen_once(study, quadrel):
    twins = Duplicate.objects.create(campaign=study, keys=ids(40), reason="a test")
    decisions.decide_duplicates(study, [twins.id], "confirmed")
    quadrel("budget", "c", "--judgments", 1000)
    seen = work_until_idle(study, [Desk(study, "anna", "de,fr")], study.truth)
    assert sum(card["record"] in ids(40) for card in seen) == 6 and Budget.of(study).outcome == "complete"
    assert qrels(study).keys() >= study.truth.keys()


def test_model_labels_and_estimates_never_stand_in_for_a_grade(study, quadrel, write):
    quadrel(
        "import_judgments",
        "c",
        write("llm", "".join(f"{t} 0 {key} {grade}\n" for (t, key), grade in study.truth.items())),
        "--model",
    )
    quadrel("budget", "c", "--judgments", 20)
    assert len(work_until_idle(study, [Desk(study, "anna", "de,fr")], study.truth)) == len(qrels(study)) == 20
    rows = list(csv.DictReader(io.StringIO(quadrel("evaluate", "c", "--table", "estimates", "--format", "csv").out)))
    assert len(rows) == 8 and all(
        float(row["least"]) <= float(row["low"]) < float(row["high"]) <= float(row["most"]) for row in rows
    )
    assert quadrel("export", "qrels", "c").out.count("\n") == 20


def test_a_round_is_queued_once_and_only_when_it_is_due(study, quadrel):
    anna = Desk(study, "anna", "de,fr")
    quadrel("budget", "c", "--judgments", 60)
    budgets.queue_due_rounds()
    assert not Job.objects.exists()
    anna.finish()
    budgets.queue_due_rounds(), budgets.queue_due_rounds()
    assert Job.objects.count() == 1
    Job.objects.update(state="failed")
    budgets.queue_due_rounds()
    assert "failed" in quadrel("budget", "c").err and Job.objects.count() == 1
    quadrel("budget", "c", "--next-round")
    anna.finish()
    budgets.queue_due_rounds()
    assert Job.objects.get().state == "queued"


@pytest.mark.parametrize(
    "options",
    [
        "--judgments 0",
        "--hours nan",
        "--measure P@5",
        "--until-settled --measure AP",
        "--judgments 9 --measure P@11",
        "--off --until-settled",
    ],
)
def test_a_wrong_budget_changes_nothing(study, quadrel, options):
    with pytest.raises(CommandError):
        quadrel("budget", "c", *options.split())
    assert not Budget.of(study) and Task.objects.filter(state=Task.State.OPEN).count() == len(study.truth)


def test_a_replay_counts_the_graded_pairs_within_the_depth_and_stores_nothing(study, quadrel, write):
    with pytest.raises(CommandError, match="0 pairs within depth 10 have a grade"):
        quadrel("replay", "c")
    lines = [f"{topic} 0 {key} {grade}\n" for (topic, key), grade in study.truth.items()]
    quadrel("import_judgments", "c", write("q", "".join(lines[5:]) + "T0 0 beyond 2\n"))
    before, pool = list(Task.objects.values()), len(lines) - 5
    half, again, whole = (
        json.loads(quadrel("replay", "c", "--budget", share, "--format", "json").out) for share in ("0.5", "50%", "1")
    )
    assert (half["judged"], half["pool"], whole["judged"], whole["kendall_tau"]) == (
        pool // 2,
        pool,
        pool,
        1,
    ) and half == again
    assert list(Task.objects.values()) == before
