"""Topic files other than tables."""

import json

import pytest

from pooling.errors import InputError
from pooling.formats.options import Options
from pooling.formats.topics import read_topics
from pooling.topics import Topic

ENGLISH = Options(language="en")
FULL = Topic("301", {"en": "fear & sleep"}, {"en": "What links them?"}, {"en": "Only humans count."})
PARTS = "<title>fear &amp; sleep</title><desc>What links them?</desc><narr>Only humans count.</narr>"
SAMPLES = {
    "TREC": "<top>\n<num> Number: 301\n<title> fear &\n sleep\n\n<desc> Description:\nWhat links them?\n"
    "<narr> Narrative:\nOnly humans count.\n</top>\n",
    "CLEF SGML": "<top><num>301</num><EN-title>fear & sleep</EN-title><EN-desc>What links them?</EN-desc>"
    "<EN-narr>Only humans count.</EN-narr></top>",
    "CLEF XML": '<?xml version="1.0" encoding="UTF-8"?>\n<topics><topic lang="en"><identifier>301</identifier>'
    f"{PARTS}</topic></topics>",
    "FIRE without its end tag": f"<topics>\n<top lang='en'><num>301</num>{PARTS}\n</topics>",
    "TREC-COVID": '<topics><topic number="301"><query>fear &amp; sleep</query><question>What links them?</question>'
    "<narrative>Only humans count.</narrative></topic></topics>",
    "queries": f"<queries><query><id>301</id>{PARTS}</query></queries>",
    "JSON": json.dumps(
        [{"id": 301, "query": FULL.queries, "description": "What links them?", "narrative": FULL.narratives}], indent=1
    ),
}


@pytest.mark.parametrize("form", SAMPLES)
def test_each_format_gives_query_description_and_narrative(write, form):
    assert read_topics([write("topics.txt", SAMPLES[form])], ENGLISH) == [FULL]


@pytest.mark.parametrize(
    "content",
    [
        '{"_id": "1", "text": "Prüfung", "metadata": {}}\n',
        "<topics><top><num>1</num><query>Prüfung</query><translation>exam</translation></top></topics>".encode(
            "cp1252"
        ),
        '<webtrack><topic number="1" type="single"><query>Prüfung</query><subtopic number="1">x</subtopic></topic></webtrack>',
        '<?xml version="1.0" encoding="UTF-8"?><queries><query id="1">Prüfung</query></queries>'.encode("utf-16"),
        '<?xml version="1.0" encoding="macintosh"?><queries><query id="1">Prüfung</query></queries>'.encode(
            "mac_roman"
        ),
        "1\tPrüfung",
        "Topics of 2019\t\n\n1\tPrüfung",
    ],
)
def test_a_query_alone(write, content):
    assert read_topics([write("t", content)], Options(languages=("de",))) == [Topic("1", {"de": "Prüfung"})]


def test_hc4_keeps_human_wordings_and_narratives_but_no_machine_translation(write):
    wordings = [("eng", "original", "fear"), ("fas", "human translation", "ترس"), ("rus", "some-mt-2022", "страх")]
    item = {
        "topic_id": "1",
        "topics": [{"lang": lang, "source": source, "topic_title": title} for lang, source, title in wordings],
        "narratives": {"fas": {"very_valuable": "Causes.", "somewhat_valuable": "N/A"}},
    }
    assert read_topics([write("t", json.dumps(item))]) == [
        Topic("1", {"en": "fear", "fa": "ترس"}, narratives={"en": "Very valuable (Persian records): Causes."})
    ]


def test_one_file_per_language_merges_by_id(write):
    files = [
        write(code, f"<topics><top lang='{code}'><num>x.{code}.1</num><query>{code}</query></top></topics>")
        for code in ("ger", "fr")
    ]
    assert read_topics(files, Options(topic_pattern=r"(\d+)$")) == [Topic("1", {"de": "ger", "fr": "fr"})]


def test_a_lone_description_beside_several_queries_gets_the_language_of_its_words(write):
    path = write(
        "t",
        "id\tquery_ger\tquery_fre\tdescription\n1\tAngst\tpeur\tHighly relevant are documents on the fear of exams.\n",
    )
    assert list(read_topics([path], Options(languages=("de", "fr")))[0].descriptions) == ["en"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("1\tfear\n", "--language"),
        ("<topics>\n<top lang='en'><num>1</num>\n<query>a</qeury></top></topics>", "line 3: The XML is ill-formed"),
        ("<top>\n<num>1\n<EN-title>a\n</top>\n<top>\n<num>2\n<EN-title>b", "line 5.*never closed"),
        (
            '<!DOCTYPE t [<!ENTITY e SYSTEM "secret.txt">]><topics><top><num>1</num><query>&e;</query></top></topics>',
            "entity 'e'",
        ),
        ("<html><body>Not found</body></html>", "no topics"),
    ],
)
def test_a_fault_is_named(write, content, message):
    with pytest.raises(InputError, match=message):
        read_topics([write("t", content)], Options(languages=("de", "en")))
