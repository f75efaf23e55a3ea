"""Whether the conclusions depend on who judged, or on who was in the pool."""

import numpy as np
import pandas as pd

from assessment.reports.grades import frame, on_originals
from assessment.reports.results.exhibits import FIGURE_ROWS, Exhibit, Part
from assessment.reports.results.study import Study
from pooling import figures, languages
from pooling.errors import count
from pooling.qrels import PAIR
from pooling.scales import RULES
from pooling.statistics import robustness
from pooling.statistics.measures import COVERAGE, parse_measure
from pooling.statistics.robustness import STABLE, Standings

caveats = Study.scoring_caveats


def _standings(study: Study) -> Standings:
    return study.once("standings", lambda: Standings(study.ranked[0], study.measures[0]))


def _means(study: Study) -> pd.DataFrame:
    def compute() -> pd.DataFrame:
        verdicts, by_publication = study.verdicts, study.choices.by_publication
        official = study.choices.rule or study.campaign.rule
        others = {f"Final grades ({official})": study.qrels[:0]}
        contested = verdicts.contested()
        others |= {f"Rule: {rule}": contested.final(rule, "", by_publication) for rule in RULES if rule != official}
        sources = verdicts.grades[["assessor", "by_model"]].drop_duplicates().sort_values(["by_model", "assessor"])
        for name, by_model in sources.to_numpy():
            kind = "Model" if by_model else "Excluded" if verdicts.excluded[name] else "Assessor"
            others[f"{kind}: {name}"] = contested.final("", name, by_publication)
        scorable = {name: study.for_scoring(qrels) for name, qrels in others.items()}
        return robustness.under_other_grades(_standings(study), study.ranked[1], scorable)

    return study.once("means", compute)


def rankings(study: Study) -> Exhibit:
    columns = ["qrels", "pairs_changed", "tau", "best", "largest_change"]
    if study.scores.empty:
        return Exhibit(pd.DataFrame(columns=columns))
    means = _means(study)
    official = means.iloc[0].to_numpy()
    order = np.argsort(-official, kind="stable")  # So that a tie for first place does not count as a change.
    rows = [
        (
            *key,
            robustness.kendall_tau(official, own),
            means.columns[int(order[own[order].round(10).argmax()])],
            np.abs(own - official).max(),
        )
        for key, own in zip(means.index, means.to_numpy(), strict=True)
    ]
    table = pd.DataFrame(rows, columns=columns)
    people = table[~table["qrels"].str.startswith(("Model", "Excluded"))]
    if table["tau"].isna().all():
        verdict = "Tau is undefined, since it takes two conditions with different scores."
    elif not people["pairs_changed"].any():
        verdict = "No two people have given a pair different grades, so other assessors could not be tried."
    else:
        worst = people.iloc[people["tau"].fillna(0).argmin()]
        holds = "holds" if worst["tau"] >= STABLE else "depends on whose grades count"
        winner = "stays first throughout" if people["best"].nunique() == 1 else "is not always first"
        lowest = "one of them ties all" if np.isnan(worst["tau"]) else f"the lowest tau is {worst['tau']:.2f}"
        verdict = f"The ranking on {study.lead_measure} {holds}: {lowest}. {table['best'][0]} {winner}."
    reading = [
        verdict,
        f"Kendall's tau compares the order of the {count(means.shape[1], 'condition')} with that under the final "
        f"grades: 1 is the same order, and from {STABLE} up counts as equivalent. An assessor's row takes their own "
        "grade wherever they gave one, and the final grade elsewhere. Models and excluded assessors do not bear on "
        "the verdict.",
    ]
    distinct = means[(table["pairs_changed"] > 0).to_numpy() | (table.index == 0)][:12].droplevel("changed")
    taus = [[robustness.kendall_tau(a, b) for b in distinct.to_numpy()] for a in distinct.to_numpy()]
    grid = pd.DataFrame(taus, distinct.index, distinct.index)
    figure = figures.heat_map(grid, "Kendall's tau") if len(grid) > 1 and grid.notna().any(axis=None) else None
    return Exhibit(table, reading, figure)


def taus(study: Study) -> Exhibit | None:
    return None if study.scores.empty else Exhibit(robustness.rank_correlations(_means(study)))


def scores_by_qrels(study: Study) -> Exhibit | None:
    if study.scores.empty:
        return None
    means = _means(study).droplevel("changed").rename_axis(columns="condition")
    return Exhibit(means.stack().to_frame(study.lead_measure).reset_index())  # type: ignore[operator]


