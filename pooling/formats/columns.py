"""Which header, JSON key or XML tag means which field."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pooling import languages
from pooling.errors import InputError, quote, some
from pooling.formats.options import Options

TOPIC = "topic topicid queryid qid topicnumber topicno querynumber queryno querynum topicnum"
RECORD = "record recordid docno docid documentid corpusid articleid paperid doc document pid did passageid pmid"
LANGUAGE = "language lang languagecode sprache langue idioma locale"
PAIR = {"topic": f"{TOPIC} query", "record": f"{RECORD} id"}


class Field(NamedTuple):
    name: str
    language: str = ""


def plain(header: str) -> str:
    """A header without the case, spacing and punctuation that people vary."""
    return "".join(filter(str.isalnum, header.casefold()))


@dataclass(frozen=True, eq=False)
class Layout:
    """The fields of one kind of table. Each has its spellings, the most telling first."""

    spellings: dict[str, str]
    required: Sequence[Sequence[str]]  # At least one field of each group.
    by_language: Sequence[str] = ()  # Fields that may come as `title_de` or `Query (German)`.
    bare_language: str = ""  # The field that a header such as `German` stands for.

    def match(self, headers: Sequence[str], options: Options) -> dict[int, Field]:
        """Fields by the position of their header. What the user mapped goes first."""
        names = [plain(header) for header in headers]
        mapped = [(self._mapped(field), plain(header)) for field, header in options.columns]
        found = {i: field for field, header in mapped for i, name in enumerate(names) if name == header}
        settled = {field for field, _ in mapped}
        for field_name, spellings in self.spellings.items():
            if Field(field_name) not in settled:
                for spelling in spellings.split():
                    if free := [i for i, name in enumerate(names) if name == spelling and i not in found]:
                        found |= dict.fromkeys(free, Field(field_name))
                        break
        for i, header in enumerate(headers):
            field = None if i in found else self._with_language(header, options.languages)
            if field and field not in settled:
                found[i] = field
        return found

    def missing(self, fields: dict[int, Field]) -> list[str]:
        present = {field.name for field in fields.values()}
        return [group[0] for group in self.required if not present.intersection(group)]

    def check(self, headers: Sequence[str], fields: dict[int, Field], options: Options) -> None:
        have = f"The columns are {some(filter(None, headers), 12)}"
        for _, header in options.columns:
            if plain(header) not in map(plain, headers):
                raise InputError(f"--column names {quote(header)}, but there is no such column. {have}.")
        if missing := self.missing(fields):
            raise InputError(
                f"No column holds the {missing[0]}. {have}. Name the right one with --column {missing[0]}=HEADER."
            )
        mapped = {self._mapped(field) for field, _ in options.columns}
        unused = [header for i, header in enumerate(headers) if header and i not in fields]
        by_id = any(field.name == "record" and plain(headers[i]) == "id" for i, field in fields.items())
        if by_id and unused and Field("record") not in mapped:
            raise InputError(
                f"The column 'id' may number the rows, and one of {some(unused)} hold the record. "
                "Say which does with --column record=HEADER."
            )
        seen: dict[Field, int] = {}
        for i, field in fields.items():
            if seen.setdefault(field, i) != i and field not in mapped:
                name = "_".join(filter(None, field))
                raise InputError(
                    f"Both {quote(headers[seen[field]])} and {quote(headers[i])} could hold the {field.name}. "
                    f"Rename one, or choose with --column {name}=HEADER."
                )

    def canonical(self, name: str) -> str:
        """The field that a user names, as in `title_de`."""
        return "_".join(filter(None, self._mapped(name)))

    def _mapped(self, name: str) -> Field:
        for field_name, spellings in self.spellings.items():
            if plain(name) == plain(field_name) or plain(name) in spellings.split():
                return Field(field_name)
        stem, _, language = name.rpartition("_")
        if stem in self.by_language:
            return Field(stem, languages.resolve(language))
        known = [*self.spellings, *(f"{field}_LANGUAGE" for field in self.by_language)]
        raise InputError(f"There is no field {quote(name)} to map. The fields are {', '.join(known)}.")

    def _with_language(self, header: str, expected: Sequence[str]) -> Field | None:
        if not self.by_language or len(header) > 60:
            return None
        words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold())
        for cut in range(1, len(words)):
            for stem, rest in ((words[:cut], words[cut:]), (words[cut:], words[:cut])):
                for name in self.by_language:
                    if "".join(stem) in self.spellings[name].split() and (code := _language(rest, expected)):
                        return Field(name, code)
        # Alone, or with a region: `fr-FR`. Not `de_notes`, which would pass as a well-formed tag too.
        alone = len(words) == 1 or (len(words) == 2 and len(words[1]) == 2 and words[1] not in _NOT_A_LANGUAGE)
        code = _language(words, expected) if self.bare_language and alone else None
        return Field(self.bare_language, code) if code else None


# Codes of languages that are far more often something else: `query_id`, `title_alt`, `text_no`.
_NOT_A_LANGUAGE = frozenset({"id", "no", "nr", "mt", "to", "cat", "ind", "run", "sum", "div", "ref", "per"})


def _language(words: list[str], expected: Sequence[str]) -> str | None:
    words = words[1:] if words[0] == "in" and len(words) > 1 else words
    code = languages.find("-".join(words)) or languages.find(" ".join(words))
    if code in expected:
        return code
    # Nearly any three letters are the code of some small language: `abstract_raw`, `title_new`.
    return code if code and len(code) == 2 and not _NOT_A_LANGUAGE.intersection(words) else None
