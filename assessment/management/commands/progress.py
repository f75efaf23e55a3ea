from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand, add_output_arguments, output_format
from assessment.models import Campaign


class Command(CampaignCommand):
    help = "Show how much is judged, and what holds the rest up."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--by", choices=["language", "assessor", "topic"], default="language")
        add_output_arguments(parser)

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.progress import Progress
        from pooling.formats.output import render

        progress = Progress(campaign)
        self.put([render(getattr(progress, f"by_{given.by}")(), output_format(given), digits=1)], given.output)
        self.say(*progress.summary())
