"""What an assessor is shown, and what not."""

import io
import re
from pathlib import Path

import pytest
from babel.messages.mofile import read_mo
from babel.messages.pofile import read_po

from assessment.models import Task
from assessment.workflows import campaigns
from assessment.workflows.pools import build_pool
from assessment.workflows.runs import store_runs
from assessment.workflows.topics import store_topics
from pooling.runs import ResultList, Run
from pooling.topics import Topic
from tests.cast import Desk, campaign_of, record

pytestmark = pytest.mark.django_db
ROOT = Path(__file__).parents[2]

TRANSLATED = record(
    "k1",
    title={"de": "Prüfungsangst im Studium", "en": "MACHINE TITLE"},
    abstract={"de": "Über die Ängste.", "en": "From the source: anxieties.", "fr": "MACHINE ABSTRACT"},
    keywords={"de": ["Angst", "Hochschule"]},
    machine_translated={"title": ["en"], "abstract": ["fr"]},
    further={"authors": ["Angst, J.", "Muster, E."], "source": "Zeitschrift", "year": 2019, "found_by": "SECRET"},
)


def page_for(item, languages="de,en"):
    return Desk(campaign_of({"T1": [item]}), "anna", languages).open().page


def test_the_record_shows_its_fields_with_query_words_marked_in_each_language():
    page = page_for(TRANSLATED)
    assert re.findall("<mark>(.*?)</mark>", page) == ["Prüfungsangst", "Angst", "Angst", "Ängste", "anxieties"]
    assert "Muster, E." in page and "Zeitschrift · 2019" in page and "<li>Hochschule</li>" in page


def test_a_source_translation_is_labelled_and_a_machine_translation_is_not_sent():
    page = page_for(TRANSLATED)
    assert "Supplied by the source · English" in page and "From the source" in page
    assert "MACHINE" not in page


def test_a_task_made_for_a_machine_translation_shows_it_alone_and_says_so():
    campaign = campaign_of({"T1": [TRANSLATED]})
    Task.objects.update(rendition="fr")
    page = Desk(campaign, "anna", "de,fr").open().page
    assert "MACHINE ABSTRACT" in page and "Machine translation · French" in page and "Ängste" not in page


def test_further_fields_are_shown_only_when_the_lead_asks():
    campaign = campaign_of({"T1": [TRANSLATED]})
    anna = Desk(campaign, "anna")
    assert "SECRET" not in anna.open().page
    campaigns.configure(campaign, shown_fields=["found_by"])
    assert "SECRET" in anna.open().page


def test_the_topic_comes_in_the_assessors_language_with_its_sisters_and_a_labelled_description():
    campaign = campaign_of({"T1": ["k1"]})
    anna = Desk(campaign, "anna").open()
    assert '<h1 class="query" lang="de" dir="ltr">Angst AND Prüfung</h1>' in anna.page
    assert '<dd lang="fr" dir="ltr">anxiété des examens</dd>' in anna.page
    assert "Description · English" in anna.page
    assert re.findall(r'class="part (\w+)" lang="en"', anna.page) == ["high", "partial"]
    store_topics(campaign, [Topic("T1", descriptions={"de": "Alles über Angst."})])
    assert "Alles über Angst." in anna.open().page and "exam fear" not in anna.page and "Description ·" not in anna.page


def test_markup_is_neither_shown_nor_run_and_comparisons_stay():
    abstract = "<p>It held, <i>p</i> < .05 &amp; d > 1.</p><script>alert(1)</script>"
    page = page_for(record('"><b>', abstract={"de": abstract}, keywords={"de": ["<img src=x onerror=alert(1)>"]}))
    assert "<p>It held, p &lt; .05 &amp; d &gt; 1.</p>" in page
    assert not re.search("<script>|<img src=x|<b>", page)


def test_a_record_without_an_abstract_says_so():
    assert "This record has no abstract" in page_for(record("k1", abstract={}))


def test_right_to_left_text_has_its_direction():
    assert '<h2 lang="fa" dir="rtl">اضطراب' in page_for(record("k1", "fa", title={"fa": "اضطراب"}), "fa")


def test_nothing_of_a_colleagues_grade_a_system_or_a_rank_is_sent():
    campaign = campaign_of({"T1": ["k1"]}, judgments_per_pair=2)
    store_runs(campaign, [("", Run("secret-run", "secret-system", "de", lists={"T1": ResultList(["k1"])}))], "runs")
    build_pool(campaign)
    anna, ben = Desk(campaign, "secret-anna"), Desk(campaign, "ben")

    def sent_to_ben():
        pages = [ben.open().page, ben.send().text, ben.client.get(ben.path + "history/").text]
        return re.sub(r'(csrfmiddlewaretoken" value|data-now)="\w+"', "", "".join(pages))

    card = anna.open().deck[0]
    before = sent_to_ben()
    anna.give(card, grade=2, note="secret-note")
    assert sent_to_ben() == before
    assert "Title k1" in before and not re.search("secret|rank", before)


@pytest.mark.parametrize(
    ("languages", "code", "label"),
    [
        ("de", "de", "Teilweise relevant"),
        ("fr,de", "fr", "Très pertinent"),
        ("it,es", "es", "Muy relevante"),
        ("it", "en", "Not relevant"),
    ],
)
def test_pages_come_in_the_assessors_language(languages, code, label):
    anna = Desk(campaign_of({"T1": ["k1"]}), "anna", languages)
    del anna.client.cookies["django_language"]
    assert f'<html lang="{code}">' in anna.open().page and label in anna.page


@pytest.mark.parametrize("code", ["de", "fr", "es"])
def test_every_message_is_translated_and_compiled(code):
    folder = ROOT / "assessment" / "locale" / code / "LC_MESSAGES"
    source, compiled = (
        {message.id: message.string for message in read(io.BytesIO((folder / name).read_bytes())) if message.id}
        for read, name in [(read_po, "django.po"), (read_mo, "django.mo")]
    )
    assert source == compiled and all(source.values())
    templates = "".join(path.read_text() for path in (ROOT / "templates").rglob("*.html"))
    assert {text for _, text in re.findall(r"""{% translate (["'])(.+?)\1""", templates)} <= source.keys()
