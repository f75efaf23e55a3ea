"""Guards that ordinary use never meets, so that no other test would notice their loss."""

import html
import io
import json
import re
import zipfile
from pathlib import Path
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest
import waitress
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.template import engines
from django.test import Client

from assessment import home, worker
from assessment import settings as shipped
from assessment.management import sample
from assessment.models import Job, Task
from assessment.reports.results import bundle, pages
from assessment.reports.results.exhibits import Exhibit, Part
from assessment.workflows import jobs, people, releases
from pooling import figures
from pooling.engines.interface import Search
from pooling.engines.solr import Solr
from pooling.engines.solr_http import Address
from pooling.errors import InputError
from pooling.formats import latex, markup, objects, workbooks
from pooling.formats.options import Options
from pooling.formats.output import render
from pooling.formats.records import read_records
from pooling.formats.runs import read_runs
from pooling.formats.topics import read_topics
from tests.cast import Desk, campaign_of, lead_of, signed_in
from tests.live import PASSWORD

pytestmark = pytest.mark.django_db
MANAGE = "/campaigns/study/manage/"
GERMAN = Options(language="de")
MARKUP = '"><i>&amp;'
PART = Part("part", "Title", lambda study: None)


@pytest.fixture
def campaign():
    return campaign_of({"T1": ["k1", "k2"]})


@pytest.fixture
def told(monkeypatch):
    """What the web server would be told. It never listens."""
    options = {}

    def create_server(application, **given):
        options.update(given)
        raise OSError(0, "not listening")

    monkeypatch.setattr(waitress, "create_server", create_server)
    monkeypatch.setattr(settings, "ALLOWED_HOSTS", list(settings.ALLOWED_HOSTS))
    return options


@pytest.mark.parametrize("command", ["serve", "demo"])
def test_a_server_keeps_to_loopback_and_takes_no_body_far_past_the_upload_limit(quadrel, told, command):
    with pytest.raises(CommandError, match="not listening"):
        quadrel(command)
    assert told["host"] == "127.0.0.1"
    assert jobs.UPLOAD_LIMIT < told["max_request_body_size"] < 1.1 * jobs.UPLOAD_LIMIT


def test_debugging_is_off():
    assert shipped.DEBUG is False  # Not django.conf's, which the test runner turns off.


def test_the_first_start_makes_no_account(site):
    assert "/join/" in site.log and not User.objects.exists()


def test_each_home_gets_its_own_secret_key_and_keeps_it(tmp_path):
    key = home.secret(tmp_path / "secret-key")
    assert len(key) >= 50 and home.secret(tmp_path / "secret-key") == key != settings.SECRET_KEY


def test_each_demo_gets_its_own_password(settings, tmp_path):
    User.objects.create(username="lead")  # As after the first start, so that nothing is loaded.
    passwords = set()
    for name in ("one", "other"):
        settings.QUADREL_HOME = tmp_path / name
        passwords.add(sample.load_sample())
    assert len(passwords) == 2


def test_of_two_who_open_one_link_at_once_only_the_first_gets_in(campaign):
    token = people.invite_lead(campaign, "Lea")
    first, second = people.find_invitation(token), people.find_invitation(token)
    assert people.accept(first, PASSWORD) and people.accept(second, PASSWORD) is None
    assert campaign.leads.count() == 1


def test_a_campaigns_link_makes_no_administrator(campaign):
    assessor = people.add_assessor(campaign, "Anna", ["de"])
    for token in (people.invite_lead(campaign, "Lea"), people.invite_assessor(assessor)):
        Client().post(f"/join/{token}/", {"password": PASSWORD})
    assert [user.is_superuser for user in User.objects.all()] == [False, False]


def test_a_token_opens_no_other_campaign_of_its_lead(campaign):
    lead = lead_of(campaign).user
    campaign_of({"T1": ["x1"]}, "other").leads.add(lead)
    headers = {"Authorization": f"Bearer {releases.issue_token(campaign, lead, 'script')}"}
    assert Client().get("/api/study/qrels", headers=headers).status_code == 200
    assert Client().get("/api/other/qrels", headers=headers).status_code == 401


def test_another_campaigns_objects_are_not_found_from_ones_own(campaign):
    other = campaign_of({"T1": ["x1", "x2"]}, "other")
    lead, rival, cem = lead_of(campaign), lead_of(other, "rival"), Desk(other, "cem")
    duplicate = other.duplicates.create(keys=["x1", "x2"])
    assert lead.get(f"{MANAGE}topics/{other.topics.get().id}/").status_code == 404
    for path, form in [
        ("duplicates/", {"state": "confirmed", "duplicate": duplicate.id}),
        ("people/", {"action": "languages", "assessor": cem.assessor.id, "languages": "fr"}),
        ("people/", {"action": "lead-remove", "lead": rival.user.id}),
    ]:
        assert lead.post(MANAGE + path, form).status_code == 404, form


