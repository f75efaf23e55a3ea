"""What a translator does: it turns terms, the stretches of a query between its operators, into steps."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

LOOKED_UP, COPIED, DROPPED = "looked up", "copied", "dropped"
ORDER = ("de", "en", "es", "fr")  # Which language wins, by default, where a query's own is unknown.


class Step(NamedTuple):
    action: str
    text: str  # The part of the term.
    result: str = ""
    lexicon: str = ""


class Translator(Protocol):
    def __call__(self, terms: Sequence[str], source: str, target: str) -> list[list[Step]]:
        """The steps of each term. Their results, in order, are its translation."""


def copy_of(text: str) -> Step:
    return Step(COPIED, text, text)


def any_found(steps: Sequence[Step]) -> bool:
    return any(step.action == LOOKED_UP for step in steps)
