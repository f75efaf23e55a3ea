from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand
from assessment.management.settings_options import add_settings, settings_given
from assessment.models import Campaign
from assessment.workflows.campaigns import configure
from pooling.errors import InputError


class Command(CampaignCommand):
    help = "Change a campaign's name, guidelines, judgments wanted or fields shown."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_settings(parser)

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        settings = settings_given(given)
        if not settings:
            raise InputError("Name a setting to change; --help lists them.")
        configure(campaign, **settings)
        self.say(f"Changed: {', '.join(name.replace('_', ' ') for name in settings)}.")
