"""Vocabulary mapping: records' keywords, translated by the same look-up as queries."""

from collections.abc import Collection, Sequence

from pooling.records import Record
from pooling.translation.interface import LOOKED_UP, Translator


def map_keywords(
    records: Sequence[Record], targets: Collection[str], translator: Translator
) -> list[dict[str, list[str]]]:
    """For each record, by language. They come from its original keywords, of which those not found are left out."""
    originals = [(code := record.original_of("keywords"), record.keywords.get(code, [])) for record in records]
    mapped: list[dict[str, list[str]]] = [{} for _ in records]
    for source in {code for code, _ in originals if code}:
        terms = list({" ".join(term.split()) for code, own in originals if code == source for term in own})
        for target in [code for code in targets if code != source]:
            results = {
                term: " ".join(step.result for step in steps if step.result)
                for term, steps in zip(terms, translator(terms, source, target), strict=True)
                if any(step.action == LOOKED_UP for step in steps)
            }
            for (code, own), by_language in zip(originals, mapped, strict=True):
                found = (results.get(" ".join(term.split())) for term in own if code == source)
                if distinct := list(dict.fromkeys(filter(None, found))):
                    by_language[target] = distinct
    return mapped
