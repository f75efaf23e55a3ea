"""A bibliographic record and its renditions."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

# In the order in which they decide the language of what an assessor reads.
TEXT_FIELDS = ("abstract", "title", "keywords")
MAPPED = "mapped_keywords"


@dataclass
class Record:
    id: str
    language: str
    title: dict[str, str] = field(default_factory=dict)
    abstract: dict[str, str] = field(default_factory=dict)
    keywords: dict[str, list[str]] = field(default_factory=dict)
    machine_translated: dict[str, list[str]] = field(default_factory=dict)
    language_detected: bool = False
    further: dict[str, Any] = field(default_factory=dict)

    def by_people(self, name: str) -> dict[str, Any]:
        """One text field by language, without machine translations."""
        machine = self.machine_translated.get(name, ())
        return {code: text for code, text in getattr(self, name).items() if code not in machine}

    @property
    def shown_language(self) -> str:
        """The language of the text to judge. A German article with only an English abstract is English work."""
        for name in TEXT_FIELDS:
            if texts := self.by_people(name):
                return self.language if self.language in texts else next(iter(texts))
        return self.language

    def original_of(self, name: str) -> str:
        """The language of a field's original text; empty if people wrote none."""
        texts = self.by_people(name)
        return self.shown_language if self.shown_language in texts else next(iter(texts), "")

    @property
    def mapped_keywords(self) -> dict[str, list[str]]:
        """A lexicon's translations. As a further field they travel through files, and no assessor is shown them."""
        given = self.further.get(MAPPED)
        lists = given.items() if isinstance(given, dict) else ()
        return {code: list(map(str, own)) for code, own in lists if isinstance(own, list)}

    def has_machine_translation(self, language: str) -> bool:
        """Of the text that a grade rests on: the abstract, or the title where there is none."""
        return language in self.machine_translated.get("abstract" if self.abstract else "title", ())

    def add_machine_translations(self, name: str, texts: dict[str, Any]) -> None:
        """In the languages that the field lacks."""
        own = getattr(self, name)
        for code in [code for code in texts if code not in own]:
            own[code] = texts[code]
            self.machine_translated.setdefault(name, []).append(code)

    def relabelled(self, language: str) -> "Record":
        """This record after someone found that the text shown is really in `language`."""
        wrong = self.shown_language
        # If the record has text in that language already, that is the text to show, and nothing is overwritten.
        fits = replace(self, language=language).shown_language == language
        texts_by_field = {} if fits else {name: self.by_people(name) for name in TEXT_FIELDS}
        moved = [name for name, own in texts_by_field.items() if wrong in own and language not in own]
        data: dict[str, Any] = self.as_json() | {"language": language, "language_detected": False}
        for name in moved:
            texts = data[name] = dict(data[name])
            texts[language] = texts.pop(wrong)
        data["machine_translated"] = {
            name: kept
            for name, codes in self.machine_translated.items()
            if (kept := [code for code in codes if code != language or name not in moved])
        }
        return self.from_json(data)

    def as_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"id": self.id, "language": self.language}
        data |= {"title": self.title, "abstract": self.abstract, "keywords": self.keywords}
        if self.machine_translated:
            data["machine_translated"] = self.machine_translated
        if self.language_detected:
            data["language_detected"] = True
        return data | self.further

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        """The inverse of `as_json`. Files from elsewhere go through `formats.records`, which checks them."""
        own = {name: value for name, value in data.items() if name in OWN_FIELDS}
        return cls(**own, further={name: value for name, value in data.items() if name not in OWN_FIELDS})


OWN_FIELDS = frozenset({"id", "language", *TEXT_FIELDS, "machine_translated", "language_detected"})
