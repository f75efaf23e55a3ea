import os
from argparse import Namespace
from pathlib import Path

from django.core.management.base import CommandParser
from django.utils import timezone

from assessment.management.base import QuadrelCommand
from assessment.models import Campaign
from assessment.workflows.backups import write_backup
from pooling.errors import InputError, count


class Command(QuadrelCommand):
    help = "Write all campaigns and accounts to one file, while people go on judging."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", nargs="?", help="a new file, or a folder; default: this folder")
        parser.add_argument("--output", metavar="PATH", help="the same")

    def run(self, given: Namespace) -> None:
        path = Path(typed := given.path or given.output or ".")
        if path.is_dir() or typed.endswith(("/", os.sep)):
            path /= f"quadrel-{timezone.now():%Y%m%d-%H%M%S}.zip"
        if path.exists():
            raise InputError("The file exists, and a backup overwrites nothing. Choose another name.", str(path))
        # A timer that runs as another user would otherwise report success, night after night, on an empty home.
        if not (campaigns := Campaign.objects.count()):
            raise InputError("There is no campaign to back up. Check QUADREL_HOME and DATABASE_URL.")
        write_backup(path)
        self.say(f"Backed up {count(campaigns, 'campaign')}, in {path.stat().st_size / 1e6:,.1f} MB:")
        self.stdout.write(str(path))
