from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand
from assessment.models import Campaign
from assessment.workflows.pools import build_pool


class Command(CampaignCommand):
    help = "Pool the top of all runs, one pair per topic and record."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--depth", type=int, metavar="N", help="becomes the campaign's depth")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.progress import Progress

        self.say(*build_pool(campaign, given.depth), *Progress(campaign).summary())
