"""A methods paragraph for a paper, from the campaign's own settings and counts."""

from collections.abc import Iterable

from assessment.models import Budget
from assessment.reports.grades import on_originals
from assessment.reports.results import agreement, significance
from assessment.reports.results.study import Study
from pooling import languages
from pooling.errors import count
from pooling.qrels import PAIR
from pooling.statistics.significance import LEVEL

_TIES = "; between two, the grade of the assessor assigned first, or else one drawn by lot"
_RULES = {"median": f"median{_TIES}", "majority": f"most frequent grade{_TIES}", "min": "lowest", "max": "highest"}


def _listed(names: Iterable[str]) -> str:
    *most, last = list(names) or ["none"]
    return f"{', '.join(most)} and {last}" if most else last


def methods(study: Study) -> str:
    return " ".join([*_collection(study), *_judging(study), *_scoring(study), *study.provisional])


def _collection(study: Study) -> Iterable[str]:
    campaign, labels = study.campaign, study.labels
    codes = [code for code in campaign.languages if any(code in queries for queries in study.topics.values())]
    yield f"We used {count(len(study.topics), 'topic')}, with queries in {_listed(map(languages.name, codes))}."
    if len(labels):
        yield (
            f"We compared {count(labels['condition'].nunique(), 'condition')} (a system with a set of queries), "
            f"in {count(len(labels), 'run')}."
        )
    if pairs := campaign.pairs.pooled().count():
        sources = [f"the top {campaign.depth} of {count(labels['pooled'].sum(), 'run')}"] * int(labels["pooled"].any())
        sources += ["a list made elsewhere"] * campaign.pairs.filter(listed=True).exists()
        yield f"The pool, from {_listed(sources)}, held {count(pairs, 'distinct pair')} of topic and record."
    if budget := Budget.of(campaign):
        yield (
            f"Only part of it was judged ({budget}), chosen in {count(budget.rounds, 'round')} to separate the "
            f"{budget.by}s on {budget.measure}. Scores marked as estimates fill in the rest with a Bayesian logistic "
            "model."
        )


def _judging(study: Study) -> Iterable[str]:
    campaign, qrels = study.campaign, study.qrels
    grades = on_originals(study.verdicts.standing)
    counted = grades[~(grades["by_model"] | grades["excluded"])]
    if counted.empty:
        return
    scale = _listed(f"{level.label.lower()} ({level.grade})" for level in campaign.scale)
    yield f"{count(len(counted.drop_duplicates(PAIR)), 'pair')} were graded, on the scale {scale}."
    # Only of grades given here is it known that a name is one person, and how the record was shown.
    here = ~counted["imported"].astype(bool)
    if here.any():
        yield (
            f"{count(counted.loc[here, 'assessor'].nunique(), 'assessor')} gave {count(here.sum(), 'grade')}. They "
            "read each record in its original language, in random order within a topic, and did not see systems, "
            "ranks or each other's grades."
        )
    if not here.all():
        sources = count(counted.loc[~here, "assessor"].nunique(), "source")
        yield f"We imported {count((~here).sum(), 'grade')}, from {sources}."
    spread = counted[counted.duplicated(PAIR, keep=False)].groupby(PAIR)["grade"].nunique()
    if len(spread):
        yield f"{count(len(spread), 'pair')} had several grades, which differed on {(spread > 1).sum():,}."
    if settled := qrels["settled"].sum():
        yield f"A lead set the final grade of {count(settled, 'pair')}."
    if disputed := qrels["disputed"].sum():
        yield (
            f"In {count(disputed, 'remaining disagreement')} we took the {_RULES[study.choices.rule or campaign.rule]}."
        )
    if together := agreement.together(study):
        row = together.table[together.table["statistic"] == "Alpha, ordinal"].iloc[0]
        if row["band"] != "undefined":
            interval = f"95% interval {row['low']:.2f} to {row['high']:.2f}, " if row["low"] <= row["high"] else ""
            text = "" if row.get("rendition", agreement.ORIGINAL) == agreement.ORIGINAL else " on machine translations"
            yield (
                f"Krippendorff's ordinal alpha{text} was {row['value']:.2f} ({interval}{count(row['pairs'], 'pair')})."
            )
    if excluded := grades.loc[grades["excluded"], "assessor"].nunique():
        yield (
            f"The grades of {count(excluded, 'further assessor')} were excluded from the qrels, but not from the "
            "agreement."
        )
    if grades["by_model"].any():
        yield "Model labels were not used in the qrels."


def _scoring(study: Study) -> Iterable[str]:
    if study.scores.empty:
        return
    rankings = study.ranked[0]
    yield (
        f"We report {_listed(own.name for own in study.measures)} over {count(len(rankings.topics), 'topic')}. Unless "
        f"a measure names another threshold, grades from {study.campaign.threshold} up count as relevant. Unjudged "
        "records count as not relevant, and an empty list scores 0."
    )
    if study.campaign.grades[0]:
        yield f"The grade {study.campaign.grades[0]} was scored as 0."
    if study.choices.by_publication:
        yield "Records that are one publication were scored once."
    if (study.labels.groupby("condition")["language"].nunique() > 1).any():
        yield "A condition's score was first averaged over each topic's query languages."
    if len(tests := significance.tests(study).table):
        against = f" and {baseline}" if (baseline := significance.baseline_of(study)) else ""
        between = f"each {significance.unit_of(study)}{against}" if against else "every two conditions"
        yield (
            f"Differences between {between} were tested over topics with two-sided paired t, Wilcoxon signed-rank and "
            "randomisation tests, with Holm's correction for the "
            f"{count(tests['measure'].value_counts().max(), 'comparison')} of each measure, at the level {LEVEL}. "
            "Intervals are 95% bootstrap intervals over topics."
        )
