from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand, assignment
from assessment.models import Campaign
from pooling import languages


class Command(ImportCommand):
    help = "Load topics, records and runs from a file of the CLUBS Compa tool."
    how_many_files = 1

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--run-language", action="append", type=assignment, metavar="RUN=LANGUAGE", help="one run's query language"
        )
        parser.add_argument("--replace", action="store_true", help="replace runs and records that differ")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.workflows.compa import store_compa
        from pooling.formats.compa import read_compa

        (path,) = given.files
        codes = {run: languages.resolve(language) for run, language in given.run_language or ()}
        content = read_compa(path, self.reading(campaign, given), codes)
        self.say(*store_compa(campaign, str(path), content, self.what(given), given.replace))
