from argparse import Namespace
from pathlib import Path

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand
from assessment.models import Campaign
from pooling.errors import InputError
from pooling.scales import RULES

# What each kind of export can be told, beyond where to write.
OPTIONS = {
    "qrels": ["rule", "binary", "threshold", "assessor", "language", "per_query_language", "by_publication", "release"],
    "pool": ["format"],
    "unjudged": ["format", "release"],
    "searches": ["format"],
    "judgments": ["format", "pseudonyms"],
    "history": ["format", "pseudonyms"],
    "topics": ["format", "query_set"],
    "records": ["pooled_only"],
    "solr": ["pooled_only"],
    "runs": ["format", "query_set", "run", "by_publication"],
    "beir": ["rule", "binary", "threshold", "pooled_only"],
}


class Command(CampaignCommand):
    help = "Write qrels, judgments or anything else that the campaign holds."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("what", choices=list(OPTIONS))
        super().add_arguments(parser)
        add = parser.add_argument
        add("--output", type=Path, metavar="PATH", help="a file; for beir a folder; for runs either")
        add("--format", choices=["table", "csv", "json", "xlsx"], help="of a table; default: by --output, else csv")
        add(
            "--rule",
            choices=RULES,
            help="how grades merge; median, or as the campaign was closed",
        )
        add("--binary", action="store_true", help="grades 0 and 1")
        add("--threshold", type=int, metavar="GRADE", help="binary, with this as the lowest relevant grade")
        add("--assessor", metavar="NAME", help="only this assessor's grades")
        add("--language", help="only records in this language")
        add("--per-query-language", action="store_true", help="topic ids such as 101_de, one per query")
        add("--by-publication", action="store_true", help="one id for confirmed duplicates; a repeat gains nothing")
        add("--release", type=int, metavar="N", help="the frozen qrels of that release")
        add("--pseudonyms", action="store_true", help="numbers for names, and no notes or times")
        add("--pooled-only", action="store_true", help="only records in the pool")
        add("--query-set", metavar="NAME", help="only this query set")
        add("--run", metavar="NAME", help="only this run")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.downloads import Choices, download

        every = {name for names in OPTIONS.values() for name in names}
        chosen = {name: value for name in every if (value := getattr(given, name)) is not None and value is not False}
        if misplaced := sorted(chosen.keys() - OPTIONS[given.what]):
            raise InputError(f"--{misplaced[0].replace('_', '-')} does not apply to {given.what}.")
        output: Path | None = given.output
        suffix = output.suffix.lower().lstrip(".") if output else ""
        if "format" in OPTIONS[given.what] and suffix in ("csv", "json", "xlsx"):
            chosen.setdefault("format", suffix)
        elif suffix in ("csv", "xlsx"):
            raise InputError(
                f"The export of {given.what} is no table, so a spreadsheet could not open it. Choose another name."
            )
        files, notes = download(campaign, given.what, Choices(**chosen))

        to_folder = output and str(output) != "-" and (output.is_dir() or (given.what == "runs" and not suffix))
        if output and (to_folder or given.what == "beir"):
            for name, chunks in files:
                (output / name).parent.mkdir(parents=True, exist_ok=True)
                self.put(chunks, output / name)
        elif given.what == "beir":
            raise InputError("The BEIR layout is several files. Name a folder with --output.")
        else:
            self.put((chunk for _, chunks in files for chunk in chunks), output)
        self.say(*notes)
