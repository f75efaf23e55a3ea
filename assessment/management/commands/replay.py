import json
from argparse import ArgumentTypeError, Namespace

from django.core.management.base import CommandParser

from assessment.management.base import CampaignCommand, add_output_arguments, output_format
from assessment.models import Campaign


def share(text: str) -> float:
    value = float(text.rstrip("% ").replace(",", ".")) / (100 if "%" in text else 1)
    if not 0 < value <= 1:
        raise ArgumentTypeError("give a share of the pool, such as 0.35 or 35%")
    return value


class Command(CampaignCommand):
    help = "Show how near budget mode would have come to a finished campaign's ranking."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--budget", type=share, default=0.35, metavar="SHARE", help="of the pool; default 0.35")
        parser.add_argument("--measure", default="P@10")
        parser.add_argument("--by", choices=["run", "condition"], default="run", help="what is ranked; default runs")
        parser.add_argument("--seed", type=int, default=0, metavar="N")
        add_output_arguments(parser)

    def run_on(self, campaign: Campaign, given: Namespace) -> None:
        from assessment.reports.replay import replay
        from pooling.formats.output import render

        curve, judged = replay(campaign, given.budget, given.measure, given.by, given.seed % 2**32)
        rows = json.loads(render(curve, "json"))
        at, pool = next(row for row in rows if row["judged"] == judged), rows[-1]["judged"]
        if (form := output_format(given)) == "json":
            summary = at | {"pool": pool, "measure": given.measure, "seed": given.seed, "curve": rows}
            self.put([json.dumps(summary, indent=1) + "\n"], given.output)
        else:
            self.put([render(curve, form, digits=3)], given.output)
        tau = "undefined, since all tie" if at["kendall_tau"] is None else f"{at['kendall_tau']:.3f}"
        self.say(
            f"With {judged:,} of {pool:,} pairs judged, Kendall's tau with the final ranking is {tau}; "
            f"{at['percent_in_interval']:.0f}% of the intervals hold the final score.",
            "Random order and rank order count the unjudged pairs as 0; 'estimated' fills them in as budget mode does.",
        )
