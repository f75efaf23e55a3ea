"""Translating whole queries: their terms go to a translator, and their operators and phrases stay."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from pooling.engines.queries import OPERATORS, Clauses, Text, parse
from pooling.translation.interface import LOOKED_UP, Step, Translator, any_found, copy_of
from pooling.translation.lexicons import stems_of

PIVOT = "en"


class Translation(NamedTuple):
    topic: str
    source: str
    language: str  # That of a multilingual query is its source.
    text: str
    steps: Sequence[Step] = ()
    coverage: Sequence[int] = ()  # Terms, those found whole, tokens other than stop words, those translated.


def translate(
    queries: Mapping[str, str], source: str, targets: Collection[str], translator: Translator, mode: str = "single"
) -> list[Translation]:
    """`queries` are by topic. `single` gives one for each target, and the other modes one in all."""
    parsed = {topic: _in_terms(parse(query)) for topic, query in queries.items()}
    terms = list(dict.fromkeys(term for clauses in parsed.values() for term in _terms(clauses)))
    made = []
    for target in [code for code in ([PIVOT] if mode == "pivot" else targets) if code != source]:
        steps = dict(zip(terms, translator([term.words for term in terms], source, target), strict=True))
        # A phrase without its stop words would no longer match even itself.
        steps |= {term: [copy_of(term.words)] for term, own in steps.items() if term.is_phrase and not any_found(own)}
        for topic, clauses in parsed.items():
            own = [(term.words, steps[term]) for term in _terms(clauses)]
            text, taken = _written(clauses, steps) or queries[topic], [step for _, some in own for step in some]
            coverage = total_coverage(_coverage(*one, source) for one in own)
            made.append(Translation(topic, source, target, text, taken, coverage))
    if mode == "pivot" and source == PIVOT:
        return [Translation(topic, source, source, query) for topic, query in queries.items()]
    if mode != "multilingual":
        return made
    by_topic: dict[str, list[Translation]] = {}
    for one in made:
        by_topic.setdefault(one.topic, []).append(one)
    return [_either(queries[topic], own) for topic, own in by_topic.items()]


def _in_terms(clauses: Clauses) -> Clauses:
    """Neighbouring words become one Text."""
    joined: Clauses = []
    for plain, group in groupby(clauses, lambda own: isinstance(own, Text) and not own.is_phrase):
        run = list(group)
        if plain:
            joined.append(Text(" ".join(own.words for own in run if isinstance(own, Text))))
        else:
            joined += [_in_terms(own) if isinstance(own, list) else own for own in run]
    return joined


def _terms(clauses: Clauses) -> Iterator[Text]:
    for clause in clauses:
        if not isinstance(clause, str):
            yield from [clause] if isinstance(clause, Text) else _terms(clause)


def _written(clauses: Clauses, steps: Mapping[Text, list[Step]]) -> str:
    has_operator = any(isinstance(clause, str) for clause in clauses)

    def written(clause: "Text | str | Clauses") -> str:
        if not isinstance(clause, Text):
            return clause if isinstance(clause, str) else f"({_written(clause, steps)})"
        parts = [_as_words(step) for step in steps[clause] if step.result]
        if clause.is_phrase:
            return f'"{" ".join(parts)}"'
        # An operator binds one word, so what became several words needs holding together.
        parts = parts if " " in clause.words else [" ".join(parts)]
        hold = has_operator and any_found(steps[clause])
        return " ".join(f"({part})" if hold and " " in part else part for part in parts)

    return " ".join(map(written, clauses))


def _as_words(step: Step) -> str:
    """A lexicon's text is never syntax."""
    if step.action != LOOKED_UP:
        return step.result
    syntax = r'["“”„«»]' if step.result.count("(") == step.result.count(")") else r'["“”„«»()]'
    return re.sub(rf"\b({'|'.join(OPERATORS)})\b", lambda match: match[0].lower(), re.sub(syntax, "", step.result))


def _coverage(term: str, steps: Sequence[Step], source: str) -> tuple[int, int, int, int]:
    tokens = Counter(stems_of(term, source))
    found = [Counter(stems_of(step.text, source)) for step in steps if step.action == LOOKED_UP]
    return 1, int(tokens in found), tokens.total(), (sum(found, Counter()) & tokens).total()


def total_coverage(coverages: Iterable[Sequence[int]]) -> list[int]:
    """Of those that have one. Empty if none has."""
    return [sum(column) for column in zip(*filter(None, coverages), strict=True)]


def _either(original: str, translations: Sequence[Translation]) -> Translation:
    """The original OR its translations. One in which nothing was found is only the original again."""
    useful = [own for own in translations if any_found(own.steps)]
    texts = {original.casefold(): original}
    for own in useful:
        texts.setdefault(own.text.casefold(), own.text)
    text = " OR ".join(f"({own})" if " " in own else own for own in texts.values()) if len(texts) > 1 else original
    steps = list(dict.fromkeys(step for own in translations for step in own.steps))
    first = translations[0]
    return Translation(
        first.topic,
        first.source,
        first.source,
        text,
        steps,
        total_coverage(own.coverage for own in translations),
    )
