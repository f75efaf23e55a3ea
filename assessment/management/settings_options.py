"""The options that set a campaign's settings, at creation and later."""

import argparse
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from pooling.formats.files import open_input
from pooling.formats.values import check_name, clean_text


def add_settings(parser: CommandParser) -> None:
    parser.add_argument("--name", help="the title that people see")
    parser.add_argument("--guidelines", type=Path, metavar="FILE", help="plain text for assessors")
    parser.add_argument("--judgments-per-pair", type=int, metavar="N", help="at first 1")
    parser.add_argument(
        "--double-share", type=float, metavar="SHARE", help="judged twice where two read the language; at first 0.1"
    )
    parser.add_argument("--show-fields", metavar="NAMES", help="further fields of records to show, as in doi,domain")


def settings_given(given: argparse.Namespace) -> dict[str, Any]:
    settings = {name: getattr(given, name, None) for name in ("depth", "judgments_per_pair", "double_share")}
    if given.name is not None:
        settings["name"] = check_name(given.name, "campaign")
    if given.guidelines:
        with open_input(given.guidelines) as file:
            settings["guidelines"] = clean_text(file.text)
    if given.show_fields is not None:
        settings["shown_fields"] = [name for part in given.show_fields.split(",") if (name := clean_text(part))]
    return {name: value for name, value in settings.items() if value is not None}
