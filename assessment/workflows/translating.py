"""Translating the topics' queries, and the records' keywords, with stored lexicons."""

import json
from collections.abc import Sequence

from assessment.models import Campaign, Query, Record
from assessment.models.bulk import chunks, update
from assessment.workflows.lexicons import in_words
from assessment.workflows.query_sets import check_set_name, store_queries
from assessment.workflows.transactions import importing, writing
from pooling import languages
from pooling.errors import InputError, count, quote
from pooling.translation.categorization import Categorization
from pooling.translation.interface import Translator
from pooling.translation.keywords import KeywordMapper
from pooling.translation.lexicons import Lexicon
from pooling.translation.look_up import LookUp
from pooling.translation.queries import PIVOT, total_coverage, translate

CONCEPTS_LIMIT = 50


def _directions(lexicons: Sequence[Lexicon]) -> set[tuple[str, str]]:
    return {(source, target) for own in lexicons for source, target in own.directions}


def translate_queries(
    campaign: Campaign,
    lexicons: Sequence[Lexicon],
    name: str,
    source: str = "",
    mode: str = "single",
    concepts: int | None = None,
    order: Sequence[str] = (),
    replace: bool = False,
) -> list[str]:
    """By look-up; or with a number of `concepts`, by categorization. Only directions that a lexicon knows are made."""
    name, known = check_set_name(name), _directions(lexicons)
    if concepts is not None and (order or not 1 <= concepts <= CONCEPTS_LIMIT):
        raise InputError(f"Categorization takes 1 to {CONCEPTS_LIMIT} concepts, and needs the queries' language.")
    translator: Translator = LookUp(lexicons, order) if concepts is None else Categorization(lexicons, concepts)
    topics, made = {topic.key: topic for topic in campaign.topics.all()}, []
    wanted = [PIVOT] if mode == "pivot" else campaign.languages
    for code in [source] if source else campaign.languages:
        targets = [own for own in wanted if (code, own) in known or (order and any(own == to for _, to in known))]
        if targets or (mode == "pivot" and code == PIVOT):
            queries = {key: topic.queries[code] for key, topic in topics.items() if code in topic.queries}
            made += translate(queries, code, targets, translator, mode)
    if not any(own.steps for own in made):
        raise InputError(
            f"No {languages.name(source) + ' ' if source else ''}query can go into "
            f"{', '.join(map(languages.name, wanted))} with these lexicons. They translate: {in_words(sorted(known))}."
        )
    way = "look-up" if concepts is None else f"categorization, N = {concepts}"
    method = f"{way}; {mode}; {', '.join(own.name for own in lexicons)}"
    rows = [
        Query(
            topic=topics[topic],
            source=origin,
            language=language,
            text=text,
            method=method,
            steps=list(steps),
            coverage=list(coverage),
        )
        for topic, origin, language, text, steps, coverage in made
    ]
    terms, whole, tokens, translated = total_coverage(own.coverage for own in made)
    if Query.of(campaign).filter(query_set=name).exclude(method="").exclude(method__contains=f"; {mode}; ").exists():
        raise InputError(
            f"The set {quote(name)} was made in another mode, and one condition must not mix them. Choose another name."
        )
    return [
        *store_queries(campaign, name, rows, replace),
        f"Coverage: {whole / terms:.0%} of the terms were found whole, and {translated / max(tokens, 1):.0%} of the "
        "tokens translated.",
    ]


def map_keywords(campaign: Campaign, lexicons: Sequence[Lexicon], into: Sequence[str] = ()) -> list[str]:
    """It replaces an earlier mapping. The records' own text stays as it is, and assessors see none of this."""
    known = _directions(lexicons)
    targets = [code for code in into or campaign.languages if any(code == to for _, to in known)]
    ids = list(campaign.records.order_by("id").values_list("id", flat=True))
    if not targets or not ids:
        raise InputError(
            f"This needs records, and a lexicon into one of the languages. These translate: {in_words(sorted(known))}."
        )
    mapper = KeywordMapper(targets, LookUp(lexicons))
    having = gained = terms = 0
    with importing(campaign, "map_keywords"):
        for some in chunks(ids):
            stored = list(Record.objects.filter(id__in=some))
            contents = [record.content for record in stored]
            mapped = mapper(contents)
            having += sum(bool(own.original_of("keywords")) for own in contents)
            gained += sum(map(bool, mapped))
            terms += sum(len(own) for one in mapped for own in one.values())
            texts = [json.dumps(own, ensure_ascii=False) if own else "" for own in mapped]
            changed = [(text, own.id) for text, own in zip(texts, stored, strict=True) if text != own.mapped]
            with writing(campaign.id):
                update(Record, "mapped", changed)
    return [
        f"Of {count(having, 'record')} with keywords, {gained:,} gained {count(terms, 'mapped keyword')}, in "
        f"{', '.join(map(languages.name, targets))}.",
        "An embedded index searches them with renditions=original,mapped. For Solr, use export solr.",
    ]
