"""The same publication under several ids, as when a search engine merges databases."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from pooling.reading.markup import one_line
from pooling.records import Record
from pooling.runs import ResultList
from pooling.words import WORD, fold

BY_DOI, BY_TITLE = "the same DOI", "the same title, year and first author"


def propose(records: Iterable[Record]) -> list[tuple[list[str], str]]:
    """Groups of ids, each with its reason."""
    marked: dict[tuple[str, ...], list[str]] = {}
    for record in records:
        for mark in set(_marks(record)):
            marked.setdefault(mark, []).append(record.id)
    alike = [(ids, mark[0]) for mark, ids in marked.items() if len(ids) > 1]
    first = publications(ids for ids, _ in alike)
    groups: dict[str, tuple[set[str], set[str]]] = {}
    for ids, reason in alike:
        members, reasons = groups.setdefault(first[ids[0]], (set(), set()))
        members.update(ids)
        reasons.add(reason)
    return sorted((sorted(members), " and ".join(sorted(reasons))) for members, reasons in groups.values())


def _marks(record: Record) -> Iterator[tuple[str, ...]]:
    if doi := re.search(r"10\.\d+/[^\s']+", str(record.further.get("doi", ""))):
        yield BY_DOI, doi[0].lower().rstrip(".")
    year = re.search(r"\d{4}", str(record.further.get("year", "")))
    authors = record.further.get("authors")
    if year and authors:
        for title in record.by_people("title").values():
            if words := "".join(map(fold, WORD.findall(one_line(title)))):
                yield BY_TITLE, words, year[0], _surname(authors[0])


def _surname(name: str) -> str:
    """Of "Müller, Anna", "Muller-A", "Müller AB" and "Anna Müller" alike."""
    words = WORD.findall(name.partition(",")[0])
    names = [word for word in words if not (word.isupper() and len(word) <= 3)] or words
    return fold(names[-1]) if names else ""


def publications(groups: Iterable[Sequence[str]]) -> dict[str, str]:
    """Each grouped id's publication, which goes by its lowest id. Groups that overlap are one."""
    members: dict[str, set[str]] = {}
    for ids in groups:
        joined = set(ids).union(*(members.get(key, ()) for key in ids))
        members |= dict.fromkeys(joined, joined)
    return {key: min(group) for key, group in members.items()}


def by_publication(found: ResultList, publication: Mapping[str, str]) -> ResultList:
    """A repeat keeps its place in the list, under an id that no qrels hold, and so gains nothing."""
    seen: set[str] = set()
    ids = []
    for rank, key in enumerate(found.records, 1):
        own = publication.get(key, key)
        ids.append(f"{own}~repeat{rank}" if own in seen else own)
        seen.add(own)
    return found._replace(records=ids)
