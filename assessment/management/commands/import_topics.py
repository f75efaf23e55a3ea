from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand


class Command(ImportCommand):
    help = "Load topics. Files of one language each merge by id."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--changes-meaning", action="store_true", help="replaced text makes earlier grades stale")
