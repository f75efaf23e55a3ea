"""Exhibits as HTML, for a lead's pages and for the report that stands alone."""

from typing import Any

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from assessment.reports.results.exhibits import Exhibit, Part
from pooling import figures
from pooling.formats.output import titled

ROWS_SHOWN = 300


def section(part: Part, exhibit: Exhibit, anchor: str, drawn: bool) -> dict[str, Any]:
    """What `results/exhibit.html` shows. A figure that is not `drawn` now is fetched by the page."""
    rows = len(exhibit.table)
    shown: dict[str, Any] = {"part": part, "reading": exhibit.reading, "has_figure": exhibit.figure is not None}
    shown |= {"id": anchor, "figure": drawn and figure(part, exhibit)}
    return shown | {"table": rows and _table(exhibit), "rows": rows, "shown": ROWS_SHOWN}


def figure(part: Part, exhibit: Exhibit) -> SafeString:
    label = f"Figure: {part.title}. The table below holds the numbers."
    return mark_safe(figures.svg(exhibit.figure, part.name, label) if exhibit.figure else "")


def _table(exhibit: Exhibit) -> SafeString:
    """Written out here, since a template takes a tenth of a second for a few thousand cells."""
    headers, rows, numeric = titled(exhibit.table[:ROWS_SHOWN], exhibit.digits)
    kinds = [' class="n"' if number else ' dir="auto"' for number in numeric]
    links = [exhibit.links.get(str(column)) for column in exhibit.table.columns]

    def cell(text: str, kind: str, link: str | None) -> str:
        kind += ' class="prose"' * (len(text) > 40)
        return (
            f'<td{kind}><a href="{escape(link)}">{escape(text)}</a></td>' if link else f"<td{kind}>{escape(text)}</td>"
        )

    head = "".join(f"<th{kind}>{escape(header)}</th>" for header, kind in zip(headers, kinds, strict=True))
    body = "".join(
        f"<tr>{''.join(map(cell, row, kinds, (own[number] if own else None for own in links)))}</tr>"
        for number, row in enumerate(rows)
    )
    return mark_safe(f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")
