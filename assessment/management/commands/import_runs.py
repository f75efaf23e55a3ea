from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand


class Command(ImportCommand):
    help = "Load systems' result lists."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", help="the run's name; default: the file's")
        parser.add_argument("--system", metavar="NAME", help="default: the run's name")
        parser.add_argument("--query-set", metavar="NAME", help="the wording of the queries; default: original")
        parser.add_argument("--source", metavar="LANGUAGE", help="what the queries were translated from")
        parser.add_argument("--replace", action="store_true", help="replace a run of the same name")