def test_a_refused_solr_form_does_not_send_the_password_back(campaign):
    form = {"action": "save", "name": "base", "url": "no address", "user": "lead", "password": "hunter2"}
    page = signed_in("admin", is_superuser=True).post(MANAGE + "systems/solr/", form).text
    assert "must look like" in page and "hunter2" not in page


def test_a_refused_solr_address_is_not_repeated_with_its_password(campaign, quadrel):
    with pytest.raises(CommandError, match="must look like") as refusal:
        quadrel("harvest", "study", "--system", "base", "--url", "lead:hunter2@127.0.0.1/solr/core")
    assert "hunter2" not in str(refusal.value)


def test_solr_is_sent_no_local_parameters_or_macros():
    request = Solr(Address("http://solr.invalid/solr/core")).request(Search("T1", "de", "{!lucene}a ${b}", 10))
    assert parse_qs(urlsplit(request).query)["q"] == [r"\{\!lucene\}a $\{b\}"]


def test_names_queries_and_notes_are_text_on_the_pages(campaign):
    campaign.name = MARKUP
    campaign.save(update_fields=["name"])
    campaign.topics.update(queries={"de": MARKUP})
    anna, lead = Desk(campaign, "anna").open(), lead_of(campaign)
    anna.give(grade=1, note=MARKUP)
    seen = [anna.client.get(anna.path + path) for path in ("", "history/")]
    seen += [lead.get(MANAGE + path) for path in ("", "topics/", "settings/", "results/lists/")]
    for response in seen:
        assert html.escape(MARKUP) in response.text and "><i>&" not in response.text, response.request["PATH_INFO"]


def test_headers_cells_and_links_are_text_in_a_results_table():
    exhibit = Exhibit(pd.DataFrame({f"A{MARKUP}": [MARKUP], "B": [MARKUP]}), links={"B": [MARKUP]})
    table = ElementTree.fromstring(pages.section(PART, exhibit, "", drawn=False)["table"])
    assert list(table.itertext()) == [f"A{MARKUP}", "B", MARKUP, MARKUP]
    assert table.find(".//a").attrib == {"href": MARKUP}


def test_labels_and_links_are_text_in_a_figure():
    names = [MARKUP, r"$\unknown$"]
    drawing = figures.differences(pd.Series([1.0, -1.0], names), "Difference", [MARKUP])
    figure = ElementTree.fromstring(pages.figure(PART, Exhibit(pd.DataFrame(), figure=drawing)))
    assert set(names) <= {text.text for text in figure.iter("text")}
    assert figure.find(".//a").get("href") == MARKUP


def test_the_policy_allows_only_the_sites_own_files():
    directives = [part.split() for part in Client().get("/")["Content-Security-Policy"].split(";")]
    assert {source for _, *sources in directives for source in sources} == {"'self'", "'none'"}


def test_no_template_has_inline_script():
    templates = [path for folder in engines["django"].dirs for path in Path(folder).rglob("*.html")]
    inline = re.compile(r"<script(?![^>]* src=)|\s(on[a-z]+|hx-on[\w:-]*)=|javascript:")
    assert templates and [path.name for path in templates if inline.search(path.read_text("utf-8"))] == []


@pytest.mark.django_db(transaction=True)
def test_the_downloaded_report_has_its_own_policy_and_escapes_the_methods(campaign, monkeypatch):
    Desk(campaign, "anna").finish()
    monkeypatch.setattr(bundle, "methods", lambda study: "50% & more")
    monkeypatch.setattr(bundle, "REPORTS", {})
    lead = lead_of(campaign)
    job = lead.post(MANAGE + "results/report/", {}).url
    worker.work()
    archive = zipfile.ZipFile(io.BytesIO(lead.get(job + "?download").getvalue()))
    assert b"""http-equiv="Content-Security-Policy" content="default-src 'none';""" in archive.read(
        "study-report/report.html"
    )
    assert rb"50\% \& more" in archive.read("study-report/latex/all-tables.tex")


def test_commands_are_text_in_every_part_of_the_latex():
    typed, escaped = r"\input{x} 5%", r"\textbackslash{}input\{x\} 5\%"
    code = latex.document([(typed, latex.noted(latex.table([typed], [[typed]], [False]), [typed]))])
    assert code.count(escaped) == 4


@pytest.mark.parametrize("start", "=+-@")
def test_no_header_or_cell_of_a_csv_starts_a_formula(start):
    assert render(pd.DataFrame({f"{start}a": [f"{start}b"]}), "csv").decode() == f"'{start}a\n'{start}b\n"


def test_an_entity_from_an_unread_dtd_is_refused_not_dropped(write):
    text = '<!DOCTYPE topics SYSTEM "topics.dtd"><topics><top><num>1</num><query>a &e;</query></top></topics>'
    with pytest.raises(InputError, match="entity 'e'"):
        read_topics([write("topics.xml", text)], GERMAN)


