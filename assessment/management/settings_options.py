"""The options that set a campaign's settings, at creation and later."""

import argparse
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from assessment.workflows.campaigns import ROUND_SETTINGS
from pooling import languages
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
    parser.add_argument("--practice", type=int, dest="practice_size", metavar="N", help="pairs to practise on")
    parser.add_argument("--common", type=int, dest="common_size", metavar="N", help="pairs that everyone judges first")
    parser.add_argument(
        "--repeat", type=int, dest="repeat_size", metavar="N", help="pairs that each assessor sees twice"
    )
    parser.add_argument("--shared-language", help="of the common set and of machine translations; at first en")
    parser.add_argument(
        "--common-translated", action=argparse.BooleanOptionalAction, help="the common set is machine translations"
    )


def settings_given(given: argparse.Namespace) -> dict[str, Any]:
    settings = {
        name: getattr(given, name, None) for name in ("depth", "judgments_per_pair", "double_share", *ROUND_SETTINGS)
    }
    settings["shared_language"] = given.shared_language and languages.resolve(given.shared_language)
    if given.name is not None:
        settings["name"] = check_name(given.name, "campaign")
    if given.guidelines:
        with open_input(given.guidelines) as file:
            settings["guidelines"] = clean_text(file.text)
    if given.show_fields is not None:
        settings["shown_fields"] = [name for part in given.show_fields.split(",") if (name := clean_text(part))]
    return {name: value for name, value in settings.items() if value is not None}
