from argparse import Namespace

from django.core.management.base import CommandParser

from assessment import links
from assessment.management.base import QuadrelCommand
from assessment.server import listen
from assessment.workflows.people import invite_administrator


class Command(QuadrelCommand):
    help = "Serve the site."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: this machine only")
        parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes a free one")

    def run(self, given: Namespace) -> None:
        server = listen(given.host, given.port)
        if token := invite_administrator():
            self.say(f"Create the administrator with this one-time link: {links.invitation(token)}")
        self.say(f"Quadrel is at {links.site()}/ (Ctrl+C stops it).")
        server.run()
