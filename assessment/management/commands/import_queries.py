from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand


class Command(ImportCommand):
    help = "Load other wordings of the topics, such as machine translations, as a query set."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--query-set", metavar="NAME", help="default: the first file's name")
        parser.add_argument("--source", metavar="LANGUAGE", help="what they were translated from, if no column says")
        parser.add_argument("--replace", action="store_true", help="change queries although the set has runs")
