"""A query as a person types it: AND, OR, NOT and quoted phrases have a meaning, and all else is text."""

import re
from typing import NamedTuple

OPERATORS = ("AND", "OR", "NOT")
_PHRASE = r'"[^"]*"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|»[^«»]*«'
_TOKEN = re.compile(rf'{_PHRASE}|[()]|\s+|[^\s()"“„«»]+|.')
_DEPTH_LIMIT = 20


class Text(NamedTuple):
    words: str
    is_phrase: bool = False


# A clause is text, an operator, or the clauses between two parentheses.
Clauses = list["Text | str | Clauses"]


def parse(query: str) -> Clauses:
    tokens = _TOKEN.findall(query)
    grouping = _grouping(tokens)
    levels: list[Clauses] = [[]]
    word = ""
    for position, token in enumerate([*tokens, " "]):
        is_phrase = bool(re.fullmatch(_PHRASE, token))
        if not (token.isspace() or is_phrase or position in grouping):
            word += token
            continue
        if word:
            levels[-1].append(word if word in OPERATORS else Text(word))
            word = ""
        if is_phrase and token[1:-1].strip():
            levels[-1].append(Text(" ".join(token[1:-1].split()), is_phrase=True))
        elif token == "(":
            levels.append([])
        elif token == ")" and (group := _without_strays(levels.pop())):
            levels[-1].append(group)
    return _without_strays(levels[0])


def _grouping(tokens: list[str]) -> set[int]:
    """Parentheses group only where an operator is inside or beside them; `burnout (épuisement)` is text."""
    solid = [position for position, token in enumerate(tokens) if not token.isspace()]
    operators = [0]  # How many stand before each solid token.
    for position in solid:
        operators.append(operators[-1] + (tokens[position] in OPERATORS))
    grouping, opened = set(), []
    for index, position in enumerate(solid):
        if tokens[position] == "(":
            opened.append(index)
        elif tokens[position] == ")" and opened:
            start = opened.pop()
            before = tokens[solid[start] - 1] if solid[start] else " "
            inside_word = before[-1].isalnum() and before not in OPERATORS  # As in "child(ren)".
            near = operators[min(index + 2, len(solid))] - operators[max(start - 1, 0)]
            if near and not inside_word and len(opened) < _DEPTH_LIMIT:
                grouping |= {solid[start], position}
    return grouping


def _without_strays(clauses: Clauses) -> Clauses:
    """An operator that lacks an operand is a word. Left alone, it would make Solr ignore all the others."""
    kept: Clauses = []
    for position, clause in enumerate(clauses):
        if isinstance(clause, str):
            following = clauses[position + 1 : position + 3]
            if clause != "NOT" and following[:1] == ["NOT"]:
                following = following[1:]
            has_left = clause == "NOT" or (bool(kept) and not isinstance(kept[-1], str))
            if not has_left or not following or isinstance(following[0], str):
                clause = Text(clause.lower())
        kept.append(clause)
    return kept


def solr_syntax(clauses: Clauses) -> str:
    def written(clause: "Text | str | Clauses") -> str:
        if isinstance(clause, Text):
            # Inside phrases too, since Solr expands ${...} before it parses anything.
            escaped = re.sub(r'[-+&|!(){}\[\]^"~*?:\\/]', r"\\\g<0>", clause.words)
            return f'"{escaped}"' if clause.is_phrase else escaped
        return clause if isinstance(clause, str) else f"({solr_syntax(clause)})"

    return " ".join(map(written, clauses))
