from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand
from assessment.models import Campaign
from assessment.workflows.releases import close_campaign, open_campaign
from pooling.scales import RULES


class Command(CampaignCommand):
    help = "Stop judging, and freeze the qrels as a numbered release."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--rule", choices=RULES, default="", help="also for later exports")
        parser.add_argument("--undo", action="store_true", help="open the campaign; its releases stay")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        if given.undo:
            open_campaign(campaign)
            self.say("The campaign is open.")
            return
        release = close_campaign(campaign, given.rule)
        self.say(f"Release {release.number}, SHA-256 {release.checksum}", *release.rules)
