from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand, add_lexicon_argument
from assessment.models import Campaign
from pooling import languages


class Command(CampaignCommand):
    help = "Translate the records' keywords with lexicons, for searching."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_lexicon_argument(parser)
        parser.add_argument("--into", metavar="LANGUAGES", help="default: the campaign's")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.workflows.lexicons import stack
        from assessment.workflows.translating import map_keywords

        into = languages.resolve_all(given.into) if given.into else ()
        with stack(campaign, given.lexicon) as (lexicons, report):
            report += map_keywords(campaign, lexicons, into)
        self.say(*report)
