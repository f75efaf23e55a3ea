"""A table gives the same result however it was saved."""

import csv
import gzip
import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pooling.errors import InputError
from pooling.formats.options import Options
from pooling.formats.output import render
from pooling.formats.topics import read_topics, topic_table
from pooling.formats.values import clean_text
from pooling.topics import Topic

HEADER = ["id", "query_de", "query_fr", "query_es"]
ROWS = [["007", "Prüfungsangst", "anxiété", "niñez"], ["7", '"Harte" Drogen', "drogues, dures; douces", "NA"]]
EXPECTED = [Topic(row[0], dict(zip(["de", "fr", "es"], row[1:], strict=True))) for row in ROWS]
GERMAN = Options(language="de")


def saved(rows=(HEADER, *ROWS), separator=",", end="\n", **options):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator=end, **options).writerows(rows)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


SAVED = {
    "commas": saved(),
    "semicolons, cp1252, CRLF": saved(separator=";", end="\r\n").encode("cp1252"),
    "Excel's Unicode text": saved(separator="\t", end="\r\n").encode("utf-16"),
    "byte-order mark": saved().encode("utf-8-sig"),
    "old Mac line ends": saved(end="\r"),
    "tabs without quoting": "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS]),
    "everything quoted": saved(separator="\t", quoting=csv.QUOTE_ALL),
    "sep line": "sep=:\n" + saved(separator=":"),
    "title rows": '"Topics, final\nExported by: id\n\n' + saved(),
    "empty rows and columns": saved([["", *row, "", ""] for row in [HEADER, [], *ROWS, [""]]]),
    "header repeated": saved([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "synonyms": saved([["Topic ID", "Query (German)", "fre query", "QUERY_ESP "], *ROWS]),
    "bare languages": saved([["Nr.", "Deutsch", "fr-FR", "Spanish"], *ROWS]),
    "reversed, with an unknown column": saved([[*row[::-1], "x"] for row in [HEADER, *ROWS]]),
    "decomposed accents": saved().replace("é", "e\u0301"),
    "code fence": f"```csv\n{saved()}```\n",
    "gzip": gzip.compress(saved().encode()),
    "xlsx": workbook(notes=[["Read me"]], topics=[["Topics"], [], HEADER, ROWS[0], [7, *ROWS[1][1:]]]),
    "long": saved([["qid", "Language", "text"], *([t.id, code, q] for t in EXPECTED for code, q in t.queries.items())]),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved_under_a_misleading_name(write, form):
    assert read_topics([write("topics.xls", SAVED[form])]) == EXPECTED


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("id,query\n", "no rows"),
        ("id,query\n1,fear\n2,fear, and more\n", "line 3: The row has 3 cells"),
        ('id,query\n1,"fear\n2,sleep\n', "line 2: A double quote"),
        ("id,query,Query\n1,a,b\n", "Both 'query' and 'Query'"),
        ("id,wording\n1,fear\n", "--column query=HEADER"),
        ("Kennung\tWortlaut\n1\tAngst\n2\tSchlaf\n", "looks like a header.*--column id=kennung"),
        ("id,query\n1,fear\n1,sleep\n", "line 3.*second German query.*line 2"),
        ("id,query\nT 1,fear\n", "line 2.*holds a space"),
        ("id,query\n,fear\n", "line 2.*id is missing"),
        ("id,query\n1,\n", "line 2.*no query"),
        ("id,language,query\n1,Elvish,fear\n", "line 2.*'Elvish' is not a known language"),
        (workbook(a=[HEADER, *ROWS], b=[HEADER, *ROWS]), "--sheet"),
        (b"\xd0\xcf\x11\xe0 old Excel", "xlsx"),
        (gzip.compress(saved().encode())[:-12], "cut short"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_wrong_or_ambiguous_is_named(write, content, message):
    with pytest.raises(InputError, match=message):
        read_topics([write("topics.csv", content)], GERMAN)


def test_a_column_mapping_and_a_sheet_settle_it(write):
    path = write("t", workbook(a=[HEADER, *ROWS], b=[["Kennung", "Wortlaut", "query"], ["1", "Angst", "old"]]))
    options = Options(language="de", columns=(("id", "kennung"), ("query", "Wortlaut")), sheet="b")
    assert read_topics([path], options) == [Topic("1", {"de": "Angst"})]


@pytest.mark.parametrize("query", ['"time management"', '"Harte" Drogen', 'say "no'])
def test_quotes_in_plain_tab_separated_text_belong_to_the_query(write, query):
    assert read_topics([write("t.tsv", f"1\t{query}\n2\tx\n")], GERMAN)[0].queries == {"de": query}


@pytest.mark.parametrize("text", ["0ع", "µ²→№", "Ñ", "小"])
def test_valid_utf_8_is_never_taken_for_something_else(write, text):
    assert read_topics([write("t", f"1\t{text}")], GERMAN)[0].queries == {"de": text}


def test_russian_in_a_legacy_encoding_is_refused_not_garbled(write):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_topics([write("t", "1\tстрах перед экзаменами\n2\tбессонница", "cp1251")], GERMAN)


def test_a_number_that_a_spreadsheet_shows_with_zeros_keeps_them(write):
    book = openpyxl.Workbook()
    book.active.append(["id", "query"])
    book.active.append([7, "Angst"])
    book.active["A2"].number_format = "000"
    book.save(path := write("t.xlsx", b""))
    assert read_topics([path], GERMAN)[0].id == "007"


def test_written_text_is_never_a_formula():
    table = pd.DataFrame({"note": ["=1+1", "@x", "'=y", "plain"], "value": [-1.5, 0, 1, None]})
    assert render(table, "csv").decode() == "note,value\n'=1+1,-1.5\n'@x,0.0\n''=y,1.0\nplain,\n"
    cell = openpyxl.load_workbook(io.BytesIO(render(table, "xlsx"))).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


TEXT = st.text("ab ,;|\t\n\"'=+-@#`äéß中ع0", min_size=1, max_size=12).map(clean_text).filter(bool)
TEXTS = st.dictionaries(st.sampled_from(["de", "en", "fa", "id"]), TEXT, max_size=3)
TOPICS = st.builds(Topic, st.text("07e.-=NA'\",é", min_size=1, max_size=4), TEXTS.filter(bool), TEXTS, TEXTS)


@pytest.mark.parametrize("form", ["csv", "xlsx", "json"])
@given(topics=st.lists(TOPICS, min_size=1, max_size=4, unique_by=lambda topic: topic.id))
def test_written_topics_read_back(write, form, topics):
    path = write("topics", render(topic_table(topics), form))
    assert read_topics([path], Options(languages=("de", "id"))) == topics
