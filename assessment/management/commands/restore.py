from argparse import Namespace
from pathlib import Path

from django.conf import settings
from django.core.management.base import CommandParser

from assessment.management.base import QuadrelCommand
from assessment.workflows.backups import restore


class Command(QuadrelCommand):
    help = "Load a backup into an empty installation, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def run(self, given: Namespace) -> None:
        self.say(restore(given.file, settings.QUADREL_HOME), "Everyone signs in again, with their own password.")
