"""What a user says about a file that the file does not say itself."""

import re
from dataclasses import dataclass

from pooling.errors import InputError, quote
from pooling.formats.values import check_id


@dataclass(frozen=True)
class Options:
    language: str = ""  # For text whose file states none.
    languages: tuple[str, ...] = ()  # The campaign's.
    topic_pattern: str = ""
    columns: tuple[tuple[str, str], ...] = ()  # (field, header)
    sheet: str = ""

    def __post_init__(self) -> None:
        try:
            groups = re.compile(self.topic_pattern).groups
        except re.error as error:
            raise InputError(
                f"--topic-pattern {quote(self.topic_pattern)} is no regular expression: {error}."
            ) from None
        if self.topic_pattern and not groups:
            raise InputError(r"--topic-pattern needs a group in parentheses, for example '(\d+)$'.")

    @property
    def default_language(self) -> str:
        return self.language or (self.languages[0] if len(self.languages) == 1 else "")

    def required_language(self, what: str) -> str:
        if not self.default_language:
            raise InputError(f"The file does not say which language {what} in. Give it with --language.")
        return self.default_language

    def topic_id(self, text: str) -> str:
        if self.topic_pattern:
            match = re.search(self.topic_pattern, text)
            if not match or not match[1]:
                raise InputError(f"The topic id {quote(text)} does not match --topic-pattern.")
            text = match[1]
        return check_id(text, "topic")


DEFAULTS = Options()
