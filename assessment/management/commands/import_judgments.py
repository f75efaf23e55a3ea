from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand


class Command(ImportCommand):
    help = "Load grades made elsewhere, as qrels or a table."
    has_language = False

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--assessor", metavar="NAME", help="who gave them; default: a column, or the file's name")
        parser.add_argument("--model", action="store_true", help="a model gave them: keep them out of the qrels")
        parser.add_argument("--map", metavar="OLD=NEW,...", help="the file's grades or labels on the campaign's scale")
