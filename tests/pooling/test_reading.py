import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.reading.descriptions import parts
from pooling.reading.markup import paragraphs
from pooling.reading.query_words import QueryWords


@pytest.mark.parametrize(
    ("language", "query", "marked"),
    [
        (
            "en",
            "the impact of testing AND children‘s self-concept",
            "The [impacts] of [tests] and [children]'s [self] [concepts]",
        ),
        ("en", "WHO and US policy", "[WHO] told us who sets [US] [policies]"),
        ("fr", "mémoire therapie", "La [memoire] et les [thérapies] d'un groupe"),
        ("fr", "l'impact du chômage", "L'[impact] du [CHOMAGE] à l'école"),
        ("es", "niños y depresión", "Los [niños] y las [depresiones] de la [DEPRESION]"),
        ("de", "Angst and HIV", "[Prüfungsangst] und [Ängste] bei [HIV]-Tests and more"),
        ("de", "Sucht", "[Spielsucht] wird untersucht"),
        ("de", "Gedächtnistherapie in der Schule", "[Therapie] der [Gedächtnisstörung] in [Grundschulen]"),
        ("hi", "संगीत की मौत", "भारत की [संगीत] कला"),
        ("zh", "小行星", "与[小行星]相关"),
    ],
)
def test_query_words_are_marked_but_no_stop_word_or_operator(language, query, marked):
    result = QueryWords(query, language).html(re.sub(r"[\[\]]", "", marked))
    assert html.unescape(result.replace("<mark>", "[").replace("</mark>", "]")) == marked


@given(query=st.text('amp mark lt<>&"ü小', max_size=12), text=st.text('amp mark lt<>&";ü小', max_size=30))
def test_marking_changes_nothing_else(query, text):
    assert re.sub("</?mark>", "", QueryWords(query, "de").html(text)) == html.escape(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<p>One.</p><jats:p class='x'>H<sub>2</sub>O &amp; more</jats:p>", ["One.", "H2O & more"]),
        ("p < .05, a<b and c>d, R&D&notes", ["p < .05, a<b and c>d, R&D&notes"]),
        ("A line that was\nwrapped.\nMethod: new.", ["A line that was wrapped.", "Method: new."]),
    ],
)
def test_markup_goes_and_text_stays(text, expected):
    assert paragraphs(text) == expected


@pytest.mark.parametrize(
    ("description", "levels"),
    [
        (
            "Highly relevant are x, e.g. Canada. Also y. Partially relevant documents are z. Others are not relevant.",
            ["high", "partial", "not"],
        ),
        ("Es geht um Angst. Hochrelevant sind A. Teilweise relevant sind B.", ["", "high", "partial"]),
        ("Papers by J. Smith are highly relevant.", ["high"]),
        ("Sont très pertinents A. Sont partiellement pertinents B.", ["high", "partial"]),
        ("Son muy relevantes A. Son parcialmente relevantes B. No son relevantes C.", ["high", "partial", "not"]),
    ],
)
def test_a_description_falls_into_its_levels_and_loses_no_word(description, levels):
    found = parts(description)
    assert [part.level for part in found] == levels
    assert " ".join("".join(part[1:]) for part in found) == description
