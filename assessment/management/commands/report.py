from argparse import Namespace
from pathlib import Path

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand
from assessment.management.reporting import add_choices, choices_given
from assessment.models import Campaign
from assessment.reports.results.choices import WHOLE
from pooling.errors import InputError


class Command(CampaignCommand):
    help = "Write all results to one zip file: HTML, CSV, xlsx, LaTeX, PDF figures, qrels and methods."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_choices(parser, WHOLE)
        parser.add_argument("--output", type=Path, metavar="PATH", help="default: SLUG-report.zip")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.results.bundle import bundle
        from assessment.reports.results.study import Study

        path = given.output or Path(f"{campaign.slug}-report.zip")
        if path.suffix.lower() != ".zip":
            raise InputError(
                "The report is a zip file, with report.html inside. Give --output a name that ends in .zip."
            )
        study = Study(campaign, choices_given(given, WHOLE))
        self.put([bundle(study)], path)
        self.say(f"Wrote {path}. Unpack it, and open report.html.", *study.provisional)
