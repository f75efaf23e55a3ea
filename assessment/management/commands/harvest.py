import os
from argparse import BooleanOptionalAction, Namespace
from pathlib import Path

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand, assignment, with_bar
from assessment.models import Campaign
from pooling.runs import ORIGINAL_QUERIES


class Command(CampaignCommand):
    help = "Send all queries to Solr or the embedded index, and store the runs."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        add = parser.add_argument
        add("--system", required=True, metavar="NAME", help="a known name keeps the settings that are not given")
        add("--url", default="", help="a Solr core or collection; without it, the embedded index")
        add(
            "--param",
            action="append",
            type=assignment,
            dest="parameters",
            metavar="[LANG:]KEY=VALUE",
            help="as in qf=title_{lang}",
        )
        add("--query-set", default=ORIGINAL_QUERIES, metavar="NAME")
        add("--rows", type=int, metavar="N", help="ids to keep per search; default 100, or the depth if that is more")
        add("--all-ids", action="store_true", help="also keep the whole set of hits, which is never pooled")
        add("--original", action="store_true", default=None, dest="is_original", help="fetch records from this system")
        add(
            "--translations",
            action=BooleanOptionalAction,
            dest="has_translations",
            help="fetch machine translations from it",
        )
        add("--mapping", type=Path, metavar="FILE", help="JSON that names Solr's fields")
        add("--handler", help="default select")
        add("--user", help="for basic authentication; the password comes from QUADREL_SOLR_PASSWORD")
        add("--raw", action=BooleanOptionalAction, help="the queries are in Solr's own syntax")
        add("--timeout", type=float, metavar="SECONDS", help="per request; default 30")
        add("--workers", type=int, default=8, metavar="N", help="searches at a time; default 8")
        add("--replace", action="store_true", help="take changed lists although the run is pooled")

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.workflows.harvesting import harvest
        from assessment.workflows.systems import describe_system
        from pooling.formats.mappings import read_mapping

        names = ("parameters", "is_original", "has_translations", "handler", "user", "raw", "timeout")
        settings = {name: value for name in names if (value := getattr(given, name)) is not None}
        if given.mapping:
            settings["mapping"] = read_mapping(given.mapping)
        password = os.environ.get("QUADREL_SOLR_PASSWORD", "")
        system = describe_system(campaign, given.system, given.url, password, **settings)
        options = {name: getattr(given, name) for name in ("query_set", "rows", "all_ids", "replace", "workers")}
        report = harvest(system, watch=with_bar, **options)
        self.say(*report, "Next, build the pool (build_pool).")
