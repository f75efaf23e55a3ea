"""What Quadrel's commands share."""

import argparse
import gzip
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError
from django.db.migrations.exceptions import MigrationSchemaMissing

from assessment.models import Campaign
from assessment.workflows.campaigns import find_campaign
from assessment.workflows.database import ensure_database
from pooling.errors import InputError

T = TypeVar("T")

FORMATS = ("table", "csv", "json", "xlsx", "latex")


class QuadrelCommand(BaseCommand):
    requires_system_checks: list[str] = []  # They would load every view, and pandas with them.
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip

    def handle(self, *args: Any, **options: Any) -> None:
        try:
            ensure_database()
            self.run(argparse.Namespace(**options))
        except InputError as error:
            raise CommandError(error) from None
        except (OperationalError, sqlite3.OperationalError, MigrationSchemaMissing) as error:
            raise CommandError(f"The database cannot be used: {error}") from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise CommandError(
                ": ".join(filter(None, [str(error.filename or ""), error.strerror or str(error)]))
            ) from None

    def run_from_argv(self, argv: list[str]) -> None:
        # Django would put "CommandError:" before each message.
        try:
            super().run_from_argv(argv if "--traceback" in argv else [*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            sys.exit(f"Error: {error}")

    def run(self, given: argparse.Namespace) -> None:
        raise NotImplementedError

    def say(self, *lines: str) -> None:
        for line in lines:
            self.stderr.write(line, style_func=str)

    def put(self, chunks: Iterable[str | bytes], path: Path | None = None) -> None:
        """Data goes to `path`, or else to standard output."""
        if path and str(path) != "-":
            with gzip.open(path, "wb") if path.suffix.lower() == ".gz" else path.open("wb") as file:
                file.writelines(chunk if isinstance(chunk, bytes) else chunk.encode() for chunk in chunks)
            return
        for chunk in chunks:
            if isinstance(chunk, bytes) and chunk.startswith(b"PK\x03\x04"):
                raise InputError("A workbook needs a file. Name one with --output.")
            self.stdout.write(chunk.decode() if isinstance(chunk, bytes) else chunk, ending="")


class CampaignCommand(QuadrelCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the campaign")

    def run(self, given: argparse.Namespace) -> None:
        self.run_on(find_campaign(given.slug), given)

    def run_on(self, campaign: Campaign, given: argparse.Namespace) -> None:
        raise NotImplementedError


class ImportCommand(CampaignCommand):
    has_language = has_topics = True
    how_many_files: int | str = "+"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("files", nargs=self.how_many_files, type=Path, metavar="FILE")
        if self.has_language:
            parser.add_argument("--language", help="the language, where the file states none")
        if self.has_topics:
            parser.add_argument("--topic-pattern", metavar="REGEX", help="its first group is the topic id")
        parser.add_argument(
            "--column",
            action="append",
            type=assignment,
            metavar="FIELD=HEADER",
            help="which column or key holds a field",
        )
        parser.add_argument("--preview", action="store_true", help="say what would change, and store nothing")
        parser.add_argument("--sheet", help="which sheet of a workbook to read")

    def run_on(self, campaign: Campaign, given: argparse.Namespace) -> None:
        from assessment.workflows.imports import FileImport

        said = {field.name: value for field in fields(FileImport) if (value := getattr(given, field.name, None))}
        files = FileImport(campaign, watch=with_bar, **said)
        self.say(*files.run(self.__module__.rpartition("import_")[2]))


def assignment(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not name.strip() or not value.strip():
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name.strip(), value.strip()


def add_output_arguments(parser: CommandParser) -> None:
    parser.add_argument("--format", choices=FORMATS, help="default: by --output, else table")
    parser.add_argument("--output", type=Path, metavar="PATH", help="a file, in place of standard output")


def add_lexicon_argument(parser: CommandParser) -> None:
    options: dict[str, Any] = {"nargs": "+", "action": "extend", "required": True, "metavar": "FILE"}
    parser.add_argument("--lexicon", **options, help="files, or the names of stored ones; the first has priority")


def output_format(given: argparse.Namespace) -> str:
    suffix = given.output.suffix.lower().lstrip(".").replace("tex", "latex") if given.output else ""
    return str(given.format or (suffix if suffix in FORMATS else "table"))


def with_bar(items: Iterable[T], total: int | None = None) -> Iterator[T]:
    """A progress bar on a terminal, once the work has taken a second."""
    from tqdm import tqdm

    yield from tqdm(items, total=total, delay=1, leave=False, disable=None)
