"""How far the assessors agree: with each other, with themselves, and with models."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from assessment.models import Task
from assessment.reports.grades import on_originals
from assessment.reports.results.exhibits import FIGURE_ROWS, Exhibit, Part
from assessment.reports.results.study import Study
from pooling import figures, languages
from pooling.errors import count
from pooling.statistics import agreement
from pooling.statistics.agreement import Comparison, band

ORIGINAL = "original"
UNDEFINED = "A value is undefined where both gave one and the same grade throughout: chance explains it all."
_WIDE = {
    ("graded", "percent"): "percent_same", ("graded", "cohen_kappa"): "kappa", ("graded", "scott_pi"): "pi",
    ("graded", "kappa_linear"): "linear", ("graded", "kappa_quadratic"): "quadratic",
    ("binary", "cohen_kappa"): "binary_kappa", ("binary", "scott_pi"): "binary_pi",
}  # fmt: skip
_NAMES = {"fleiss_kappa": "Fleiss' kappa", "alpha_nominal": "Alpha, nominal", "alpha_ordinal": "Alpha, ordinal"}


class _Sides(NamedTuple):
    kind: str
    rendition: str
    comparison: Comparison
    involving: frozenset[str] = frozenset()
    person: str = ""  # Who is on both sides.

    def names(self, a: str, b: str) -> tuple[str, str]:
        return self.person or a, self.person or b


def _comparisons(study: Study, grades: pd.DataFrame) -> Iterator[_Sides]:
    def compare(rows: pd.DataFrame) -> Comparison:
        return Comparison(rows, study.campaign.grades, study.threshold)

    people = grades[~grades["by_model"] & (grades["task_round"] != Task.Round.PRACTICE)]
    for rendition, rows in people[people["task_round"] == Task.Round.MAIN].groupby("rendition"):
        yield _Sides("inter", str(rendition) or ORIGINAL, compare(rows))
    if models := frozenset(grades.loc[grades["by_model"], "assessor"]):
        yield _Sides("model", ORIGINAL, compare(on_originals(grades)), models)
    again = people[(people["task_round"] == Task.Round.REPEAT) | (people["rendition"] != "")]
    firsts = on_originals(people).merge(again[["topic", "record", "assessor"]].drop_duplicates())
    for (name, shown), rows in again.groupby(["assessor", "rendition"]):
        sides = [firsts[firsts["assessor"] == name].assign(assessor="first"), rows.assign(assessor="second")]
        both = compare(pd.concat(sides).drop_duplicates(["topic", "record", "assessor"]))
        yield _Sides("intra", str(shown) or ORIGINAL, both, frozenset(["first"]), str(name))


def _all(study: Study) -> list[_Sides]:
    return study.once("sides", lambda: list(_comparisons(study, study.verdicts.standing)))


def _statistics(sides: list[_Sides]) -> pd.DataFrame:
    tables = [
        own.comparison.table(own.involving).assign(kind=own.kind, rendition=own.rendition)
        .assign(**dict.fromkeys("ab" if own.person else "", own.person))
        for own in sides
    ]  # fmt: skip
    found = [table for table in tables if len(table)]
    columns = ["kind", *agreement.COLUMNS, "rendition"]
    return pd.concat(found, ignore_index=True)[columns] if found else pd.DataFrame(columns=columns)


def _overall(study: Study) -> pd.DataFrame:
    return study.once("agreement", lambda: _statistics(_all(study)))


def _trimmed(table: pd.DataFrame) -> pd.DataFrame:
    """The rendition is named only where it tells rows apart: in a campaign that showed a text in a second form."""
    plain = (table["rendition"] == ORIGINAL).all() and not ("kind" in table and (table["kind"] == "intra").any())
    return table.drop(columns="rendition") if plain else table


def caveats(study: Study) -> list[str]:
    table = _overall(study)
    if table.empty:
        return ["No pair has grades from two assessors yet, so there is nothing to compare.", *study.provisional]
    return [UNDEFINED] * int(table["value"].isna().any()) + study.provisional


def statistics(study: Study) -> Exhibit:
    by, grades = study.choices.by, study.verdicts.standing
    if not by:
        return Exhibit(_trimmed(_overall(study)))
    tables = [_statistics(list(_comparisons(study, own))).assign(**{by: group}) for group, own in grades.groupby(by)]
    found = [table for table in tables if len(table)] or [_statistics([]).assign(**{by: ""})]
    return Exhibit(_trimmed(pd.concat(found, ignore_index=True)[["kind", *agreement.COLUMNS, by, "rendition"]]))


def _wide(long: pd.DataFrame) -> pd.DataFrame:
    """A row for every two, with the interval of the plain kappa."""
    keys = ["a", "b", "rendition"]
    rows = long.set_index(keys)
    columns = {
        name: rows[(rows["scale"] == scale) & (rows["statistic"] == own)] for (scale, own), name in _WIDE.items()
    }
    table = pd.DataFrame({"pairs": columns["kappa"]["n"]} | {name: own["value"] for name, own in columns.items()})
    table.insert(3, "band", table["kappa"].map(band))
    table.insert(4, "low", columns["kappa"]["low"])
    table.insert(5, "high", columns["kappa"]["high"])
    return table.reset_index()


def _of_kind(study: Study, kind: str) -> pd.DataFrame:
    table = _overall(study)
    return table[(table["kind"] == kind) & table["statistic"].isin(agreement.FOR_TWO)]


def together(study: Study) -> Exhibit | None:
    table = _overall(study)
    table = table[table["statistic"].isin(agreement.FOR_ALL)]
    if table.empty:
        return None
    table = table.assign(band=table["value"].map(band)).rename(columns={"n": "pairs"})
    ordinal = table[table["statistic"] == "alpha_ordinal"].iloc[0]
    value = "undefined" if ordinal["band"] == "undefined" else f"{ordinal['value']:.2f}, which is {ordinal['band']}"
    reading = [
        f"On {count(ordinal['pairs'], 'pair')} with several grades, the ordinal alpha is {value}.",
        "Fleiss' kappa and Krippendorff's alpha are 1 for full agreement, and 0 for no more than chance would give. "
        "The ordinal alpha takes near misses as partial agreement. Binary asks only whether a record is relevant, "
        f"from grade {study.threshold} up. Low and high are a 95% interval from resampling topics; the bands are "
        "Landis and Koch's.",
    ]
    columns = ["rendition", "scale", "statistic", "value", "band", "low", "high", "pairs"]
    return Exhibit(_trimmed(table[columns].replace({"statistic": _NAMES})), reading, digits=3)


def pairs(study: Study) -> Exhibit | None:
    if (long := _of_kind(study, "inter")).empty:
        return None
    reading = [
        "Cohen's kappa and Scott's pi for every two people, on the same pair and the same text. The linear and "
        "quadratic kappas count a near miss as partial agreement. With under 30 pairs, a figure is only a hint."
    ]
    return Exhibit(_trimmed(_wide(long)), reading, digits=3)


def rest(study: Study) -> Exhibit | None:
    inter = [own for own in _all(study) if own.kind == "inter" and len(own.comparison.assessors) > 2]
    if not inter:
        return None
    table = _wide(pd.concat(own.comparison.rest_table().assign(rendition=own.rendition) for own in inter))
    table = table.drop(columns="b").rename(columns={"a": "assessor", "pairs": "compared"})
    # The rendition on which the most people meet, which is the common set's where there is one.
    two = _wide(_of_kind(study, "inter"))
    two = two[two["rendition"] == (rendition := two["rendition"].value_counts().idxmax())]
    own = table[table["rendition"] == rendition].set_index("assessor")["kappa"]
    grid = pd.concat([two, two.rename(columns={"a": "b", "b": "a"})]).pivot(index="a", columns="b", values="kappa")
    grid = grid.iloc[:FIGURE_ROWS, :FIGURE_ROWS].assign(**{"All the others": own})
    reading = ["Each assessor's grades against those of everyone else who graded the same pairs."]
    if own.notna().sum() > 1:
        reading.append(f"{own.idxmin()} agrees least, with kappa {own.min():.2f}; the highest is {own.max():.2f}.")
    shown = "" if rendition == ORIGINAL else f", on the translation into {languages.name(str(rendition))}"
    return Exhibit(_trimmed(table), reading, figures.heat_map(grid, f"Cohen's kappa{shown}"), digits=3)


def intra(study: Study) -> Exhibit | None:
    if (long := _of_kind(study, "intra")).empty:
        return None
    reading = [
        "One person's grade on the original against their grade on its machine translation. A row with the rendition "
        "“original” is the control, the same text twice: only a kappa below that one is the translation's doing."
    ]
    return Exhibit(_wide(long).drop(columns="b").rename(columns={"a": "assessor"}), reading, digits=3)


def models(study: Study) -> Exhibit | None:
    if (long := _of_kind(study, "model")).empty:
        return None
    reading = [
        "Model labels against each person's grades, and against other models'. They are in no other figure here, and "
        "not in the qrels."
    ]
    return Exhibit(_trimmed(_wide(long)), reading, digits=3)


def by_language(study: Study) -> Exhibit | None:
    grades = on_originals(study.verdicts.standing)
    grades = grades[~grades["by_model"] & grades.duplicated(["topic", "record"], keep=False)]
    tables = [
        Comparison(own, study.campaign.grades, study.threshold).all_table().assign(language=languages.name(str(code)))
        for code, own in grades.groupby("language")
    ]
    if len(found := [table for table in tables if len(table)]) < 2:
        return None
    table = pd.concat(found).rename(columns={"n": "pairs"})
    table = table[table["statistic"] != "alpha_nominal"].assign(band=lambda own: own["value"].map(band))
    table = table[(table["scale"] == "graded") | (table["statistic"] == "fleiss_kappa")]
    columns = ["language", "scale", "statistic", "value", "band", "low", "high", "pairs"]
    return Exhibit(
        table[columns].replace({"statistic": _NAMES}),
        ["All people together, on the originals, by the record's language."],
        digits=3,
    )


def by_topic(study: Study) -> Exhibit | None:
    originals = [own for own in _all(study) if (own.kind, own.rendition) == ("inter", ORIGINAL)]
    if not originals or (table := originals[0].comparison.topic_table()).empty:
        return None
    table = table.sort_values("alpha_ordinal", kind="stable").assign(band=lambda own: own["alpha_ordinal"].map(band))
    reading = ["All people together, on the originals, the least agreed topic first. Its description may be unclear."]
    return Exhibit(table, reading, digits=3)


def confusion(study: Study) -> Exhibit | None:
    grades = study.campaign.grades
    rows = [
        (own.kind, *own.names(a, b), own.rendition, grade, *counts)
        for own in _all(study)
        for a, b, matrices in own.comparison.confusions(own.involving)
        for grade, counts in zip(grades, matrices.sum(0).astype(int).tolist(), strict=True)
    ]
    table = pd.DataFrame(rows, columns=["kind", "a", "b", "rendition", "a_gave", *(f"b_gave_{own}" for own in grades)])
    reading = ["How many pairs got each grade from a and each from b. For one person, a is the original."]
    return Exhibit(_trimmed(table), reading) if rows else None


PARTS = [
    Part("agreement", "", statistics),
    Part("together", "All together", together),
    Part("rest", "Each against the rest", rest),
    Part("pairs", "Every two assessors", pairs),
    Part("intra", "Original and translation", intra),
    Part("models", "Models and people", models),
    Part("languages", "By language", by_language),
    Part("topics", "By topic", by_topic),
    Part("confusion", "Confusion matrices", confusion),
]
