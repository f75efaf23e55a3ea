"""Abstracts arrive with the HTML or JATS of their source. Readers get the text."""

import html
import re

_BLOCKS = "p|br|div|li|ul|ol|h[1-6]|sec|section|title|abstract|abstracttext|tr|table|tbody|blockquote|list|list-item"
_INLINE = "a|b|i|u|em|strong|span|sub|sup|inf|sc|scp|small|font|italic|bold|underline|td|th|xref|ext-link|code|mark"
# Only known names with well-formed attributes are tags, so `p < .05` and `a<b and c>d` stay as they are.
_TAG = re.compile(
    rf"""</?(?:jats:)?(?:(?P<block>{_BLOCKS})|{_INLINE}|mml:\w+)(?:\s+[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?>""",
    re.IGNORECASE,
)
# With its semicolon only: `html.unescape` alone would turn "R&D&notes" into a sign.
_ENTITY = re.compile(r"&#?\w{1,10};")


def paragraphs(text: str) -> list[str]:
    if "<" in text:
        text = _TAG.sub(lambda tag: "\n\n" if tag["block"] else "", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    # A line that ends in mid-sentence was only wrapped.
    parts = re.split(r"\n\s*\n|(?<=[.!?:。])[ \t]*\n", text) if "\n" in text else [text]
    return [paragraph for part in parts if (paragraph := " ".join(part.split()))]


def one_line(text: str) -> str:
    return " ".join(paragraphs(text))
