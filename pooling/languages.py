"""One code per language, however a file or a person spells it."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import Any

import langcodes

from pooling.errors import InputError, quote

UNKNOWN = "und"

# Spellings met in real files that no standard lists.
_ALIASES = {"esp": "es", "espanol": "es", "castellano": "es", "jp": "ja", "cz": "cs"}
_ALIASES |= {"ngerman": "de", "british": "en", "american": "en"}  # LaTeX's.
_RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm", "Rohg"}


@lru_cache(maxsize=4096)
def find(spelling: str) -> str | None:
    """The shortest code for `de`, `ger`, `deu`, `German`, `Deutsch` or `de-DE`; None for anything else."""
    text = re.sub(r"\(.*\)$", "", unicodedata.normalize("NFKC", spelling.strip()[:80])).strip(" .").lower()
    if text in _ALIASES:
        return _ALIASES[text]
    if text in ("na", "nan"):  # Missing values, far more often than Nauru and Min Nan.
        return None
    if re.fullmatch(r"[a-z]{2,3}([-_][a-z0-9]{2,8})*", text) and langcodes.tag_is_valid(text):
        return langcodes.Language.get(text).prefer_macrolanguage().language
    if not re.fullmatch(r"[^\d\x00-\x1f,;/|\ud800-\udfff]+", text):
        return None
    try:
        language = langcodes.find(text)
    except LookupError:
        return None
    # The library settles for a prefix, so "German English" would pass as German.
    if " " in text and text not in (language.display_name().lower(), language.autonym().lower()):
        return None
    return language.prefer_macrolanguage().language


def resolve(spelling: str) -> str:
    if code := find(spelling):
        return code
    raise InputError(f"{quote(spelling)} is not a known language. Use a code such as de or a name such as German.")


def resolve_all(spellings: str | Iterable[str]) -> list[str]:
    """Codes in the order given, each once."""
    parts = re.split("[,;]", spellings) if isinstance(spellings, str) else spellings
    codes = list(dict.fromkeys(resolve(part) for part in parts if part.strip()))
    if not codes:
        raise InputError("Name at least one language, for example de,en.")
    return codes


def first_of(wishes: Iterable[str], available: Collection[str]) -> str:
    """The first wish that is available, else English, else any."""
    return next((code for code in [*wishes, "en"] if code in available), min(available))


@lru_cache(maxsize=4096)
def name(code: str, in_language: str = "en") -> str:
    return langcodes.Language.get(code or UNKNOWN).display_name(in_language)


@lru_cache(maxsize=4096)
def direction(code: str) -> str:
    if code in ("", UNKNOWN):
        return "auto"
    return "rtl" if langcodes.Language.get(code).maximize().script in _RIGHT_TO_LEFT else "ltr"


def detect(text: str, expected: Collection[str] = ()) -> str:
    """The text's language. English or an `expected` one wins a close call, since titles are short."""
    if not any(character.isalpha() for character in text):
        return UNKNOWN
    ranking: list[tuple[str, float]] = _identifier().rank(text[:2000])
    best, best_odds = ranking[0]
    close = (code for code, odds in ranking if (code in expected or code == "en") and odds * 10 >= best_odds)
    return find(next(close, best)) or UNKNOWN


@cache
def _identifier() -> Any:
    # The model takes a third of a second and 100 MB, so only those who detect pay for it.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
