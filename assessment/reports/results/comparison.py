"""What runs' result sets show without any judgment."""

import json
from collections.abc import Iterator

import pandas as pd

from assessment.models import ResultList
from assessment.models.bulk import chunks
from assessment.reports.cards import as_text
from assessment.reports.results.exhibits import FIGURE_ROWS, Exhibit, Part
from assessment.reports.results.study import Study
from pooling import figures, languages
from pooling.errors import InputError, count, quote
from pooling.formats.columns import plain
from pooling.statistics.result_sets import FAR_BEHIND, PERSISTENCE

SOURCE_FIELDS = ("db", "database", "sourcedatabase", "datenbank")
SOURCES_SHOWN = 20


def caveats(study: Study) -> list[str]:
    return ["There are no runs to compare yet. Import or harvest some."] if study.labels.empty else []


def sizes(study: Study) -> Exhibit:
    table = study.result_sets.sizes()
    if not table["source"].any():
        table = table.drop(columns="source")
    if table.empty:
        return Exhibit(table)
    worst = table.iloc[table["without_result"].argmax()]
    reading = [
        f"{worst['run']} finds nothing most often: in {worst['without_result']} of "
        f"{count(worst['searches'], 'search', 'searches')}."
        if worst["without_result"]
        else "Every search found something."
    ]
    if table["hits"].isna().any():
        reading.append(
            "Hits are known for harvested runs, and for tables that state them. A TREC file holds only the top."
        )
    return Exhibit(table, reading)


def _breakdown(study: Study, counts: pd.DataFrame, reading: str) -> Exhibit:
    figure = figures.shares(counts[:FIGURE_ROWS], f"% of the top {study.depth}")
    head = study.labels.set_index("run")[["language"]].rename(columns={"language": "query_language"})
    return Exhibit(pd.concat([head.reset_index(), counts.reset_index(drop=True)], axis=1), [reading], figure)


def by_language(study: Study) -> Exhibit | None:
    if study.labels.empty:
        return None
    language_of = {key: languages.name(code) for key, code in study.campaign.records.values_list("key", "language")}
    counts = study.result_sets.breakdown(language_of, "No record")
    if not counts.columns.difference(["No record"]).size:
        return None
    native = sum(
        counts.loc[run].get(languages.name(code), 0) for run, code in study.labels[["run", "language"]].to_numpy()
    )
    share = native / counts.drop(columns="No record", errors="ignore").to_numpy().sum()
    return _breakdown(
        study, counts, f"Of all records in the top {study.depth}, {share:.0%} are in the query's own language."
    )


def by_source(study: Study) -> Exhibit | None:
    chosen = study.choices.source_field
    wanted = [plain(chosen)] if chosen else SOURCE_FIELDS
    keys = sorted({record for top in study.result_sets.searches["top"] for record in top})

    def read(some_keys: list[str]) -> Iterator[tuple[str, str]]:
        for chunk in chunks(some_keys):
            for key, data in study.campaign.records.filter(key__in=chunk).values_list("key", "data"):
                yield key, next((as_text(own) for name, own in json.loads(data).items() if plain(name) in wanted), "")

    # A sample first: reading every record for a field that none has would take longer than the whole report.
    worthwhile = chosen or any(source for _, source in read(keys[:: len(keys) // 500 + 1]))
    source_of = dict(read(keys)) if worthwhile else {}
    if not any(source_of.values()):
        if chosen:
            raise InputError(f"No record in the runs' top {study.depth} has the field {quote(chosen)}.")
        return None
    common = set(pd.Series(source_of).value_counts().index[:SOURCES_SHOWN])
    counts = study.result_sets.breakdown(
        {key: own if own in common else "Others" for key, own in source_of.items()}, "Not stated"
    )
    return _breakdown(study, counts, f"The records in the top {study.depth}, by the database that they come from.")


def overlap(study: Study) -> Exhibit | None:
    if len(study.labels) < 2 or (table := study.result_sets.overlaps()).empty:
        return None
    reading = [
        f"Overlap is the share of the top {study.depth} that two runs have in common, averaged over the topics on "
        f"which either found something. Rank-biased overlap (RBO, p = {PERSISTENCE}) gives the first ranks more "
        "weight. Both are 1 for the same lists, and 0 for lists with nothing in common. The counts are records, "
        "summed over the topics."
    ]
    names = list(study.labels["run"][:16])
    both = pd.concat([table, table.rename(columns={"a": "b", "b": "a"})]).pivot(index="a", columns="b", values="rbo")
    figure = (
        figures.heat_map(both.reindex(index=names, columns=names), "Rank-biased overlap") if len(names) > 2 else None
    )
    links = [study.link("lists", a=a, b=b, by="run") for a, b in table[["a", "b"]].to_numpy()]
    return Exhibit(table.rename(columns={"rbo": "RBO"}), reading, figure, {"only_a": links, "only_b": links}, digits=3)


def merged(study: Study) -> Exhibit | None:
    if study.labels.empty:
        return None
    baseline = study.baseline or study.labels["condition"][0]
    whole = ResultList.objects.filter(run__campaign=study.campaign).exclude(all_ids="")
    publication = study.campaign.publications() if study.choices.by_publication else {}
    all_ids = {
        (run, topic): [publication.get(key, key) for key in ids.split()]
        for run, topic, ids in whole.values_list("run__name", "topic__key", "all_ids").iterator(50)
    }
    table = study.result_sets.merged(baseline, all_ids)
    if "merged" in table:
        reading = (
            f"The merged list is everything that {baseline} finds for a topic in any query language, each record once. "
            "Beside it stand each run's hits, and how many of them are in the merged list."
        )
    else:
        reading = (
            f"The union of the top {study.depth} of {baseline} over its query languages, and how much of it each run "
            f"has in its own top {study.depth}. For the true merged list, harvest the baseline with the whole sets of "
            "hits."
        )
    links = [
        study.link("lists", topic=topic, a=run, b=baseline) for topic, run in table[["topic", "run"]][:500].to_numpy()
    ]
    return Exhibit(table, [reading], links={"topic": links})


def laggards(study: Study) -> Exhibit | None:
    if study.labels.empty or study.labels.groupby("condition")["language"].nunique().max() < 2:
        return None
    table = study.result_sets.laggards()
    queries = [study.query(run, topic) for topic, run in table[["topic", "run"]].to_numpy()]
    table.insert(3, "query", queries)
    reading = [
        f"{count(len(table), 'search', 'searches')} found under 1/{FAR_BEHIND} of what the same system finds in the "
        "other query languages. The wording may be at fault, or the collection may have little in that language."
    ]
    links = [study.link("lists", topic=topic, a=run) for topic, run in table[["topic", "run"]].to_numpy()]
    return Exhibit(
        table, reading if len(table) else ["No query language falls far behind on any topic."], links={"topic": links}
    )


PARTS = [
    Part("sizes", "How much each run finds", sizes),
    Part("laggards", "Where a language falls behind", laggards),
    Part("languages", "Query language by record language", by_language),
    Part("sources", "By source database", by_source),
    Part("overlap", "Overlap between runs", overlap),
    Part("merged", "Beside the merged list", merged),
]
