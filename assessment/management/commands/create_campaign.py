from argparse import Namespace

from django.core.management.base import CommandParser

from assessment.management.base import QuadrelCommand
from assessment.management.settings_options import add_settings, settings_given
from assessment.workflows.campaigns import create_campaign
from pooling import languages
from pooling.formats.values import clean_text, whole_number
from pooling.scales import make_scale


class Command(QuadrelCommand):
    help = "Start a campaign."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="a short name for commands and addresses")
        parser.add_argument("--languages", required=True, help="the query languages, as in en,de,fr,es")
        parser.add_argument("--depth", type=int, help="hits to pool from each list; default 10")
        parser.add_argument("--grades", default="0,1,2", help="the scale; default 0,1,2")
        parser.add_argument("--labels", default="", help="one per grade, in the same order, parted by commas")
        add_settings(parser)

    def run(self, given: Namespace) -> None:
        grades = [whole_number(grade.strip()) for grade in given.grades.split(",")]
        scale = make_scale(grades, [clean_text(label) for label in given.labels.split(",") if given.labels])
        campaign = create_campaign(given.slug, languages.resolve_all(given.languages), scale, **settings_given(given))
        self.say(
            f"Created {campaign.slug}, in {', '.join(map(languages.name, campaign.languages))}.",
            f"Grades: {'; '.join(f'{level.grade} {level.label}' for level in scale)}.",
            f"Next: quadrel import_topics {campaign.slug} FILE",
        )
