"""Typed queries mean the same to a real Solr and to the embedded index."""

import json

import pytest
import requests
from hypothesis import given, settings
from hypothesis import strategies as st

from pooling.engines.embedded import EmbeddedIndex
from pooling.engines.interface import Search
from pooling.engines.queries import parse, solr_syntax
from pooling.engines.solr import Solr
from pooling.engines.solr_http import Address
from pooling.records import Record
from tests.solr.server import StandIn, fill

TITLES = {
    "a": "fear of exams",
    "b": "exams cause fear",
    "c": "sleep fear",
    "d": "sleep",
    "e": "children",
    "f": "childrens",
}


@pytest.fixture(scope="module")
def core(solr):
    return fill(f"{solr}/unstemmed", ({"id": key, "title": title} for key, title in TITLES.items()))


@pytest.fixture(scope="module", params=["solr", "embedded"])
def engine(request, core):
    # Latin has no stemmer, like the core's field.
    with EmbeddedIndex(Record(key, "la", {"la": title}) for key, title in TITLES.items()) as index:
        yield index if request.param == "embedded" else Solr(Address(core))


def found(engine, query):
    return "".join(sorted(engine.search(Search("T", "en", query, 10)).records))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("fear sleep", "abcd"),
        ("fear AND sleep", "c"),
        ("fear and sleep", "abcd"),
        ("exams OR children", "abe"),
        ("fear NOT exams", "c"),
        ("fear AND NOT exams", "c"),
        ("(exams OR sleep) AND fear", "abc"),
        ("sleep AND(fear OR children)", "c"),
        ("fear NOT (exams sleep)", ""),
        ('"fear of exams"', "a"),
        ("“cause fear” OR „sleep fear“", "bc"),
        ('"cause fear', "abc"),
        ("fear AND sleep AND", "c"),
        ("(fear AND sleep", "c"),
        ("children?", "e"),
        ("child*", ""),
        ("fear -exams", "abc"),
        ("fear +sleep", "abcd"),
        ("sleep !fear", "abcd"),
        ("fear && sleep", "abcd"),
        ("id: a", ""),
        ("id:a", ""),
        ("*:*", ""),
        ("childre~2 /child.*/ [a TO z]", ""),
        ("{!lucene}id:a", ""),
        ('"${x:sleep}" ${undefined} children', "e"),
        ("sleep (children)", "cde"),
        ("sleep /* children */", "cde"),
        ("children\\", "e"),
    ],
)
def test_operators_and_phrases_count_and_other_punctuation_is_text(engine, query, expected):
    assert found(engine, query) == expected


def test_raw_syntax_is_a_choice(core):
    assert found(Solr(Address(core), raw=True), "id:a child*") == "aef"


PIECES = st.sampled_from(["AND", "OR", "NOT", "fear", " ", " ", " ", *"()\"\\:*?-+!{}[]^~/&|$'«»"])


@settings(max_examples=300)
@given(pieces=st.lists(PIECES, max_size=12))
def test_whatever_is_typed_parses_under_solrs_strict_parser(core, pieces):
    # edismax would hide a syntax error, by dropping every operator.
    query = solr_syntax(parse("".join(pieces)))
    reply = requests.get(f"{core}/select", {"q": query or "x", "defType": "lucene", "debug": "query"}, timeout=10)
    assert reply.ok, query
    assert "id:" not in reply.json()["debug"]["parsedquery"]


def test_a_long_query_and_two_filters_arrive_intact(core):
    query = " ".join(f"wört{number:04}" for number in range(1000)) + " fear"
    filters = ["title:(exams OR sleep)", "-id:b"]
    echoed = []
    with StandIn(core, lambda _, __, body: echoed.append(json.loads(body)["responseHeader"]["params"])) as relay:
        engine = Solr(Address(relay.url), [("echoParams", "explicit"), *(("fq", text) for text in filters)])
        assert found(engine, query) == "ac"
    assert len(query) > 9000 and (echoed[0]["q"], echoed[0]["fq"]) == (query, filters)
