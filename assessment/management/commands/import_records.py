from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand


class Command(ImportCommand):
    help = "Load the records that assessors read."
    has_topics = False

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--pooled-only", action="store_true", help="keep only records that a pair refers to")
        parser.add_argument("--replace", action="store_true", help="take new content for ids that are stored")
