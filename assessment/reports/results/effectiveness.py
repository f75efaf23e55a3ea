"""How well each run and condition does."""

import pandas as pd

from assessment.reports.results import estimates
from assessment.reports.results.exhibits import FIGURE_ROWS, Exhibit, Part
from assessment.reports.results.study import Study
from pooling import figures, languages
from pooling.statistics import effectiveness
from pooling.statistics.measures import COVERAGE

WELL_JUDGED = 0.9
_MEANINGS = {
    "P": "the share of relevant records among the first {k}",
    "R": "the share of all known relevant records that stand in the first {k}",
    "AP": "the precision at each relevant record, averaged over all known ones",
    "RR": "one over the rank of the first relevant record",
    "nDCG": "how near the list comes to the best possible order, with more credit for higher grades and earlier ranks",
    "nDCG_JK": "nDCG with the discount of Järvelin and Kekäläinen, under which rank 2 counts like rank 1",
    "CappedR": "the relevant records in the first {k}, over as many as could stand there",
    "CappedRprec": "the precision at rank {k}, or at the number of relevant records if that is less",
}


def caveats(study: Study) -> list[str]:
    clash = study.choices.per_topic and "all" in study.topics
    return study.scoring_caveats() + ["A topic is called 'all', as the mean is. The mean is the later row."] * clash


def scores(study: Study) -> Exhibit:
    return Exhibit(effectiveness.with_means(study.scores, study.choices.per_topic))


def conditions(study: Study) -> Exhibit | None:
    if study.scores.empty:
        return None
    table, measure = effectiveness.summary(study.scores), study.lead_measure
    codes = study.scores.drop_duplicates("run").groupby("condition")["language"].agg(lambda own: ",".join(own.unique()))
    table.insert(1, "languages", table["condition"].map(codes))
    best = table[table[measure].round(10) == round(table[measure][0], 10)]
    first = f"{best['condition'][0]} is highest" if len(best) == 1 else f"{len(best)} conditions share the first place"
    reading = [
        f"{first} on {measure}, with {best[measure][0]:.3f}. A condition is a system with one "
        "query set; its score is averaged over a topic's query languages, and then over the topics."
    ]
    meanings = [
        f"{own.name} is {_MEANINGS[own.kind].format(k=f'{own.cutoff:,}')}."
        for own in study.measures[:6]
        if own.kind in _MEANINGS and not own.foreign
    ]
    reading += [" ".join(meanings)] if meanings else []
    low = (table[COVERAGE] < WELL_JUDGED).sum()
    reading.append(
        f"{COVERAGE} is the share of the top 10 that has a grade, and 0 for an empty list."
        + (
            f" It is under {WELL_JUDGED} for {low} of {len(table)}. An unjudged record counts as not relevant."
            * bool(low)
        )
    )
    if len(table.drop_duplicates(["languages", "topics"])) > 1:
        reading.append("These conditions differ in their topics or languages. The tests compare only what two share.")
    ranges = effectiveness.with_intervals(study.scores[study.scores["measure"] == measure]).set_index("condition")
    figure = figures.ranges(ranges.loc[table["condition"][:FIGURE_ROWS]], f"{measure}, with its 95% interval")
    return Exhibit(table, reading, figure)


def intervals(study: Study) -> Exhibit | None:
    return None if study.scores.empty else Exhibit(effectiveness.with_intervals(study.scores))


def by_language(study: Study) -> Exhibit | None:
    if study.scores["language"].nunique() < 2:
        return None
    table = effectiveness.summary(study.scores, ["condition", "language"])
    grid = table.pivot(index="condition", columns="language", values=study.lead_measure)
    grid = grid.loc[table["condition"].unique()].rename(columns=languages.name)
    gaps = grid.max(axis=1) - grid.min(axis=1)
    reading = ["By the language of the queries as they were sent."]
    if gaps.max() > 0:
        uneven = grid.loc[gaps.idxmax()]
        reading.append(
            f"The widest gap on {study.lead_measure} is in {gaps.idxmax()}: {uneven.max():.3f} in {uneven.idxmax()}, "
            f"and {uneven.min():.3f} in {uneven.idxmin()}."
        )
    figure = figures.heat_map(grid[:FIGURE_ROWS], study.lead_measure) if table[study.lead_measure].max() <= 1 else None
    return Exhibit(_in_order(table, "condition", list(grid.index)), reading, figure)


