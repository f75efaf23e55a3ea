from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand, assignment


class Command(ImportCommand):
    help = "Load topics, records and runs from a file of the CLUBS Compa tool."
    how_many_files = 1

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--run-language", action="append", type=assignment, metavar="RUN=LANGUAGE", help="one run's query language"
        )
        parser.add_argument("--replace", action="store_true", help="replace runs and records that differ")
