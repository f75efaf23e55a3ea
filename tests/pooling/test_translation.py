"""Lexicons in each format, and the translators."""

import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.engines.queries import Text, parse
from pooling.errors import InputError
from pooling.formats.lexicons import read_lexicon
from pooling.formats.options import Options
from pooling.records import Record
from pooling.translation.categorization import ONE_MISSING, WHOLE, Categorization, pattern_score
from pooling.translation.interface import ORDER
from pooling.translation.keywords import KeywordMapper
from pooling.translation.lexicons import Entry, MemoryLexicon
from pooling.translation.look_up import LookUp
from pooling.translation.quality import corpus_scores
from pooling.translation.queries import translate

SKOS = "http://www.w3.org/2004/02/skos/core#"
ABOMASUM = {
    "quad": "Labmagen|||en:Abomasum|||es:Abomaso|||ID:M20\r\n\r\nAbomaso|||en:Abomasum|||de:Labmagen|||ID:M20\nCuajar|||en:Abomasum|||de:Labmagen\n"
    "Abomasum|||es:Abomaso|||de:Labmagen\nAbomasums ||| ES: Abomaso ||| ger:Labmagen|||\n",
    "table with synonyms": "German;term_es;Synonyms (Spanish);en;synonyms_en\nLabmagen;Abomaso;Cuajar;Abomasum;Abomasums\n",
    "table with ids": "id,de,es,en\nM20,Labmagen,Abomaso,Abomasum\nM20,,Cuajar,Abomasums\n",
    "mesh": '<?xml version="1.0"?><concepts><concept id="M20"><term lang="spa" preferred="false"><string>Cuajar</string></term>'
    '<term lang="spa" preferred="true"><string>Abomaso</string></term><term lang="ger" preferred="true"><string>Labmagen</string></term>'
    '<term lang="eng" preferred="true"><string>Abomasum</string><permutation>Abomasums</permutation></term></concept></concepts>',
    "turtle": f'@prefix skos: <{SKOS}> .\n<m20> skos:altLabel "Cuajar"@es; skos:hiddenLabel "Abomasums"@en-GB;\n skos:prefLabel "Labmagen"@de, "Abomaso"@es, "Abomasum"@en, "M20" .',
    "rdf/xml": f'<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}"><s:Concept rdf:about="urn:m20">'
    + "".join(
        f'<s:{kind}Label xml:lang="{code}">{term}</s:{kind}Label>'
        for kind, code, term in [
            ("alt", "es", "Cuajar"),
            ("alt", "en", "Abomasums"),
            ("pref", "de", "Labmagen"),
            ("pref", "es", "Abomaso"),
            ("pref", "en", "Abomasum"),
        ]
    )
    + "</s:Concept></rdf:RDF>",
    "skos-xl": 'PREFIX xl: <http://www.w3.org/2008/05/skos-xl#>\n<m20> xl:altLabel [xl:literalForm "Cuajar"@es], [xl:literalForm "Abomasums"@en];'
    ' xl:prefLabel [xl:literalForm "Labmagen"@de], [xl:literalForm "Abomaso"@es], [xl:literalForm "Abomasum"@en] .',
}


def lexicon_of(name="", source="de", target="en", **terms):
    return MemoryLexicon([Entry(source, term.replace("_", " "), f"{target}\t{to}") for term, to in terms.items()], name)


def translated(query, translator, source="de", target="en", mode="single"):
    (one,) = translate({"T": query}, source, [target], translator, mode)
    return one


