"""A table with its reading in words, and perhaps a figure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import NamedTuple

import pandas as pd

from assessment.reports.results.study import Study
from pooling.errors import InputError, quote
from pooling.figures import Drawing
from pooling.formats import latex
from pooling.formats.output import render

FIGURE_ROWS = 40  # More cannot be read.


@dataclass
class Exhibit:
    table: pd.DataFrame
    reading: Sequence[str] = ()
    figure: Drawing | None = None
    links: dict[str, list[str]] = field(default_factory=dict)  # By column, one for each row.
    digits: int = 4


class Part(NamedTuple):
    name: str
    title: str  # Empty for a table that is for programs only.
    make: Callable[[Study], Exhibit | None]  # None where it does not apply to the campaign.
    slow_if: Callable[[Study], bool] | None = None  # Then a page does not wait for it.


def parts(report: str) -> list[Part]:
    """The first is the report's main table. Each module loads only with its report, since SciPy takes a second."""
    found: list[Part] = import_module(f"{__package__}.{report}").PARTS
    return found


def for_reading(study: Study, report: str, slow: bool | None = None) -> Iterator[tuple[Part, Exhibit]]:
    """All of them, or only those that are `slow`, or are not."""
    for part in parts(report):
        if part.title and slow in (None, part.slow_if is not None) and (exhibit := part.make(study)):
            yield part, exhibit


def named(study: Study, report: str, name: str = "") -> Exhibit:
    """Without a name, the main one."""
    known = {part.name: part for part in parts(report)}
    if name and name not in known:
        raise InputError(f"There is no table {quote(name)}. There is {', '.join(known)}.")
    part = known[name or next(iter(known))]
    if not (exhibit := part.make(study)):
        message = f"The table '{part.name}' does not apply to this campaign, or to these options."
        raise InputError(" ".join([message, *caveats(study, report)[:1]]))
    return exhibit


def rendered(study: Study, report: str, exhibit: Exhibit, form: str) -> bytes:
    """A table that is copied into a paper takes along that it is provisional."""
    content = render(exhibit.table, form, exhibit.digits)
    return (
        latex.noted(content.decode(), study.provisional).encode()
        if form == "latex" and report != "comparison"
        else content
    )


def caveats(study: Study, report: str) -> list[str]:
    lines: list[str] = import_module(f"{__package__}.{report}").caveats(study)
    return lines
