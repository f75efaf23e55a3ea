from argparse import Namespace

from django.core.management.base import CommandParser

from assessment import links
from assessment.management.base import CampaignCommand
from assessment.models import Campaign
from assessment.workflows.people import VALID_FOR, invite_lead


class Command(CampaignCommand):
    help = "Print the invitation link for a lead of the campaign."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        token = invite_lead(campaign, given.name)
        self.say(f"Send the lead this link; it works once, within {VALID_FOR.days} days:")
        self.stdout.write(links.invitation(token))