@pytest.mark.parametrize("form", ABOMASUM)
def test_a_synonym_is_a_key_and_never_a_value(form, write):
    entries = read_lexicon(write("lexicon", ABOMASUM[form]))
    for translator in (LookUp([MemoryLexicon(entries)]), Categorization([MemoryLexicon(entries)], 5)):
        assert (
            translated("Cuajar", translator, "es", "de").text
            == translated("abomasums", translator, "en", "de").text
            == "Labmagen"
        )
        assert translated("Labmagen", translator, "de", "es").text == "Abomaso"
    assert len(entries) == 5 and not any("Cuajar" in own.targets or "Abomasums" in own.targets for own in entries)
    assert read_lexicon(write("saved", gzip.compress(ABOMASUM[form].encode("utf-16")))) == entries


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Angst|||en:Anxiety\nFurcht|||Fear", "line 2: 'Fear' lacks its language"),
        ("Angst|||en:Anxiety\nFurcht", "line 2: 'Furcht' is not a term"),
        ("Angst|||en:Anxiety\nFurcht|||qqqq:Fear", "line 2: 'qqqq' is not a known language"),
        ("Angst|||en:Anxiety", "Give it with --language"),
        ("Angst,Anxiety\nFurcht,Fear", "header names two or more languages"),
        ("de,en\nAngst,", "No term here has a preferred term"),
        (f"@prefix skos: <{SKOS}> .\n<a> skos:prefLabel ;", "line 2: This is not well-formed Turtle"),
        ('<!DOCTYPE r [<!ENTITY a "b">]><rdf:RDF>&a;</rdf:RDF>', "entities are not resolved"),
        ("<concept><term><string>Angst</string></term></concept>", "line 1: A term has the language ''"),
        ("de,en\n" + "a" * 501 + ",b", "limit of 500"),
    ],
)
def test_a_faulty_lexicon_is_refused_with_its_cause(text, message, write):
    with pytest.raises(InputError, match=message):
        read_lexicon(write("lexicon", text))


def test_a_line_break_wraps_a_term_but_parts_synonyms(write):
    entries = read_lexicon(write("lexicon", 'de,en,synonyms_en\nAngst,"test\nanxiety","fear\ndread"\n'))
    assert [own.term for own in entries] == ["Angst", "test anxiety", "fear", "dread"]


def test_keys_in_a_language_that_no_line_names_take_the_campaigns_other_one(write):
    path = write("lexicon", "Prüfungsangst|||en:Test anxiety", "cp1252")
    assert read_lexicon(path, Options(languages=("en", "de"))) == [Entry("de", "Prüfungsangst", "en\tTest anxiety")]


LEXICON = lexicon_of(
    Angst="anxiety", Stillen="breast feeding", Bindung="attachment", Gewalt="violence", häusliche_Gewalt="domestic violence",
    Qualität_des_Lebens="quality of life", und="and", Konsum="use", Forschung='R AND "D" (x', Mull="gauze", Müll="waste",
)  # fmt: skip


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("Häusliche  Gewalt", "domestic violence"),
        ("qualitat des lebens", "quality of life"),
        ("häusliche Gewalt und Angst bei Webster-Stratton", "domestic violence anxiety Webster-Stratton"),
        ("Cannabis-Konsum, C++ WHO", "Cannabis use C++ WHO"),
        (
            'Angst AND (Bindung OR "häusliche Gewalt") NOT Stillen',
            'anxiety AND (attachment OR "domestic violence") NOT (breast feeding)',
        ),
        ('"Theorie des Geistes" Angst', '"Theorie des Geistes" anxiety'),
        ("Angst NOT Stillen bei Piaget", "anxiety NOT (breast feeding) Piaget"),
        ("die AND Angst", "die AND anxiety"),
        ("Forschung", "R and D x"),
        ("Müll Mull", "waste gauze"),
        ("???", "???"),
    ],
)
def test_look_up(query, expected):
    assert translated(query, LookUp([LEXICON])).text == expected


def test_the_steps_and_the_coverage_say_what_happened():
    one = translated("Angst AND häusliche Gewalt bei Piaget", LookUp([LEXICON]))
    assert [step[:2] for step in one.steps] == [
        ("looked up", "Angst"),
        ("looked up", "häusliche Gewalt"),
        ("dropped", "bei"),
        ("copied", "Piaget"),
    ]
    assert one.coverage == [2, 1, 4, 3]


@given(
    st.lists(
        st.sampled_from(
            ["Angst", "Stillen", "Forschung", "und", "x", "AND", "OR", "NOT", "(", ")", '"häusliche Gewalt"']
        ),
        min_size=1,
        max_size=9,
    )
)
def test_a_translation_has_the_operators_and_phrases_of_its_query(words):
    def skeleton(clauses):
        parts = (
            skeleton(own) if isinstance(own, list) else ['"'] * own.is_phrase if isinstance(own, Text) else [own]
            for own in clauses
        )
        return [mark for part in parts for mark in part]

    query = " ".join(words)
    for translator in (LookUp([LEXICON]), Categorization([LEXICON])):
        assert skeleton(parse(translated(query, translator).text)) == skeleton(parse(query))


