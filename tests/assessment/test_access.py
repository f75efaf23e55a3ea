"""Every address, as everyone, with data that could leak."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from assessment.models import Duplicate, Job, System, Task
from assessment.views.manage.overview import DOWNLOADS
from assessment.workflows import releases
from tests.cast import Desk, campaign_of, lead_of, record, signed_in

pytestmark = pytest.mark.django_db

# Whatever any form could be told.
ACTIONS = [
    {"action": action}
    for action in (
        "close",
        "token",
        "revoke",
        "exclude",
        "link",
        "lead",
        "harvest",
        "try",
        "save",
        "lead-link",
        "lead-remove",
        "languages",
    )
] + [{name: ""} for name in ("accept", "reopen", "discard", "search")]


def routes(patterns=None, prefix="/"):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


@pytest.fixture
def study():
    pool = {"T1": [record(key, title={"de": "SECRET title"}) for key in ("k1", "k2", "k3")]}
    study = campaign_of(pool, name="SECRET name", judgments_per_pair=2)
    study.anna, ben = Desk(study, "anna").open(), Desk(study, "SECRET-ben").open()
    study.anna.finish(2)
    ben.give(flag="broken", note="SECRET note")
    ben.finish(0)
    study.lead = lead_of(study)
    study.token = releases.issue_token(study, study.lead.user, "SECRET token")
    releases.close_campaign(study)
    releases.open_campaign(study)
    study.numbers = {
        "topics": study.topics.get().id,
        "systems": System.objects.create(
            campaign=study, name="SECRET system", url="http://127.0.0.1:1/solr/x", password="hunter2"
        ).id,
        "jobs": Job.objects.create(campaign=study, title="SECRET job", state="done", result={"report": ["SECRET"]}).id,
    }
    Duplicate.objects.create(campaign=study, keys=["k1", "k2"], reason="SECRET")
    return study


def addresses(study, slug="study"):
    for route in routes():
        route = route.replace("<slug:slug>", slug).replace("<slug:kind>", "topics").replace("<slug:token>", "none")
        route = re.sub(r"(\w+)/<int:number>", lambda match: f"{match[1]}/{study.numbers[match[1]]}", route)
        yield from dict.fromkeys(route.replace("<slug:name>", name) for name in [*DOWNLOADS, "release-1"])


def form_for(study):
    ids = {"assessor": study.anna.assessor.id, "pair": study.pairs.first().id, "token": study.tokens.get().id}
    ids |= {"duplicate": study.duplicates.get().id, "earlier": study.id, "lead": study.lead.user.id, "languages": "fr"}
    return ids | {
        "state": "confirmed",
        "grade": 1,
        "revision": 1,
        "record": "k1",
        "language": "fr",
        "name": "x",
        "lead-name": "x",
        "topic": "T1",
        "depth": 1,
    }


def snapshot(study):
    study.refresh_from_db()
    related = [
        "assessors",
        "duplicates",
        "jobs",
        "pairs",
        "records",
        "systems",
        "tokens",
        "topics",
        "releases",
        "invitations",
    ]
    return [
        study.state,
        list(Task.objects.filter(pair__campaign=study).order_by("id").values()),
        *(list(getattr(study, name).order_by("id").values()) for name in related),
    ]


def test_strangers_see_nothing_and_change_nothing(study):
    other = campaign_of({"T1": ["x1"]}, "other")
    rival = lead_of(other, "rival")
    rival_token = {"Authorization": f"Bearer {releases.issue_token(other, rival.user, 'theirs')}"}
    strangers = {
        "visitor": Client(),
        "outsider": signed_in("outsider"),
        "rival": rival,
        "foreign assessor": Desk(other, "cem").client,
        "anna": study.anna.client,
    }
    before = snapshot(study)
    for who, client in strangers.items():
        for path in addresses(study):
            guarded = "/study/" in path and not (who == "anna" and "/judge/" in path)
            posts = ACTIONS if guarded and "/export/" not in path and "/api/" not in path else [{}] * guarded
            responses = [
                client.get(path, headers=rival_token),
                *(client.post(path, form_for(study) | action, headers=rival_token) for action in posts),
            ]
            for response in responses:
                if guarded:
                    expected = {401} if "/api/" in path else {302} if who == "visitor" else {404, 405}
                    assert response.status_code in expected, (who, path)
                secrets = "SECRET.(ben|note|system|job|token)" if who == "anna" else "SECRET"
                assert not re.search(secrets, response.text), (who, path)
            if who == "anna" and path.endswith("/judge/"):
                before = snapshot(study)  # Opening her own page notes that she was there.
    assert snapshot(study) == before


def test_another_campaigns_lead_cannot_reach_these_objects_through_their_own_pages(study):
    other = campaign_of({"T1": ["x1"]}, "other")
    rival = lead_of(other, "rival")
    token = {"Authorization": f"Bearer {releases.issue_token(other, rival.user, 'theirs')}"}
    before = snapshot(study)
    for path in addresses(study, "other"):
        if "/other/" in path:
            assert b"SECRET" not in rival.get(path, {"pair": study.pairs.first().id}, headers=token).getvalue(), path
            for action in [] if "/export/" in path or "/api/" in path else [{}, *ACTIONS]:
                assert b"SECRET" not in rival.post(path, form_for(study) | action, follow=True).getvalue(), path
    assert snapshot(study) == before and not other.jobs.filter(kind="reuse").exists()


def test_the_lead_sees_every_page_but_no_solr_password_and_cannot_register_an_address(study):
    seen = b""
    for path in addresses(study):
        if "/study/manage/" in path or "/api/" in path:
            response = study.lead.get(path, headers={"Authorization": f"Bearer {study.token}"})
            assert response.status_code == (
                404 if path.endswith("systems/solr/") else 405 if "/upload/" in path else 200
            ), path
            seen += response.getvalue()
    assert all(f"SECRET{what}".encode() in seen for what in (" title", " note", "-ben", " system", " job", " token"))
    page = f"/campaigns/study/manage/systems/{study.numbers['systems']}/"
    assert b"hunter2" not in seen + signed_in("admin", is_superuser=True).get(page).content
    change = {"action": "save", "name": "x", "url": "http://127.0.0.1:2/solr/y", "parameters": "shards=y"}
    assert study.lead.post(page, change).status_code == 404
    study.lead.post("/campaigns/study/manage/systems/embedded/", change | {"parameters": ""})
    assert sorted(System.objects.values_list("url", flat=True)) == ["", "http://127.0.0.1:1/solr/x"]


def test_only_those_who_lead_can_start_a_campaign(study):
    form = {"name": "Study", "languages": "de", "grades": "0 1"}
    assert study.anna.client.post("/new-campaign/", form).status_code == 404
    assert study.lead.post("/new-campaign/", form).url == "/campaigns/study-2/manage/setup/"
