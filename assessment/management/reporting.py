"""What the commands that give results share."""

from argparse import Namespace
from collections.abc import Sequence
from textwrap import fill
from typing import Any

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand, add_output_arguments, output_format
from assessment.models import Budget, Campaign
from assessment.reports.results.choices import REPORTS, Choices, Report
from pooling.scales import RULES

_OPTIONS: dict[str, dict[str, Any]] = {
    "measures": {"nargs": "+", "metavar": "M", "help": "ir_measures names; default: P@10 nDCG@10 AP"},
    "baseline": {"metavar": "NAME", "help": "a condition or a run"},
    "per_topic": {"action": "store_true", "help": "each topic's value, before the run's mean"},
    "depth": {"type": int, "metavar": "K", "help": "the top to look at; default: the pool's depth"},
    "rule": {"choices": RULES, "help": "how grades merge; median, or as the campaign was closed"},
    "assessor": {"metavar": "NAME", "help": "score under this assessor's or model's grades alone"},
    "by_publication": {"action": "store_true", "help": "confirmed duplicates are one; a repeat gains nothing"},
    "threshold": {"type": int, "metavar": "GRADE", "help": "the lowest relevant grade of agreement's binary view"},
    "source_field": {"metavar": "NAME", "help": "the records' field that names their database; default: DB"},
    "query_set": {"metavar": "NAME", "help": "only this one"},
    "source": {"metavar": "L", "help": "only translations from this language"},
    "a": {"metavar": "NAME", "help": "with --b, the two to show topic by topic"},
    "b": {"metavar": "NAME"},
}


def add_choices(parser: CommandParser, report: Report) -> None:
    for name in report.choices:
        parser.add_argument(f"--{name.replace('_', '-')}", **_OPTIONS.get(name, {"choices": report.by}))


def choices_given(given: Namespace, report: Report) -> Choices:
    said: dict[str, Any] = {name: value for name in report.choices if (value := getattr(given, name)) is not None}
    said["measures"] = " ".join(said.get("measures", ()))
    return Choices(**said)


class ReportCommand(CampaignCommand):
    report = ""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_choices(parser, REPORTS[self.report])
        parser.add_argument("--table", default="", metavar="NAME", help="only this one; its name follows its title")
        add_output_arguments(parser)

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.results import exhibits
        from assessment.reports.results.study import Study
        from pooling.formats.output import workbook

        choices, form, report = choices_given(given, REPORTS[self.report]), output_format(given), self.report
        study = Study(campaign, choices)
        caveats = exhibits.caveats(study, report)
        # These two options shape the main table only, so they ask for it.
        one = given.table or choices.per_topic or (choices.by and report == "agreement") or form in ("csv", "json")
        # Estimates take longer than all the scores, and are what counts only under a budget.
        slow = None if Budget.of(campaign) else False
        readable = [] if one else list(exhibits.for_reading(study, report, slow))
        if readable and slow is False:
            later = [part.name for part in exhibits.parts(report) if part.slow_if and part.slow_if(study)]
            caveats += [f"For where the scores will probably end, add --table {' or '.join(later)}."] * bool(later)
        if not readable:
            exhibit = exhibits.named(study, report, given.table)
            text = exhibits.rendered(study, report, exhibit, form)
            caveats += exhibit.reading
        elif form == "xlsx":
            made = ((part.name, part.make(study)) for part in exhibits.parts(report))
            text = workbook({name: exhibit.table for name, exhibit in made if exhibit})
        else:
            text = b"\n".join(
                _block(part.title, part.name, own.reading, exhibits.rendered(study, report, own, form), form)
                for part, own in readable
            )
        self.put([text], given.output)
        self.say(*caveats)


def _block(title: str, name: str, reading: Sequence[str], table: bytes, form: str) -> bytes:
    if form == "latex":
        return f"% {title} (--table {name})\n".encode() + table
    return "\n".join([f"== {title} (--table {name})", *(fill(line, 100) for line in reading), "", ""]).encode() + table
