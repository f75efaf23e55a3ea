"""XML, and the SGML of TREC's topic and document files, as elements with their lines."""

import html
import re
from collections.abc import Collection, Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from pooling.errors import quote
from pooling.formats.files import LINE_LIMIT, MB, InputFile

TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]{0,60})((?:\s[^<>]{0,1000})?)/?>")
_ATTRIBUTE = re.compile(r"""([\w:]+)\s*=\s*["']?([^"'\s>]*)""")
_DEPTH_LIMIT = 100


def is_markup(file: InputFile) -> bool:
    # Not a table whose first id is in angle brackets, as DBpedia's are.
    return bool(re.match(r"<([?!]|[A-Za-z][\w.:-]*(\s|>(?![\t,;][^<\s])))", file.head)) and not file.is_workbook


def root_name(file: InputFile) -> str:
    match = TAG.search(re.sub(r"(?s)<!--.*?(-->|$)", "", file.head))
    return match[2].lower() if match else ""


def text_of(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def xml_elements(file: InputFile, names: Collection[str], stream: bool = False) -> Iterator[tuple[int, Element]]:
    """The outermost elements with one of the lower-case `names`. Entities are refused, never resolved."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    builder = TreeBuilder()
    finished: list[tuple[int, Element]] = []
    depth = line = since = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal builder, depth, line
        if not depth:
            if tag.lower() not in names:
                return
            builder, line = TreeBuilder(), parser.CurrentLineNumber
        if (depth := depth + 1) > _DEPTH_LIMIT:
            raise file.error(f"Elements are nested more than {_DEPTH_LIMIT} deep.", parser.CurrentLineNumber)
        builder.start(tag, attributes)

    def end(tag: str) -> None:
        nonlocal depth
        if depth:
            element = builder.end(tag)
            if not (depth := depth - 1):
                finished.append((line, element))

    def entity(name: str, *_: object) -> NoReturn:
        raise file.error(f"The XML entity {quote(name)} is not resolved. Write its text out.", parser.CurrentLineNumber)

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: builder.data(text) if depth else None
    parser.EntityDeclHandler = parser.SkippedEntityHandler = entity
    # Editors change a file's encoding and leave "UTF-8" standing; any other declaration was made on purpose.
    as_bytes = stream or re.match(r"""(?i)<\?xml[^>]*encoding=["'](?!utf)""", file.head)
    chunks = iter(lambda: file.stream.read(MB), b"") if as_bytes else [file.text.lstrip(" ")]
    try:
        for chunk in chunks:
            parser.Parse(chunk, False)
            if (since := 0 if finished else since + len(chunk)) > LINE_LIMIT:
                raise file.error(f"An element is longer than the limit of {LINE_LIMIT // MB} MB.", line)
            yield from finished
            finished.clear()
        parser.Parse(b"", True)
        yield from finished
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise file.error(
            f"The XML is ill-formed at character {error.offset + 1}: {cause}. Check the tags, and write & as &amp;.",
            error.lineno,
        ) from None
    except (LookupError, ValueError) as error:
        if type(error) not in (LookupError, ValueError):
            raise
        raise file.error(f"The declared encoding cannot be read ({error}). Save the file as UTF-8.", 1) from None


def sgml_elements(file: InputFile, name: str, fields_close: bool) -> Iterator[tuple[int, Element]]:
    """Each `name` block with its fields as children.

    In documents (`fields_close`) a field runs to its end tag and may hold others; in topics the next tag ends it.
    """
    text = file.text
    block: Element | None = None
    child: Element | None = None
    parts: list[str] = []
    line, counted, position = 1, 0, 0
    for match in TAG.finditer(text):
        closing, tag = bool(match[1]), match[2].lower()
        if child is not None:
            parts.append(text[position : match.start()])
            if tag in (name, "docno") or not fields_close or (closing and tag == child.tag):
                child.text, child = html.unescape(" ".join(parts)), None
        position = match.end()
        attributes = dict(_ATTRIBUTE.findall(match[3]))
        if tag == name and closing and block is not None:
            yield line, block
            block = None
        elif tag == name and not closing:
            if block is not None:
                break
            line, counted = line + text.count("\n", counted, position), position
            block = Element(tag, attributes)
        elif block is not None and child is None and not closing:
            child, parts = Element(tag, attributes), []
            block.append(child)
    if block is not None:
        raise file.error(f"This <{name}> is never closed. Add </{name}>, or fetch the file again if it was cut.", line)
