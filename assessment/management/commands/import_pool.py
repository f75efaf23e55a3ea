from argparse import Namespace

from assessment.management.base import ImportCommand
from assessment.models import Campaign


class Command(ImportCommand):
    help = "Load a ready-made pool of topics and records."
    has_language = False

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.progress import Progress

        super().run_on(campaign, given)
        self.say(*Progress(campaign).summary())
