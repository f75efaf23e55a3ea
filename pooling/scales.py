"""The grades that a campaign allows, and what each is called."""

from collections.abc import Sequence
from typing import NamedTuple

from pooling.errors import InputError

RULES = ("median", "majority", "min", "max")  # By which several grades become one.


class Level(NamedTuple):
    grade: int
    label: str
    meaning: str = ""


_NOT = ("Not relevant", "It does not meet the need")
_HIGHLY = ("Highly relevant", "The record as shown meets the information need")
_PARTIALLY = ("Partially relevant", "It meets part of the need, or there is doubt that it covers all of it")
_WORDING = {
    2: [_NOT, ("Relevant", _HIGHLY[1])],
    3: [_NOT, _PARTIALLY, _HIGHLY],
    4: [_NOT, ("Marginally relevant", "It only touches on the need"), _PARTIALLY, _HIGHLY],
}


def make_scale(grades: Sequence[int] = (0, 1, 2), labels: Sequence[str] = ()) -> list[Level]:
    """Levels from the lowest grade up. Grades are single digits, because a grade's key is its number."""
    if len(set(grades)) != len(grades) or len(grades) < 2 or not all(0 <= grade <= 9 for grade in grades):
        raise InputError("A scale is two or more different grades from 0 to 9, for example 0,1,2.")
    if labels:
        if len({label.casefold() for label in labels if label}) != len(labels) or len(labels) != len(grades):
            raise InputError(f"Give {len(grades)} different labels, one for each grade and in the same order.")
        return sorted(Level(grade, label) for grade, label in zip(grades, labels, strict=True))
    ordered = sorted(grades)
    wording = _WORDING.get(len(ordered)) or [(f"Grade {grade}", "") for grade in ordered]
    return [Level(grade, *words) for grade, words in zip(ordered, wording, strict=True)]