def reuse(study: Study) -> Exhibit | None:
    if study.scores.empty or study.labels["system"].nunique() < 2:
        return None
    pooled = list(study.labels.loc[study.labels["pooled"], "run"])
    rankings, grades = study.ranked
    table = robustness.without_unique_pairs(_standings(study), grades, study.campaign.depth, pooled)
    coverage = Standings(rankings, parse_measure(COVERAGE))
    table[COVERAGE] = table["condition"].map(dict(zip(coverage.names, coverage.means(grades), strict=True)))
    tau = robustness.kendall_tau(table["score"].to_numpy(), table["without"].to_numpy())
    worst = table.iloc[table["change"].abs().argmax()]
    small = (table["change"].abs() <= 0.05 * table["score"]).all() and not tau < STABLE
    reading = [
        (
            f"The qrels look reusable on {study.lead_measure}: no score moves by more than 5%."
            if small
            else f"A new system could be misjudged by these qrels: outside the pool, {worst['condition']} would score "
            f"{worst['without']:.3f} in place of {worst['score']:.3f}. Pool and judge a new system before you "
            "compare it."
        )
        + ("" if np.isnan(tau) else f" Kendall's tau between the two columns of scores is {tau:.2f}."),
        f"Each system is scored without the graded pairs that only it brought into the top {study.campaign.depth}, "
        "as if it had come after the judging.",
    ]
    return Exhibit(table, reading)


def _people(study: Study) -> pd.DataFrame:
    grades = study.verdicts.standing
    return grades[~grades["by_model"] & (grades["task_round"] == "main")]


def leniency(study: Study) -> Exhibit | None:
    def compute() -> Exhibit | None:
        common = frame(study.campaign.pairs.filter(common=True), topic="topic__key", record="record")
        grades = _people(study)
        rendition = study.campaign.shared_language if len(common) and study.campaign.common_translated else ""
        grades = grades[grades["rendition"] == rendition]
        table = robustness.leniency(grades.merge(common, on=PAIR) if len(common) else grades, study.threshold)
        if table.empty:
            return None
        top = table.iloc[table["leniency"].abs().argmax()]
        basis = (
            f"on the common set of {count(len(common), 'pair')}"
            if len(common)
            else "on the pairs that they share. There is no common set, so this cannot compare readers of different "
            "languages"
        )
        reading = [f"How often each assessor finds a record relevant, and how often the others do, {basis}."]
        if top["leniency"]:
            reading.append(
                f"{top['assessor']} stands out most, {abs(top['leniency']):.0f} percentage points "
                f"{'more lenient' if top['leniency'] > 0 else 'stricter'} than the others."
            )
        return Exhibit(table, reading)

    return study.once("leniency", compute)


def exposure(study: Study) -> Exhibit | None:
    if study.scores.empty:
        return None
    grades = on_originals(_people(study))
    table = robustness.exposure(_standings(study), grades[~grades["excluded"]], study.depth, study.threshold)
    if table.empty:
        return None
    table["language"] = table["language"].map(languages.name)
    lenient = leniency(study)
    table["leniency"] = table["assessor"].map(lenient.table.set_index("assessor")["leniency"]) if lenient else np.nan
    reading = [
        f"Each condition's graded top {study.depth}, by the record's language and by who graded it. A system that "
        "returns more of a lenient assessor's language scores higher for that alone."
    ]
    drift = (table["percent_of_top"] * table["leniency"] / 100).groupby(table["condition"]).sum()
    if lenient and drift.max() > drift.min():
        reading.append(
            f"Weighted by these shares, {drift.idxmax()} met assessors {drift.max() - drift.min():.1f} percentage "
            f"points more lenient than {drift.idxmin()} did."
        )
    grid = table.pivot_table("hits", "condition", "language", "sum", fill_value=0, sort=False)
    figure = figures.shares(grid[:FIGURE_ROWS], f"% of the graded top {study.depth}") if grid.shape[1] > 1 else None
    return Exhibit(table, reading, figure)


PARTS = [
    Part("rankings", "Under other assessors and merge rules", rankings),
    Part("reuse", "Are the qrels reusable?", reuse),
    Part("exposure", "Who judged each system's results", exposure),
    Part("leniency", "Leniency", leniency),
    Part("taus", "", taus),
    Part("scores-by-qrels", "", scores_by_qrels),
]
