"""Invitations and roles."""

import logging
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from assessment.logs import WithoutSecrets
from assessment.models import Invitation
from assessment.workflows import people
from tests.cast import Desk, campaign_of, lead_of, signed_in
from tests.live import PASSWORD

pytestmark = pytest.mark.django_db
PEOPLE = "/campaigns/study/manage/people/"


@pytest.fixture
def campaign():
    return campaign_of({"T1": ["k1", "k2"]})


def join(link, password=PASSWORD, client=None):
    return (client or Client()).post(link[link.index("/join/") :].strip(), {"password": password}, follow=True)


def test_a_link_needs_only_a_password_leads_to_the_first_record_and_works_once(campaign, quadrel):
    link = quadrel("add_assessor", "study", "Anna Müller", "--languages", "German,en").out
    assert join(link, "password").context["form"].errors
    assert "data-record" in join(link).text
    assert join(link, "another long phrase").status_code == 404
    response = Client().post("/sign-in/", {"username": "Anna Müller", "password": PASSWORD}, follow=True)
    assert "/campaigns/study/judge/" in response.text


def test_a_link_expires(campaign, quadrel):
    link = quadrel("add_lead", "study", "Lea").out
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert join(link).status_code == 404


def test_a_new_link_replaces_the_password_and_the_old_link_but_keeps_the_work(campaign, quadrel):
    anna = Desk(campaign, "anna").open()
    anna.give(grade=2)
    old, new = (quadrel("add_assessor", "study", "anna", "--languages", "de").out for _ in range(2))
    assert join(old).status_code == 404
    assert "1 erledigt" in join(new).text
    assert User.objects.count() == 1 and anna.client.get(anna.path).status_code == 302


def test_namesakes_in_two_campaigns_get_accounts_of_their_own(campaign, quadrel):
    campaign_of({"T1": ["k1"]}, "other")
    for slug in ("study", "other"):
        join(quadrel("add_assessor", slug, "Anna", "--languages", "de").out)
    assert sorted(User.objects.values_list("username", flat=True)) == ["anna", "anna-2"]


def test_someone_signed_in_can_take_a_role_with_their_account(campaign):
    lead = lead_of(campaign)
    link = lead.post(PEOPLE, {"action": "assessor", "name": "Lea", "native": "Deutsch"}).context["invited"]["link"]
    assert "data-record" in lead.post(link, {"as_current": ""}, follow=True).text
    assert User.objects.count() == 1


def test_a_lead_gets_no_link_into_an_account_with_wider_rights(campaign):
    lead, anna = lead_of(campaign), Desk(campaign, "anna")
    ask = {"action": "link", "assessor": anna.assessor.id}
    early = lead.post(PEOPLE, ask).context["invited"]["link"]
    lead_of(campaign_of({"T1": ["k1"]}, "other"), "anna")
    assert "Ask the administrator" in lead.post(PEOPLE, ask).text
    assert join(early).status_code == 404


def test_the_first_link_creates_the_administrator_and_no_second_is_made(campaign):
    assert "/campaigns/study/manage/" in join(f"/join/{people.invite_administrator()}/").text
    assert people.invite_administrator() is None


def test_a_lead_renews_a_fellow_leads_password_or_ends_their_role(campaign):
    lead, luis = lead_of(campaign), lead_of(campaign, "luis")
    renew = {"action": "lead-link", "lead": luis.user.id}
    assert "pooled pairs" in join(lead.post(PEOPLE, renew).context["invited"]["link"]).text
    assert User.objects.count() == 2 and User.objects.get(username="luis").check_password(PASSWORD)
    unused = lead.post(PEOPLE, renew).context["invited"]["link"]
    lead.post(PEOPLE, renew | {"action": "lead-remove"})
    assert join(unused).status_code == 404 and list(campaign.leads.all()) == [lead.user]
    admin = signed_in("admin", is_superuser=True).user
    campaign.leads.add(admin)
    assert "Ask the administrator" in lead.post(PEOPLE, renew | {"lead": admin.id}).text


def test_a_lead_changes_an_assessors_languages(campaign):
    anna = Desk(campaign, "anna", "fr").open()
    lead_of(campaign).post(PEOPLE, {"action": "languages", "assessor": anna.assessor.id, "languages": "fr, German"})
    assert anna.records == [] and len(anna.open().records) == 2


def test_a_lead_invites_another_lead(campaign):
    link = lead_of(campaign).post(PEOPLE, {"action": "lead", "lead-name": "Luis"}).context["invited"]["link"]
    assert "pooled pairs" in join(link).text
    assert not User.objects.get(username="luis").is_superuser


@pytest.mark.parametrize(
    "end", [lambda: Session.objects.update(expire_date=timezone.now()), lambda: User.objects.update(is_active=False)]
)
def test_an_expired_session_or_a_closed_account_is_signed_out(campaign, end):
    anna = Desk(campaign, "anna").open()
    end()
    assert anna.send(anna.answer(grade=1)).status_code == 401


def test_pages_forbid_inline_script_and_caching():
    response = Client().get("/")
    assert response.status_code == 200 and response["Cache-Control"] == "no-store"
    assert "default-src 'self'" in response["Content-Security-Policy"]


def test_a_links_token_stays_out_of_the_log():
    entry = logging.makeLogRecord({"name": "django.request", "msg": "Forbidden: %s", "args": ("/join/a-b_C9/",)})
    assert WithoutSecrets().format(entry) == "Forbidden: /join/.../"


def test_a_second_reader_starts_with_their_imported_grades_counted(quadrel, write):
    campaign = campaign_of({"T1": ["k1", "k2", "k3", "k4", "k5"]})
    quadrel("import_judgments", "study", write("ben.qrels", "T1 0 k1 1\nT1 0 k2 0\n"))
    people.add_assessor(campaign, "anna", ["de"])
    assert Desk(campaign, "ben").open().progress == (2, 2)
