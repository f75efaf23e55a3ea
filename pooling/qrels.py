"""From several assessors' grades to one final grade per pair."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from pooling.errors import InputError, quote
from pooling.pools import lot
from pooling.scales import RULES
from pooling.topics import Topic

PAIR = ["topic", "record"]


def merge(grades: pd.DataFrame, rule: str = "median") -> pd.DataFrame:
    """Columns `topic`, `record`, `grade` and `disputed`, sorted by pair.

    `grades` has `topic`, `record`, `grade`, and `precedence` or `assessor`. Where the rule leaves two grades, the
    lowest precedence wins, or else a lot: always taking the lower grade would understate how much is relevant.
    """
    if rule not in RULES:
        raise InputError(f"{quote(rule)} is not a merge rule. Choose from {', '.join(RULES)}.")
    if "precedence" not in grades or grades["precedence"].isna().any():
        grades = grades.dropna(subset="grade").astype({"grade": int})
        grades = grades.assign(precedence=list(map(lot, *(grades[name].astype(str) for name in [*PAIR, "assessor"]))))
    ordered = grades.sort_values([*PAIR, "grade"], ignore_index=True)
    pair = np.cumsum(~ordered.duplicated(PAIR).to_numpy()) - 1
    grade = ordered["grade"].to_numpy()
    sizes = np.bincount(pair)
    first, size = (np.cumsum(sizes) - sizes)[pair], sizes[pair]
    lowest, highest = grade[first], grade[first + size - 1]
    if rule == "median":
        fits = (grade == grade[first + (size - 1) // 2]) | (grade == grade[first + size // 2])
    elif rule == "majority":
        votes = pd.Series(grade).groupby([pair, grade]).transform("size")
        fits = (votes == votes.groupby(pair).transform("max")).to_numpy()
    else:
        fits = grade == (lowest if rule == "min" else highest)
    candidates = ordered.assign(pair=pair, disputed=lowest != highest)[fits]
    winners = candidates.sort_values(["pair", "precedence"]).drop_duplicates("pair")
    merged: pd.DataFrame = winners[[*PAIR, "grade", "disputed"]]
    return merged.reset_index(drop=True)


def final_grades(
    grades: pd.DataFrame, rule: str, adjudicated: pd.DataFrame, publication: Mapping[str, str]
) -> pd.DataFrame:
    """As `merge`, with one line per publication, and with a column `settled` for where `adjudicated` overrules.

    Someone who graded two ids of a publication has one voice, so `grades` also has `assessor`. In both tables
    the last row is the latest, and wins.
    """
    if publication:
        grades = grades.assign(record=grades["record"].map(lambda key: publication.get(key, key)))
        grades = grades.drop_duplicates([*PAIR, "assessor"], keep="last")
        adjudicated = adjudicated.assign(record=adjudicated["record"].map(lambda key: publication.get(key, key)))
    merged = merge(grades, rule).assign(settled=False)
    if adjudicated.empty:
        return merged
    both = pd.concat([merged, adjudicated.assign(disputed=False, settled=True)])
    return both.drop_duplicates(PAIR, keep="last").astype({"grade": int}).sort_values(PAIR, ignore_index=True)


def under_each_id(qrels: pd.DataFrame, publication: Mapping[str, str]) -> pd.DataFrame:
    if not publication or qrels.empty:
        return qrels
    ids: dict[str, list[str]] = {}
    for key, own in publication.items():
        ids.setdefault(own, []).append(key)
    spread = qrels.assign(record=qrels["record"].astype(object).map(lambda key: ids.get(key, [key]))).explode("record")
    # One publication is one disagreement, under however many ids.
    again = spread.index.duplicated()
    spread = spread.assign(disputed=spread["disputed"] & ~again, settled=spread["settled"] & ~again)
    return spread.sort_values(PAIR, ignore_index=True)


def query_id(topic: str, language: str) -> str:
    return f"{topic}_{language}"


def per_query_language(qrels: pd.DataFrame, topics: Iterable[Topic]) -> pd.DataFrame:
    """Each topic's grades once per query, for tools that know only one query per id."""
    ids = [(topic.id, query_id(topic.id, code)) for topic in topics for code in topic.queries]
    joined = qrels.astype({"topic": str}).merge(pd.DataFrame(ids, columns=["topic", "query"], dtype=str))
    return joined.assign(topic=joined["query"]).drop(columns="query").sort_values(PAIR, ignore_index=True)
