"""Uploads, their previews, and the worker."""

import subprocess

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from assessment import worker
from assessment.models import Job, Topic, UploadPart
from assessment.workflows import jobs
from assessment.workflows.transactions import alone
from tests.assessment.test_imports import COMPA
from tests.cast import campaign_of, lead_of
from tests.live import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def campaign():
    return campaign_of({"T1": ["k1"]})


@pytest.fixture
def lead(campaign):
    return lead_of(campaign)


def upload(lead, kind, text, name="file.csv", **form):
    files = [SimpleUploadedFile(name, own.encode()) for own in ([text] if isinstance(text, str) else text)]
    return lead.post(f"/campaigns/study/manage/upload/{kind}/", form | {"files": files}).url


def after_work(lead, page, **form):
    if form:
        lead.post(page, form)
    worker.work()
    return lead.get(page)


def stored():
    models = [model for model in apps.get_app_config("assessment").get_models() if model not in (Job, UploadPart)]
    return [list(model.objects.order_by("id").values()) for model in models]


@pytest.mark.parametrize(
    ("kind", "text", "form", "said"),
    [
        ("topics", "id,query_de\nT1,Neu\nT2,Schlaf\n", {}, "1 new, 1 changed"),
        ("records", "id,title\nk1,Anders\nk2,Neu\n", {"language": "de"}, "1 new, 1 known"),
        ("runs", "T1 Q0 k2 1 2 t\n", {"language": "de"}, "1 hit for 1 topic"),
        ("pool", "T1 k1\nT1 k2\n", {}, "2 pairs, 1 of them new"),
        ("judgments", "T1 0 k1 2\n", {}, "1 new, 0 known"),
        ("compa", COMPA.replace("crainte", "Furcht"), {"language": "de", "column_0": "title"}, "1 topic read: 1 new"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isalpha() else "",
)
def test_a_preview_says_what_the_import_then_does_and_stores_nothing(lead, kind, text, form, said):
    before = stored()
    page = upload(lead, kind, text)
    worker.work()
    preview = after_work(lead, page, again="", **form)
    assert said in preview.text and "Nothing is stored yet" in preview.text and preview.context["rows"]
    assert stored() == before
    result = after_work(lead, page, confirm="", **form)
    assert said in result.text and "Done." in result.text
    assert stored() != before and not UploadPart.objects.exists()


def test_unknown_columns_are_offered_for_mapping_and_only_a_previewed_mapping_is_imported(lead):
    page = upload(lead, "topics", "Kennung;Wortlaut;Alt\nT7;Schlaf;Traum\n", name="Themen.csv")
    refused = after_work(lead, page)
    assert "Themen.csv" in refused.context["job"].result["error"] and "/tmp" not in refused.text
    assert [column[::2] for column in refused.context["form"].columns] == [
        ["Kennung", "T7"],
        ["Wortlaut", "Schlaf"],
        ["Alt", "Traum"],
    ]
    assert after_work(lead, page, column_0="id", column_1="query_de").context["rows"] == [["T7", "Schlaf"]]
    other = {"column_0": "id", "column_2": "query_de", "confirm": ""}
    assert after_work(lead, page, **other).context["rows"] == [["T7", "Traum"]] and Topic.objects.count() == 1
    after_work(lead, page, **other)
    assert Topic.objects.get(key="T7").queries == {"de": "Traum"}


def test_files_of_one_name_and_files_of_several_parts_arrive_whole(lead, monkeypatch):
    monkeypatch.setattr(jobs, "PART_SIZE", 7)
    page = upload(lead, "topics", ["id,query_de\nT7,Schlaf\n", "id,query_fr\nT7,sommeil\n"])
    assert after_work(lead, page).context["rows"] == [["T7", "Schlaf", "sommeil"]]
    lead.post(page, {"discard": ""})
    assert not UploadPart.objects.exists()


def test_an_upload_past_the_limit_or_empty_is_refused(lead, monkeypatch):
    assert "empty" in after_work(lead, upload(lead, "topics", "")).text
    monkeypatch.setattr(jobs, "UPLOAD_LIMIT", 5)
    assert "at most" in lead.get(upload(lead, "topics", "id,query_de\n")).text and Job.objects.count() == 1


def test_a_job_that_keeps_dying_fails_and_holds_up_no_other(campaign):
    running, behind = (jobs.enqueue(campaign, "duplicates", name) for name in "ab")
    Job.objects.filter(id=running.id).update(state="running", attempts=jobs.ATTEMPTS_LIMIT)
    worker.work()
    assert "cut off" in Job.objects.get(id=running.id).result["error"] and Job.objects.get(id=behind.id).state == "done"


def test_a_job_whose_worker_lives_is_left_alone(campaign, site):
    with alone("worker"):
        jobs.enqueue(campaign, "duplicates", "in hand")
        Job.objects.update(state="running", attempts=1)
        with pytest.raises(subprocess.TimeoutExpired):
            site.run("work", timeout=2)
        assert Job.objects.values_list("state", "attempts").get() == ("running", 1)


def test_a_restarted_server_finishes_the_job_that_was_cut_off(campaign, site):
    site.kill()
    jobs.enqueue(campaign, "topics", "cut off", [("t.csv", [b"id,query_de\nT7,Schlaf\n"])])
    Job.objects.update(state="running", attempts=1)
    site.start()
    wait_until(lambda: Job.objects.get().state == "done", seconds=30)
    assert Topic.objects.filter(key="T7").exists()
