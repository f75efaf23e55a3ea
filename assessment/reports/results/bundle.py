"""Everything that a paper needs, in one archive."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import mark_safe

from assessment.reports.results import exhibits, pages
from assessment.reports.results.choices import REPORTS
from assessment.reports.results.methods import methods
from assessment.reports.results.study import Study
from pooling import figures
from pooling.formats import latex
from pooling.formats.judgments import qrels_text
from pooling.formats.output import render, workbook

SHEET_ROWS = 50_000  # A longer table is for programs, which have its CSV.
LATEX_ROWS = 1000


def bundle(study: Study) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in _files(study):
            archive.writestr(f"{study.campaign.slug}-report/{name}", content)
    return out.getvalue()


def _files(study: Study) -> Iterator[tuple[str, str | bytes]]:
    paragraph = methods(study)
    chapters, sheets = [], {}
    typeset = [("Methods", latex.escape(paragraph) + "\n")]
    for report, (title, *_) in REPORTS.items():
        if report == "translation" and not study.translated:
            continue
        sections, caveats = [], exhibits.caveats(study, report)
        for part in exhibits.parts(report):
            if not (exhibit := part.make(study)):
                continue
            name, table = f"{report}-{part.name}", exhibit.table
            if part.title:
                sections.append(pages.section(part, exhibit, name, drawn=True))
            if exhibit.figure:
                yield f"figures/{name}.pdf", figures.pdf(exhibit.figure)
            if len(table):
                yield f"csv/{name}.csv", render(table, "csv")
            if 0 < len(table) <= SHEET_ROWS:
                sheets[name] = table
            if part.title and 0 < len(table) <= LATEX_ROWS:
                code = exhibits.rendered(study, report, exhibit, "latex").decode()
                yield f"latex/{name}.tex", code
                typeset.append((f"{title}: {part.title}".replace("?:", "?"), code))
        chapters.append({"id": report, "title": title, "caveats": caveats, "sections": sections})
    style = Path(str(finders.find("site.css"))).read_text("utf-8")
    context = {"campaign": study.campaign, "methods": paragraph, "chapters": chapters, "now": timezone.now()}
    yield "report.html", render_to_string("results/report.html", context | {"style": mark_safe(style)})
    yield "methods.txt", paragraph + "\n"
    yield "latex/all-tables.tex", latex.document(typeset)
    if sheets:
        yield "tables.xlsx", workbook(sheets)
    yield f"{study.campaign.slug}.qrels", qrels_text(study.qrels)
