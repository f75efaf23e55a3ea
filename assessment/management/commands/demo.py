from argparse import Namespace

from django.core.management.base import CommandParser

from assessment import links
from assessment.management.base import QuadrelCommand
from assessment.server import listen


class Command(QuadrelCommand):
    help = "Serve a sample campaign, in a home of its own."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes a free one")

    def run(self, given: Namespace) -> None:
        from assessment.management.sample import VISITORS, load_sample

        server = listen("127.0.0.1", given.port)
        password = load_sample()
        self.say(
            "The demo's records are invented, and its runs and existing grades are simulated.",
            "",
            f"Open {links.site()}/ and sign in with one of these names:",
            "  lead      sees progress and agreement, and downloads qrels",
            *(f"  {name:10}judges {name.capitalize()} records" for name in VISITORS),
            f"Password: {password}",
            "",
            "Ctrl+C stops it; your grades are still there next time.",
        )
        server.run()
