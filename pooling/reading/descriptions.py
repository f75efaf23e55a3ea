"""Telling apart what a description says about each level of relevance."""

import re
from typing import NamedTuple

# In English, German, French and Spanish. Elsewhere a description stays in one piece.
_PHRASES = {
    "high": r"(?:highly|very) relevant|(?:hoch|sehr|höchst) ?relevant"
    r"|(?:très|hautement) pertinent|(?:muy|altamente) relevante",
    "partial": r"(?:partially|partly|somewhat|marginally) relevant|(?:teilweise|teil|bedingt) ?relevant"
    r"|partiellement pertinent|parcialmente relevante",
    "not": r"(?:not |non-?|ir)relevant|nicht relevant|(?:pas|non) pertinent|no (?:son |es )?relevante",
}
_LEVEL = re.compile(
    "|".join(rf"(?P<{level}>\b(?:{phrases})\w*)" for level, phrases in _PHRASES.items()).replace(" ", r"\s"),
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\Wa-z\d])")


class Part(NamedTuple):
    level: str  # high, partial, not, or empty
    before: str
    phrase: str  # The words that name the level.
    after: str


def parts(description: str) -> list[Part]:
    """Each sentence that names a level starts a part, as does each line. Together they hold all the text."""
    found: list[Part] = []
    for line in filter(str.strip, description.split("\n")):
        for position, sentence in enumerate(_sentences(line.strip())):
            if match := _LEVEL.search(sentence):
                found.append(Part(str(match.lastgroup), sentence[: match.start()], match[0], sentence[match.end() :]))
            elif position:
                found[-1] = found[-1]._replace(after=f"{found[-1].after} {sentence}")
            else:
                found.append(Part("", "", "", sentence))
    return found


def _sentences(line: str) -> list[str]:
    sentences: list[str] = []
    for piece in _SENTENCE_END.split(line):
        # "Papers by J. Smith are highly relevant" is one sentence; "Highly relevant is vitamin D." has ended.
        if sentences and re.search(r"\b\w\.$", sentences[-1][-3:]) and not _LEVEL.search(sentences[-1]):
            sentences[-1] += f" {piece}"
        else:
            sentences.append(piece)
    return sentences
