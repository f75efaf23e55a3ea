import pytest

from pooling import languages


@pytest.mark.parametrize(
    ("code", "spellings"),
    [
        ("de", "de|ger|deu|German|Deutsch|de-DE|DE_at| allemand |German (Austria)"),
        ("es", "esp|spa|Español|espanol"),
        ("zh", "zho|chi|zh-Hant|cmn"),
    ],
)
def test_every_spelling_gives_one_code(code, spellings):
    assert {languages.resolve(spelling) for spelling in spellings.split("|")} == {code}


@pytest.mark.parametrize("spelling", ["", "German English", "de;en", "xx", "12", "de\0"])
def test_what_names_no_single_language_is_not_guessed(spelling):
    assert languages.find(spelling) is None


def test_direction_follows_the_script():
    assert [languages.direction(code) for code in ("ar", "he", "fa", "ur", "de", "zh", "und")] == [
        *["rtl"] * 4,
        "ltr",
        "ltr",
        "auto",
    ]


def test_detection_finds_an_unexpected_language_when_it_is_plain():
    text = "Faalangst bij studenten in het hoger onderwijs"
    assert (languages.detect(text, ["de"]), languages.detect("2019 (3)")) == ("nl", "und")