def test_the_first_lexicon_wins_and_a_false_friend_matches_only_where_the_language_is_unknown():
    field, general = lexicon_of("field", Bindung="attachment"), lexicon_of("general", Bindung="binding", Band="tape")
    assert [step[2:] for step in translated("Bindung Band", LookUp([field, general])).steps] == [
        ("attachment", "field"),
        ("tape", "general"),
    ]
    english, german = lexicon_of("", "en", "fr", gift="cadeau"), lexicon_of("", "de", "fr", Gift="poison")
    cases = [("en", ()), ("de", ()), ("es", ()), ("en", ORDER), ("de", ("en", "de"))]
    found = [translated("gift", LookUp([english, german], order), source, "fr").text for source, order in cases]
    assert found == ["cadeau", "poison", "gift", "poison", "cadeau"]


def test_the_multilingual_query_and_the_pivot():
    translator = LookUp([LEXICON, lexicon_of("", "de", "fr", Angst="anxiété")])
    both = translate({"1": "Angst AND Bindung", "2": "die Piaget"}, "de", ["en", "fr"], translator, "multilingual")
    assert [own[2:4] for own in both] == [
        ("de", "(Angst AND Bindung) OR (anxiety AND attachment) OR (anxiété AND Bindung)"),
        ("de", "die Piaget"),
    ]
    assert translated("Angst", translator, "de", "fr", "pivot")[2:4] == ("en", "anxiety")
    assert translated("the fear", translator, "en", "fr", "pivot")[2:4] == ("en", "the fear")


@pytest.mark.parametrize(
    ("query", "score"),
    [
        ("a b c", WHOLE),
        ("x a x x b c", WHOLE),
        ("a x a b c", WHOLE),
        ("a c", ONE_MISSING),
        ("a x x x b c", ONE_MISSING),
        ("c b a", 0),
        ("a", 0),
    ],
)
def test_the_pattern_allows_two_words_between_or_one_missing(query, score):
    assert pattern_score(["a", "b", "c"], query.split()) == score


def test_categorization_takes_the_n_best_concepts_by_their_stems():
    lexicon = lexicon_of(
        "",
        "en",
        "de",
        sleep_disorder="Schlafstörung",
        sleep="Schlaf",
        eating_disorder="Essstörung",
        child="Kind",
        music="Musik",
    )
    query = "sleeping and anxiety disorders in Ohio"
    assert [translated(query, Categorization([lexicon], n), "en", "de").text for n in (1, 2, 8)] == [
        "Schlafstörung",
        "Schlafstörung Schlaf",
        "Schlafstörung Schlaf Essstörung",
    ]
    assert [
        step.text
        for step in translated(query, Categorization([lexicon], 1), "en", "de").steps
        if step.action == "dropped"
    ] == ["and", "anxiety", "in", "Ohio"]
    assert translated("Piaget", Categorization([lexicon]), "en", "de").text == "Piaget"
    # Both stems of "sleep disorder" stand in two entries, so they weigh the same.
    assert sorted(lexicon.postings(["en:sleep"])["en:sleep"]["weight"]) == pytest.approx([np.sqrt(0.5), 1])


def test_keywords_are_mapped_from_the_original_ones_only():
    record = Record(
        "k",
        "de",
        {"de": "Titel"},
        keywords={"de": ["Angst", "Piaget", "Gewalt in Schulen", "angst"], "fr": ["Bindung"]},
    )
    assert KeywordMapper(["de", "en"], LookUp([LEXICON]))([record, Record("none", "de")]) == [
        {"en": ["anxiety", "violence Schulen"]},
        {},
    ]


def test_bleu_by_hand():
    # 4 of 5 words and 2 of 3 two-word sequences match, and the lengths are equal.
    scores = corpus_scores(["Music therapy school", "test fear"], ["music therapy school", "test anxiety"], "en")
    assert (scores["BLEU-1"], scores["BLEU-2"]) == pytest.approx((80, 100 * np.sqrt(4 / 5 * 2 / 3)))
    assert corpus_scores(["Angst"], ["angst"], "de")["chrF"] == 100
