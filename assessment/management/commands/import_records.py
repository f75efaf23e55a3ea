from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand, with_bar
from assessment.models import Campaign
from assessment.workflows.records import store_records
from pooling.formats.records import read_records


class Command(ImportCommand):
    help = "Load the records that assessors read."
    has_topics = False

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--pooled-only", action="store_true", help="keep only records that a pair refers to")
        parser.add_argument("--replace", action="store_true", help="take new content for ids that are stored")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        options = self.reading(campaign, given)
        placed = (
            (f"{path}, line {line}" if line else str(path), record)
            for path in given.files
            for line, record in read_records(path, options)
        )
        self.say(
            *store_records(campaign, with_bar(placed, "records"), self.what(given), given.pooled_only, given.replace)
        )
