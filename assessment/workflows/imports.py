"""Importing files of any kind, for the commands and for uploads alike."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from assessment.models import Campaign
from assessment.workflows.pools import store_pool
from assessment.workflows.records import store_records
from assessment.workflows.runs import store_runs
from assessment.workflows.topics import store_topics
from pooling import languages, records, runs, topics
from pooling.errors import InputError
from pooling.formats.files import Source
from pooling.formats.options import Options

T = TypeVar("T")
Watch = Callable[[Iterable[Any], int | None], Iterable[Any]]  # May wrap items, to show progress.
SAMPLE_SIZE = 5


@dataclass
class FileImport:
    """One import, with what the lead said about its files. Each kind is a method that returns the report.

    The readers are imported on demand, since most of them load pandas.
    """

    campaign: Campaign
    files: Sequence[Path]
    language: str = ""
    topic_pattern: str = ""
    column: Sequence[Sequence[str]] = ()
    sheet: str = ""
    replace: bool = False
    changes_meaning: bool = False
    pooled_only: bool = False
    name: str = ""
    system: str = ""
    query_set: str = ""
    source: str = ""
    assessor: str = ""
    model: bool = False
    map: str = ""
    run_language: Sequence[Sequence[str]] = ()
    preview: bool = False  # Read and compare, but store nothing.
    watch: Watch = lambda items, total: items
    sample: list[dict[str, str]] = field(default_factory=list)  # The first things read, for the lead to check.

    def run(self, kind: str) -> list[str]:
        names = sorted(ascii(path.name)[1:-1] for path in self.files)
        self.what = f"import_{kind} {' '.join(names)}"
        report: list[str] = getattr(self, f"_{kind}")()
        return report

    @property
    def options(self) -> Options:
        return Options(
            language=self.language and languages.resolve(self.language),
            languages=tuple(self.campaign.languages),
            topic_pattern=self.topic_pattern,
            columns=tuple((name, header) for name, header in self.column),
            sheet=self.sheet,
        )

    def _each_file(self) -> Iterable[Path]:
        return self.watch(self.files, len(self.files))

    def _sampled(self, items: Iterable[T], rows: Callable[[T], Iterable[dict[str, Any]]]) -> Iterator[T]:
        for item in items:
            for row in rows(item) if self.preview and len(self.sample) < SAMPLE_SIZE else ():
                if len(self.sample) < SAMPLE_SIZE:
                    self.sample.append({name: str(value)[:160] for name, value in row.items()})
            yield item

    def _topics(self) -> list[str]:
        from pooling.formats.topics import read_topics

        found = list(self._sampled(read_topics(self._each_file(), self.options), _topic_rows))
        return store_topics(self.campaign, found, self.changes_meaning, self.preview)

    def _queries(self) -> list[str]:
        from assessment.workflows.query_sets import import_queries
        from pooling.formats.topics import read_topics

        found = list(self._sampled(read_topics(self._each_file(), self.options), _topic_rows))
        name = self.query_set or Source(self.files[0]).stem
        return import_queries(self.campaign, name, self.source, found, self.options, self.replace, self.preview)

    def _lexicon(self) -> list[str]:
        from assessment.workflows.lexicons import load_files

        loadings = load_files(self.campaign, self.files, self.options)
        report = [own.describe() for own in loadings]
        for own in loadings:
            entries = own.content.entries[:: own.content.size // SAMPLE_SIZE + 1] if own.content else ()
            list(
                self._sampled(
                    entries, lambda entry: [{"term": entry.term, "language": entry.language, "leads to": entry.targets}]
                )
            )
            if not self.preview:
                own.store()
        return report

    def _records(self) -> list[str]:
        from pooling.formats.records import read_records

        options = self.options
        placed = (
            (f"{path}, line {line}" if line else str(path), record)
            for path in self.files
            for line, record in read_records(path, options)
        )
        sampled = self._sampled(self.watch(placed, None), lambda item: _record_rows(item[1]))
        return store_records(self.campaign, sampled, self.what, self.pooled_only, self.replace, preview=self.preview)

    def _runs(self) -> list[str]:
        from pooling.formats.runs import read_runs

        found = ((str(path), run) for path in self._each_file() for run in read_runs(path, self.options))
        labels = {"name": self.name, "system": self.system, "query_set": self.query_set}
        labels["source"] = self.source and languages.resolve(self.source)
        sampled = self._sampled(found, lambda item: _run_rows(item[1]))
        return store_runs(self.campaign, sampled, self.what, self.options, self.replace, self.preview, **labels)

    def _pool(self) -> list[str]:
        from pooling.formats.runs import read_pool

        tables: Iterable[Any] = ((str(path), read_pool(path, self.options)) for path in self._each_file())
        sampled = self._sampled(tables, lambda item: item[1].head().to_dict("records"))
        files = ((name, table.to_numpy().tolist()) for name, table in sampled)
        return store_pool(self.campaign, files, self.what, self.options, self.preview)

    def _judgments(self) -> list[str]:
        from assessment.workflows.imported_judgments import store_judgments
        from pooling.formats.judgments import read_judgments, read_mapping

        settings = (self.options, self.campaign.scale, read_mapping(self.map), self.assessor)
        tables: Iterable[Any] = ((str(path), read_judgments(path, *settings)) for path in self._each_file())
        shown = ["topic", "record", "assessor", "grade"]
        sampled = self._sampled(tables, lambda item: item[1][shown].head().to_dict("records"))
        return store_judgments(self.campaign, sampled, self.what, self.options, self.model, self.preview)

    def _compa(self) -> list[str]:
        from assessment.workflows.compa import store_compa
        from pooling.formats.compa import read_compa

        if len(self.files) != 1:
            raise InputError("Import one Compa file at a time.")
        codes = {run: languages.resolve(language) for run, language in self.run_language}
        content = read_compa(self.files[0], self.options, codes)
        list(self._sampled(content.records, lambda item: _record_rows(item[1])))
        return store_compa(self.campaign, str(self.files[0]), content, self.what, self.replace, self.preview)


def _topic_rows(topic: topics.Topic) -> list[dict[str, Any]]:
    texts = {
        f"{name} ({code})": text for name, part in topics.PARTS.items() for code, text in getattr(topic, part).items()
    }
    return [{"topic": topic.id} | texts]


def _record_rows(record: records.Record) -> list[dict[str, Any]]:
    code = record.shown_language
    texts = {
        name: getattr(record, name).get(code) or next(iter(getattr(record, name).values()), "")
        for name in ("title", "abstract")
    }
    lists = {"keywords": record.keywords.get(code, ()), "authors": record.further.get("authors", ())}
    return [
        {"record": record.id, "language": languages.name(code)}
        | texts
        | {name: "; ".join(own) for name, own in lists.items()}
    ]


def _run_rows(run: runs.Run) -> Iterator[dict[str, Any]]:
    for topic, found in run.lists.items():
        yield {
            "run": run.name,
            "language": languages.name(run.language),
            "topic": topic,
            "top records": ", ".join(found.records[:3]),
        }
