from argparse import Namespace

from django.core.management.base import CommandParser

from assessment import links
from assessment.management.base import CampaignCommand
from assessment.models import Campaign
from assessment.workflows.people import VALID_FOR, add_assessor, invite_assessor
from pooling import languages


class Command(CampaignCommand):
    help = "Print an assessor's invitation link. For a known name, it sets a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("name")
        parser.add_argument("--languages", required=True, help="the native one, then others they read: de,en")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        assessor = add_assessor(campaign, given.name, languages.resolve_all(given.languages))
        reads = ", ".join(map(languages.name, assessor.languages))
        self.say(f"{assessor.name} reads {reads}. Send them this link; it works once, within {VALID_FOR.days} days:")
        self.stdout.write(links.invitation(invite_assessor(assessor)))
