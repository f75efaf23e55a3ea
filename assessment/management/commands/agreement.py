from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand, add_output_arguments
from assessment.models import Campaign


class Command(CampaignCommand):
    help = "Show how far the assessors agree: kappa, pi and alpha."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--by", choices=["language", "topic"], default="")
        parser.add_argument(
            "--threshold", type=int, metavar="GRADE", help="the lowest relevant grade of the binary view"
        )
        add_output_arguments(parser)

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports import agreement, progress
        from pooling.formats.output import render
        from pooling.statistics.agreement import band

        table = agreement.table(campaign, given.by, given.threshold)
        if given.format == "table":
            table["reading"] = table["value"].map(band).where(table["statistic"] != "percent", "")
        self.put([render(table, given.format)], given.output)
        if table.empty:
            self.say("No pair has grades from two assessors yet, so there is nothing to compare.")
        elif table["value"].isna().any():
            self.say("A value is undefined where both gave one and the same grade throughout: chance explains it all.")
        self.say(*progress.provisional(campaign))
