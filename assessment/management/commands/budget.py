from argparse import BooleanOptionalAction, Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand
from assessment.models import Budget, Campaign
from pooling.errors import InputError
from pooling.pools import judgments_in


class Command(CampaignCommand):
    help = "Judge only the pairs that best separate the systems. Without options, show how the budget stands."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        amount = parser.add_mutually_exclusive_group()
        amount.add_argument("--judgments", type=int, metavar="N", help="in all, those made so far included")
        amount.add_argument("--hours", type=float, metavar="H", help="the same, at 50 judgments an hour")
        amount.add_argument("--off", action="store_true", help="judge the whole pool again")
        amount.add_argument("--next-round", action="store_true", help="choose it now, although it is not due")
        parser.add_argument("--until-settled", action=BooleanOptionalAction, help="stop early once every comparison is")
        parser.add_argument("--measure", default="", help="P@k or nDCG@k; default P@10")
        parser.add_argument(
            "--by", choices=["condition", "run"], default="", help="what to tell apart; default conditions"
        )

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.spending import spending
        from assessment.workflows.budgets import drop_budget, set_budget
        from assessment.workflows.choosing import choose_round

        judgments = given.judgments if given.hours is None else judgments_in(given.hours)
        is_new = judgments is not None or given.until_settled is not None or given.measure or given.by
        if is_new and (given.off or given.next_round):
            raise InputError("--off and --next-round take no other option.")
        if given.off:
            drop_budget(campaign)
        elif is_new:
            old = Budget.of(campaign) or Budget(measure="", by="")  # What is not given stays.
            settled = old.until_settled if given.until_settled is None else given.until_settled
            limit = old.judgments if judgments is None else judgments
            set_budget(campaign, limit, settled, given.measure or old.measure, given.by or old.by)
        if is_new or given.next_round:
            self.say(*choose_round(campaign, force=True))
        campaign.refresh_from_db()
        self.say(*spending(campaign) or ["There is no budget: the whole pool is judged."])
