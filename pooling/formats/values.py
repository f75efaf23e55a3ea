"""Single values as files hold them: text, ids and numbers."""

import math
import re
import unicodedata

from pooling.errors import InputError, quote

TEXT_LIMIT = 1_000_000
ID_LIMIT = 500
NAME_LIMIT = 200

# Terminal colours and control characters are never content; PostgreSQL refuses NUL and lone surrogates.
_NOT_TEXT = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\ufeff\ud800-\udfff]")
_NOT_IN_ID = re.compile(r"[\s\x00-\x1f\x7f\ufeff\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([.,'\s]\d{3})+")


def clean_text(text: str) -> str:
    if len(text) > TEXT_LIMIT:
        raise InputError(f"The text {quote(text)} is longer than the limit of {TEXT_LIMIT:,} characters. Shorten it.")
    if not text.isprintable():
        text = re.sub(r"\r\n?|[\v\f]", "\n", _NOT_TEXT.sub("", text))
    return unicodedata.normalize("NFC", text).strip()


def clean_line(text: str) -> str:
    return " ".join(clean_text(text).split())


def check_id(text: str, kind: str) -> str:
    """The id exactly as written. It has to fit in one column of a qrels line."""
    if not text:
        raise InputError(f"The {kind} id is missing. Fill it in, or remove the row.")
    if len(text) > ID_LIMIT:
        raise InputError(
            f"The {kind} id {quote(text)} is longer than the limit of {ID_LIMIT} characters. Check the columns."
        )
    if _NOT_IN_ID.search(text):
        raise InputError(
            f"The {kind} id {quote(text)} holds a space or a control character, which qrels cannot carry. "
            "Replace it, for example by _."
        )
    if kind == "topic" and text.startswith("#"):
        raise InputError(f"The topic id {quote(text)} would be a comment in qrels. Leave out the #.")
    return text


def all_ids(texts: list[str]) -> bool:
    """A quick yes for a whole column of record ids. After a no, `check_id` finds the culprit."""
    joined = "".join(texts)
    return joined.isprintable() and " " not in joined and max(map(len, texts)) <= ID_LIMIT


def number(text: str) -> float:
    """A finite number, with a decimal point or a decimal comma."""
    text = text.replace("\u2212", "-")
    if len(text) < 400 and _NUMBER.fullmatch(text) and math.isfinite(value := float(text.replace(",", "."))):
        return value
    raise InputError(
        f"{quote(text)} is not a number. Write it as in 12.5." if text else "The number is missing. Fill it in."
    )


def whole_number(text: str) -> int:
    """A rank or a count. These have no fractions, so `1,234` and `1.234` can only be thousands."""
    value = number(re.sub(r"\D", "", text) if _THOUSANDS.fullmatch(text) else text)
    if not value.is_integer() or not 0 <= value < 2**53:
        raise InputError(f"{quote(text)} is not a whole number of 0 or more.")
    return int(value)


def yes(text: str) -> bool:
    if text.lower() in ("true", "yes", "1", "wahr", "vrai", "verdadero"):
        return True
    if text.lower() in ("false", "no", "0", "", "falsch", "faux", "falso"):
        return False
    raise InputError(f"{quote(text)} is neither true nor false.")


def check_name(text: str, kind: str) -> str:
    """The name of a person, a run or a system, on one line."""
    name = clean_line(text)
    if not 0 < len(name) <= NAME_LIMIT:
        raise InputError(f"The {kind}'s name {quote(name)} must have 1 to {NAME_LIMIT} characters.")
    return name
