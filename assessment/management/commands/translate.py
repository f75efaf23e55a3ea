from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand, add_lexicon_argument
from assessment.models import Campaign
from pooling import languages
from pooling.translation.interface import ORDER


class Command(CampaignCommand):
    help = "Translate the topics' queries with lexicons, into a query set."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add_lexicon_argument(parser)
        add = parser.add_argument
        add("--name", required=True, metavar="QUERY_SET")
        add("--source", default="", metavar="L", help="only the queries in this language; default: each")
        add("--mode", choices=["single", "multilingual", "pivot"], default="single")
        add("--concepts", type=int, metavar="N", help="translate by categorization, into the N likeliest concepts")
        add(
            "--any-language",
            nargs="?",
            const=",".join(ORDER),
            metavar="ORDER",
            help="take a query's language as unknown; where keys collide the order decides, by default %(const)s",
        )
        add("--replace", action="store_true", help="change queries although the set has runs")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.workflows.lexicons import stack
        from assessment.workflows.query_sets import check_set_name
        from assessment.workflows.translating import translate_queries

        name, source = check_set_name(given.name), given.source and languages.resolve(given.source)
        order = languages.resolve_all(given.any_language) if given.any_language else ()
        with stack(campaign, given.lexicon) as (lexicons, report):
            report += translate_queries(
                campaign, lexicons, name, source, given.mode, given.concepts, order, given.replace
            )
        self.say(*report)
        self.say("Next, read them (translations), or search with them (harvest --query-set).")
