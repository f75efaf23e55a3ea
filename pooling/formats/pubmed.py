"""PubMed's two export formats: MEDLINE text and XML.

Whatever an article's language, its main title and abstract are English. The original title is the
"vernacular" one, and an original abstract is among the "other" abstracts.
"""

import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

from pooling import languages
from pooling.errors import quote
from pooling.formats.files import InputFile
from pooling.formats.markup import text_of, xml_elements

_MEDLINE_LINE = re.compile(r"([A-Z][A-Z0-9]{1,3}) *-(?: (.*))?")
_MAPPED = {"PMID", "LA", "TI", "BTI", "TT", "AB", "OAB", "OABL", "MH", "OT", "FAU", "AU", "JT", "DP"}


def _item(tags: dict[str, list[str]]) -> dict[str, Any]:
    def first(*names: str) -> str:
        return next((value for name in names for value in tags.get(name, ()) if value), "")

    codes = [languages.find(spelling) or languages.UNKNOWN for spelling in tags.get("LA", ())] or ["en"]
    vernacular = next((code for code in codes if code != "en"), "")
    language = vernacular if vernacular and first("TT") else codes[0]
    english = first("TI", "BTI")
    # Brackets mark a translated title.
    title = {"en": re.sub(r"^\[(.*)\]\.?$", r"\1", english) if english != "[Not Available]." else ""}
    if first("TT"):
        title.setdefault(vernacular or languages.detect(first("TT")), first("TT"))
    abstract = {"en": first("AB")} if first("AB") else {}
    labels = tags.get("OABL", [])
    for i, text in enumerate(tags.get("OAB", ())):
        if not text.startswith("Abstract available from the publisher"):
            code = languages.find(labels[i]) if len(labels) == len(tags["OAB"]) else None
            abstract.setdefault(code or languages.detect(text, codes), re.sub("^Publisher: ", "", text))
    year = re.search(r"\d{4}", first("DP"))
    ids = [*tags.get("AID", ()), *tags.get("LID", ())]
    return {
        "id": first("PMID"),
        "language": language,
        "title": title,
        "abstract": abstract,
        "keywords": {"en": [term.replace("*", "") for term in tags.get("MH", ())] + tags.get("OT", [])},
        "authors": tags.get("FAU") or tags.get("AU"),
        "source": first("JT"),
        "year": year and year[0],
        "doi": next((value.removesuffix(" [doi]") for value in ids if value.endswith(" [doi]")), None),
    } | {tag: values[0] if len(values) == 1 else values for tag, values in tags.items() if tag not in _MAPPED}


def read_medline(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    entries: list[tuple[str, list[str]]] = []
    start = 0

    def finished() -> tuple[int, dict[str, Any]]:
        tags: dict[str, list[str]] = {}
        for tag, parts in entries:
            tags.setdefault(tag, []).append(" ".join(parts))
        return start, _item(tags)

    for number, line in enumerate(file.text.split("\n"), 1):
        if not line.strip():
            continue
        match = _MEDLINE_LINE.fullmatch(line.rstrip())
        if match and match[1] == "PMID":
            if entries:
                yield finished()
            entries, start = [], number
        if not start:
            continue
        if match:
            entries.append((match[1], [(match[2] or "").strip()]))
        elif line[0] in " \t":
            entries[-1][1].append(line.strip())
        else:
            raise file.error(f"{quote(line)} starts with neither a MEDLINE tag nor an indent.", number)
    if entries:
        yield finished()


def read_xml(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    for line, article in xml_elements(file, {"pubmedarticle", "pubmedbookarticle", "medlinecitation"}, stream=True):
        yield line, _item(_as_medline(article))


def _as_medline(article: Element) -> dict[str, list[str]]:
    def each(path: str) -> list[str]:
        return [text_of(element) for element in article.iterfind(f".//{path}")]

    others = article.findall(".//OtherAbstract")
    # The reference list holds the DOIs of other articles, so the path must be exact.
    dois = each("ELocationID[@EIdType='doi']") + each("PubmedData/ArticleIdList/ArticleId[@IdType='doi']")
    tags = {
        "PMID": each("PMID"),
        "LA": each("Language"),
        "TI": each("ArticleTitle"),
        "BTI": each("BookTitle"),
        "TT": each("VernacularTitle"),
        "AB": [_sections(abstract) for abstract in article.iterfind(".//Abstract")],
        "OAB": [_sections(abstract) for abstract in others],
        "OABL": [abstract.get("Language", "eng") for abstract in others],
        "MH": each("MeshHeading/DescriptorName"),
        "OT": each("Keyword"),
        "FAU": [
            ", ".join(filter(None, (text_of(author.find(part)) for part in ("LastName", "ForeName", "CollectiveName"))))
            for author in article.iterfind(".//AuthorList/Author")
        ],
        "JT": each("Journal/Title"),
        "DP": each("PubDate"),
        "VI": each("JournalIssue/Volume"),
        "IP": each("JournalIssue/Issue"),
        "PG": each("MedlinePgn"),
        "PT": each("PublicationType"),
        "AID": [f"{doi} [doi]" for doi in dois[:1]],
    }
    return {tag: values for tag, values in tags.items() if values}


def _sections(abstract: Element) -> str:
    sections = abstract.iterfind("AbstractText")
    return "\n".join(": ".join(filter(None, [section.get("Label"), text_of(section)])) for section in sections)
