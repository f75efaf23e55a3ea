from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import ImportCommand, with_bar
from assessment.models import Campaign
from assessment.workflows.runs import store_runs
from pooling import languages


class Command(ImportCommand):
    help = "Load systems' result lists."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--name", help="the run's name; default: the file's")
        parser.add_argument("--system", metavar="NAME", help="default: the run's name")
        parser.add_argument("--query-set", metavar="NAME", help="the wording of the queries; default: original")
        parser.add_argument("--source", metavar="LANGUAGE", help="what the queries were translated from")
        parser.add_argument("--replace", action="store_true", help="replace a run of the same name")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from pooling.formats.runs import read_runs

        options = self.reading(campaign, given)
        runs = ((str(path), run) for path in with_bar(given.files, "files") for run in read_runs(path, options))
        labels = {name: getattr(given, name) for name in ("name", "system", "query_set")}
        labels["source"] = given.source and languages.resolve(given.source)
        self.say(*store_runs(campaign, runs, self.what(given), options, given.replace, **labels))