def workbook_with(change=lambda sheet: sheet):
    """A workbook of one topic, with `change` applied to its sheet's XML."""
    book, plain, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["id", "query"])
    book.active.append([7, "fear"])
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if "worksheets/" in name else source.read(name))
    return changed.getvalue()


def test_an_entity_in_a_workbook_is_refused(write):
    def with_entity(sheet):
        declared = sheet.replace(b"<worksheet", b'<!DOCTYPE worksheet [<!ENTITY e "8">]><worksheet')
        return declared.replace(b"<v>7</v>", b"<v>&e;</v>")

    assert read_topics([write("plain.xlsx", workbook_with())], GERMAN)[0].id == "7"
    with pytest.raises(InputError, match="no readable"):
        read_topics([write("entity.xlsx", workbook_with(with_entity))], GERMAN)


def test_a_scripts_upload_past_the_limit_is_refused(campaign, monkeypatch):
    monkeypatch.setattr(jobs, "UPLOAD_LIMIT", 5)
    headers = {"Authorization": f"Bearer {releases.issue_token(campaign, lead_of(campaign).user, 'script')}"}
    response = Client().post("/api/study/runs?name=r", "T1 Q0 k1 1 1 r\n", "text/plain", headers=headers)
    assert response.status_code == 400 and not Job.objects.exists()


def test_a_workbook_that_unpacks_past_the_limit_is_refused(write, monkeypatch):
    content = workbook_with()
    monkeypatch.setattr(workbooks, "WHOLE_FILE_LIMIT", len(content))
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        read_topics([write("topics.xlsx", content)], GERMAN)


@pytest.mark.parametrize(
    ("module", "limit", "content", "message"),
    [
        (objects, "WHOLE_FILE_LIMIT", json.dumps([{"id": "k1", "title": "word " * 40}], indent=1), "One JSON document"),
        (markup, "LINE_LIMIT", "<PubmedArticleSet><PubmedArticle>" + "word " * 40, "An element is longer"),
    ],
    ids=["json", "xml"],
)
def test_a_document_or_element_past_its_limit_is_refused(write, monkeypatch, module, limit, content, message):
    monkeypatch.setattr(module, limit, 100)
    with pytest.raises(InputError, match=message):
        list(read_records(write("records", content), GERMAN))


def test_a_text_may_have_a_million_characters_and_no_more(write):
    def read(length):
        return list(read_records(write("records", json.dumps({"id": "k1", "title": "a" * length})), GERMAN))

    assert read(1_000_000)
    with pytest.raises(InputError, match="limit of 1,000,000 characters"):
        read(1_000_001)


def test_an_id_may_have_500_characters_and_no_more(write):
    assert read_runs(write("run", f"T1 Q0 {'k' * 500} 1 1 r\n"), GERMAN)
    with pytest.raises(InputError, match="limit of 500 characters"):
        read_runs(write("run", f"T1 Q0 {'k' * 501} 1 1 r\n"), GERMAN)


def test_a_name_may_have_200_characters_and_no_more(campaign, quadrel):
    quadrel("add_lead", "study", "a" * 200)
    with pytest.raises(CommandError, match="1 to 200 characters"):
        quadrel("add_lead", "study", "a" * 201)


def test_topics_records_and_a_pool_can_be_imported_again_without_effect(campaign, quadrel, write):
    given = {"topics": "id,query_de\nT2,Schlaf\n", "records": "id,language,title\nk3,de,Schlaf\n", "pool": "T2 k3\n"}

    def after_importing():
        for kind, content in given.items():
            quadrel(f"import_{kind}", "study", write(kind, content))
        return [
            list(rows.order_by("id").values())
            for rows in (campaign.topics, campaign.records, campaign.pairs, Task.objects)
        ]

    assert after_importing() == after_importing()


def test_an_imports_error_names_file_line_column_value_and_remedy(campaign, quadrel, write):
    path = write("grades.csv", "topic,docno,grade\nT1,k1,1\nT1,k 2,1\n")
    with pytest.raises(CommandError) as refusal:
        quadrel("import_judgments", "study", path)
    place, _, message = str(refusal.value).partition(": ")
    assert place == f"{path}, line 3, column 'docno'"
    assert "'k 2'" in message and "Replace it" in message


@pytest.mark.parametrize(
    "url",
    ["http://ann:hunter2@127.0.0.1:1/solr/x", "ann:hunter2@127.0.0.1:1/solr/x", "http://ann:p/@hunter2@127.0.0.1:1/x"],
)
def test_a_refused_form_does_not_repeat_a_password_typed_inside_the_address(db, url):
    campaign_of({"T1": ["k1"]})
    form = {"action": "save", "name": "s", "url": url, "parameters": "no assignment"}
    page = signed_in("admin", is_superuser=True).post("/campaigns/study/manage/systems/solr/", form).text
    assert "ann@127.0.0.1:1" in page and "hunter2" not in page
