"""How good the translated queries are, and what each bad one costs."""

from typing import Any

import numpy as np
import pandas as pd

from assessment.models import Query
from assessment.reports.results.exhibits import Exhibit, Part
from assessment.reports.results.study import Study
from assessment.workflows.query_sets import queries_of
from pooling import figures, languages
from pooling.runs import ORIGINAL_QUERIES
from pooling.statistics.measures import COVERAGE
from pooling.translation.interface import COPIED, DROPPED, LOOKED_UP
from pooling.translation.quality import chrf, corpus_scores
from pooling.translation.queries import total_coverage

KEYS = ["query_set", "source", "language"]


def _queries(study: Study) -> pd.DataFrame:
    """With the `original` that each came from, and the `human` query in its language if that is another."""

    def read() -> pd.DataFrame:
        chosen, source = study.choices.query_set, study.choices.source
        stored = queries_of(study.campaign, chosen) if chosen else Query.of(study.campaign)
        stored = stored.filter(source=languages.resolve(source)) if source else stored
        names = [*KEYS, "text", "method", "steps", "coverage"]
        rows = pd.DataFrame(
            stored.order_by(*KEYS, "topic_id").values_list("topic__key", *names),
            columns=["topic", *names],
            dtype=object,
        )
        wordings = [
            (study.topics[topic], source, code)
            for topic, source, code in rows[["topic", "source", "language"]].to_numpy()
        ]
        rows["original"] = [own.get(source, "") for own, source, _ in wordings]
        rows["human"] = [own.get(code, "") * (code != source) for own, source, code in wordings]
        rows["chrF"] = [chrf(text, human) if human else np.nan for text, human in rows[["text", "human"]].to_numpy()]
        return rows

    return study.once("queries", read)


def caveats(study: Study) -> list[str]:
    if _queries(study).empty:
        return ["There are no translated queries yet. Make or import some under Set-up, Runs, Translations."]
    if _costs(study).empty:
        return ["To see what a translation costs, harvest one system with both the original queries and this set."]
    return study.scoring_caveats() if len(study.qrels) else []


def quality(study: Study) -> Exhibit:
    rows: list[dict[str, Any]] = []
    for key, own in _queries(study).groupby(KEYS, sort=False):
        terms, whole, tokens, translated = total_coverage(own["coverage"]) or [0] * 4
        row = dict(zip(KEYS, key, strict=True)) | {"queries": len(own)}
        row["percent_of_terms"] = 100 * whole / terms if terms else np.nan
        row["percent_of_tokens"] = 100 * translated / tokens if tokens else np.nan
        if len(both := own[own["human"] != ""]):
            row |= corpus_scores(list(both["text"]), list(both["human"]), str(key[2]))
        rows.append(row | {"method": own["method"].iloc[0] or "imported"})
    columns = [
        *KEYS,
        "queries",
        "percent_of_terms",
        "percent_of_tokens",
        *(f"BLEU-{n}" for n in range(1, 5)),
        "chrF",
        "method",
    ]
    reading = [
        "Coverage is the share of terms, the stretches between operators, that a lexicon had whole; and the share of "
        "tokens, without stop words, that were translated.",
        "BLEU and chrF, from 0 to 100, compare with the human query in that language, ignoring case. Queries are "
        "short, so go by chrF and BLEU-1. A multilingual query has no human counterpart, and an imported one no "
        "coverage.",
    ]
    return Exhibit(pd.DataFrame(rows, columns=columns), reading if rows else [], digits=1)


def _costs(study: Study) -> pd.DataFrame:
    """Each translated search beside the same system's search with the human query in that language."""

    def make() -> pd.DataFrame:
        labels, keys = study.labels, ["system", "language"]
        originals = labels[labels["query_set"] == ORIGINAL_QUERIES].drop_duplicates(keys)[[*keys, "run"]]
        twins = labels[["run", "system", *KEYS]].merge(originals.rename(columns={"run": "twin"}), on=keys)
        rows = twins.astype(object).merge(_queries(study).astype(dict.fromkeys(KEYS, object)), on=KEYS)
        if rows.empty:
            return rows
        tops = {
            (run, topic): set(top) for run, topic, top in study.result_sets.searches[["run", "topic", "top"]].to_numpy()
        }
        both = [
            (tops.get((run, topic)), tops.get((twin, topic)))
            for run, twin, topic in rows[["run", "twin", "topic"]].to_numpy()
        ]
        rows["overlap"] = [
            len(own & human) / len(human) if human and own is not None else np.nan for own, human in both
        ]
        values = study.scores.set_index(["measure", "run", "topic"])["value"].to_dict()
        for name, measure, side in [
            ("score", study.lead_measure, "run"),
            ("human_score", study.lead_measure, "twin"),
            (COVERAGE, COVERAGE, "run"),
        ]:
            rows[name] = [values.get((measure, run, topic), np.nan) for run, topic in rows[[side, "topic"]].to_numpy()]
        rows["loss"] = (rows["human_score"] - rows["score"]).round(12)
        return rows.sort_values(["loss", "overlap"], ascending=[False, True], kind="stable", ignore_index=True)

    return study.once("costs", make)


def costs(study: Study) -> Exhibit | None:
    if (rows := _costs(study)).empty:
        return None
    judged = rows["loss"].notna().any()
    columns = [
        "topic",
        "run",
        "text",
        "human",
        "chrF",
        "overlap",
        *["score", "human_score", "loss", COVERAGE] * int(judged),
    ]
    reading = [
        "Each translated query beside the human one, on the same system, the costliest first. Overlap is the share "
        f"of the human query's top {study.depth} that the translation also has there."
        + (
            f" The loss is in {study.lead_measure}."
            if judged
            else " Once there are judgments, the loss in score joins it."
        )
    ]
    if judged:
        worst = rows.iloc[0]
        reading.insert(
            0,
            f"The mean loss is {rows['loss'].mean():z.3f}."
            + f" The largest is {worst['loss']:.2f}, on topic {worst['topic']}: “{worst['text']}”."
            * bool(worst["loss"] > 0),
        )
    links = [
        study.link("lists", a=run, b=twin, topic=topic, by="run")
        for run, twin, topic in rows[["run", "twin", "topic"]].to_numpy()
    ]
    against, label = (
        ("loss", f"Loss in {study.lead_measure}") if judged else ("overlap", f"Overlap of the top {study.depth}")
    )
    points = rows[["chrF", against]].dropna()
    figure = figures.scatter(points, "chrF against the human query", label) if len(points) else None
    return Exhibit(rows[columns].rename(columns={"text": "translation"}), reading, figure, {"topic": links}, digits=2)


def queries(study: Study) -> Exhibit | None:
    if (rows := _queries(study)).empty:
        return None
    table = rows[["topic", *KEYS, "original", "text", "human", "chrF"]].rename(columns={"text": "translation"})
    if any(rows["steps"]):
        for action in (LOOKED_UP, COPIED, DROPPED):
            table[action.replace(" ", "_")] = [
                "; ".join(
                    f"{text} → {result} ({lexicon})" if lexicon else text
                    for kind, text, result, lexicon in steps
                    if kind == action
                )
                for steps in rows["steps"]
            ]
    reading = [
        "What was not found is copied, since it is often a name. Stop words are dropped; and categorization drops "
        "what no chosen concept holds."
    ]
    return Exhibit(table, reading * any(rows["steps"]), digits=1)


PARTS = [
    Part("quality", "Quality of the translations", quality),
    Part("costs", "What each translation costs", costs),
    Part("queries", "Each translation", queries),
]
