from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand
from assessment.models import Campaign


class Command(ImportCommand):
    help = "Load grades made elsewhere, as qrels or a table."
    has_language = False

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--assessor", metavar="NAME", help="who gave them; default: a column, or the file's name")
        parser.add_argument("--model", action="store_true", help="a model gave them: keep them out of the qrels")
        parser.add_argument("--map", metavar="OLD=NEW,...", help="the file's grades or labels on the campaign's scale")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.workflows.imported_judgments import store_judgments
        from pooling.formats.judgments import read_judgments, read_mapping

        options = self.reading(campaign, given)
        mapping = read_mapping(given.map or "")
        files = (
            (str(path), read_judgments(path, options, campaign.scale, mapping, given.assessor or ""))
            for path in given.files
        )
        self.say(*store_judgments(campaign, files, self.what(given), options, given.model))
