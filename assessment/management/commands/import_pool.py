from argparse import Namespace

from assessment.management.base import ImportCommand
from assessment.models import Campaign
from assessment.workflows.pools import store_pool


class Command(ImportCommand):
    help = "Load a ready-made pool of topics and records."
    has_language = False

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.progress import Progress
        from pooling.formats.runs import read_pool

        options = self.reading(campaign, given)
        files = ((str(path), read_pool(path, options).to_numpy().tolist()) for path in given.files)
        self.say(*store_pool(campaign, files, self.what(given), options), *Progress(campaign).summary())