def by_direction(study: Study) -> Exhibit | None:
    if (translated := study.scores[study.scores["source"] != ""]).empty:
        return None
    table = effectiveness.summary(translated, ["condition", "source", "language"]).sort_values(
        ["condition", "source", "language"]
    )
    rows = table.assign(row=table["condition"] + ", from " + table["source"].map(languages.name))
    grid = rows.pivot(index="row", columns="language", values=study.lead_measure).rename(columns=languages.name)
    figure = (
        figures.heat_map(grid[:FIGURE_ROWS], f"{study.lead_measure}, by target")
        if table[study.lead_measure].max() <= 1
        else None
    )
    return Exhibit(
        table, ["Translated queries, by the language that they came from and the one that they went into."], figure
    )


def _in_order(table: pd.DataFrame, column: str, order: list[str]) -> pd.DataFrame:
    places = {name: place for place, name in enumerate(order)}
    return table.sort_values(column, key=lambda names: names.map(places), kind="stable", ignore_index=True)


def runs(study: Study) -> Exhibit | None:
    if study.scores.empty:
        return None
    translated = (study.scores["source"] != "").any()
    table = effectiveness.summary(study.scores, ["run", "condition", *["source"] * int(translated), "language"])
    reading = ["A run is one system's lists in one query language."]
    return Exhibit(table, reading + ["Source is the language that the queries were translated from."] * int(translated))


def clir(study: Study) -> Exhibit | None:
    if study.scores.empty or study.baseline not in {*study.scores["condition"], *study.scores["run"]}:
        return None
    table = effectiveness.clir_ratios(study.scores, study.baseline)
    if table.empty:
        return None
    coverage = study.scores[study.scores["measure"] == COVERAGE].groupby("run")["value"].mean()
    table = _in_order(table, "measure", [own.name for own in study.measures]).assign(
        **{COVERAGE: lambda t: t["run"].map(coverage)}
    )
    reading = [
        f"Each run's score over that of {study.baseline}, on the topics that both have: 0.8 means 80% of the baseline. "
        "A baseline that has the run's query language is taken in that language."
    ]
    return Exhibit(
        table, reading + ["A ratio is undefined where the baseline scores 0."] * int(table["ratio"].isna().any())
    )


def topics(study: Study) -> Exhibit | None:
    if study.scores.empty:
        return None
    values = effectiveness.by_topic(study.scores, ["condition"]).unstack("measure", sort=False)
    lead = values[study.lead_measure].groupby("topic", sort=False)
    table = pd.DataFrame({"mean": lead.mean(), "lowest": lead.min(), "highest": lead.max()})
    table["best"] = lead.idxmax().map(lambda key: key[0]).where(table["highest"] > table["lowest"], "")
    table[COVERAGE] = values[COVERAGE].groupby("topic").mean()
    table = table.sort_values("mean", kind="stable").reset_index()
    queries = [study.topics[key] for key in table["topic"]]
    table.insert(1, "query", [own[languages.first_of(study.campaign.languages, own)] for own in queries])
    reading = [f"{study.lead_measure} over all conditions, the hardest topic first."]
    return Exhibit(table, reading, links={"topic": [study.link("lists", topic=key) for key in table["topic"]]})


def per_topic(study: Study) -> Exhibit | None:
    return None if study.scores.empty else Exhibit(effectiveness.with_means(study.scores, per_topic=True))


PARTS = [
    Part("scores", "", scores),
    Part("estimates", "Estimated final scores", estimates.estimates, estimates.applies),
    Part("chances", "Estimated: how sure is the order?", estimates.chances, estimates.applies),
    Part("conditions", "By condition", conditions),
    Part("languages", "By query language", by_language),
    Part("directions", "By source and target language", by_direction),
    Part("runs", "By run", runs),
    Part("clir", "CLIR ratio", clir),
    Part("topics", "By topic", topics),
    Part("per-topic", "", per_topic),
    Part("intervals", "", intervals),
]
