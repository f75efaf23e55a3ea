"""Vocabulary mapping: records' keywords, translated by the same look-up as queries."""

from collections.abc import Collection, Sequence

from pooling.records import Record
from pooling.translation.interface import Translator, any_found

REMEMBERED = 200_000  # Keywords per direction. Free ones, unlike a controlled vocabulary's, have no end.


class KeywordMapper:
    """It remembers each keyword, since a collection uses the same ones over and over."""

    def __init__(self, targets: Collection[str], translator: Translator) -> None:
        self.targets, self.translator = targets, translator
        self._known: dict[tuple[str, str], dict[str, str]] = {}

    def __call__(self, records: Sequence[Record]) -> list[dict[str, list[str]]]:
        """For each record, by language. They come from its original keywords; those not found are left out."""
        originals = [(code := record.original_of("keywords"), record.keywords.get(code, [])) for record in records]
        mapped: list[dict[str, list[str]]] = [{} for _ in records]
        for source in {code for code, _ in originals if code}:
            terms = {term for code, own in originals if code == source for term in own}
            for target in [code for code in self.targets if code != source]:
                results = self._translated(terms, source, target)
                for (code, own), by_language in zip(originals, mapped, strict=True):
                    if code == source and (found := list(dict.fromkeys(filter(None, map(results.get, own))))):
                        by_language[target] = found
        return mapped

    def _translated(self, terms: set[str], source: str, target: str) -> dict[str, str]:
        known = self._known.setdefault((source, target), {})
        if len(known) > REMEMBERED:
            known.clear()
        new = [term for term in terms if term not in known]
        for term, steps in zip(
            new, self.translator([" ".join(term.split()) for term in new], source, target), strict=True
        ):
            known[term] = " ".join(step.result for step in steps if step.result) if any_found(steps) else ""
        return known
