"""From the first-start link to a release, without a terminal."""

import hashlib
import re

from playwright.sync_api import expect

from assessment.management.sample import FILES
from assessment.workflows.meanings import edit_topic
from tests.browser.test_judging_page import on_show, press
from tests.cast import campaign_of, ids, qrels
from tests.live import join


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def finished(page):
    expect(page.get_by_text("Done.", exact=True)).to_be_visible(timeout=60_000)
    click(page, "Continue", "link")


def upload(page, kind, files, language=None):
    form = page.locator(f"#upload-{kind}")
    form.locator("[type=file]").set_input_files(files)
    if language:
        form.locator("select").select_option(language)
    form.locator("button").click()
    expect(page.get_by_text("Nothing is stored yet")).to_be_visible(timeout=60_000)
    click(page, "Import")
    finished(page)


def next_step(page, title):
    expect(page.locator(".lede")).to_have_text(f"The next step is {title}.")
    click(page, "Continue", "link")


def test_from_the_first_start_to_a_release(site, new_page):
    lead = new_page()
    join(lead, re.search(r"http\S+/join/\S+", site.log)[0])
    click(lead, "New campaign", "link")
    lead.fill("[name=name]", "Exam study")
    lead.fill("[name=languages]", "English, German, French, Spanish")
    click(lead, "Create")
    next_step(lead, "Topics")
    upload(lead, "topics", FILES / "topics.csv")
    next_step(lead, "Runs")
    upload(lead, "runs", sorted(FILES.glob("runs/*.de.run")), "de")
    next_step(lead, "Records")
    upload(lead, "records", FILES / "records.jsonl")
    next_step(lead, "Pool")
    pairs = int(lead.locator("tbody tr td").first.inner_text())
    lead.fill("[name=depth]", "1")
    click(lead, "Build the pool")
    finished(lead)
    next_step(lead, "People")
    lead.fill("[name=judgments_per_pair]", "2")
    click(lead, "Save")
    assessors = {"Anna": new_page(), "Ben": new_page()}
    for name, page in assessors.items():
        for field, value in [("name", name), ("native", "English"), ("further", "de, fr, es")]:
            lead.fill(f"[name={field}]", value)
        with lead.expect_navigation():
            click(lead, "Invite assessor")
        join(page, lead.locator(".link").inner_text())
        expect(page.get_by_text("has not opened yet")).to_be_visible()
    click(lead, "Set-up", "link")
    next_step(lead, "Open")
    click(lead, "Open the campaign")
    expect(lead.locator(".lede")).to_contain_text(f"0 of {pairs}")

    for page, first in zip(assessors.values(), "20", strict=True):
        page.reload()
        press(page, first, *"2" * (pairs - 1))
        expect(page.locator("#finished")).to_be_visible()
    click(lead, "Disagreements", "link")
    disputed = on_show(lead)
    expect(lead.locator(".given")).to_contain_text("Not relevant: Ben")
    lead.keyboard.press("1")
    expect(lead.get_by_text("There is none to settle")).to_be_visible()

    click(lead, "Open and close", "link")
    click(lead, "Close and release")
    with lead.expect_download() as download:
        click(lead, "Download release 1", "link")
    released = download.value.path().read_bytes()
    expect(lead.locator(".link")).to_have_text(hashlib.sha256(released).hexdigest())
    assert released.count(b" 2\n") == pairs - 1 and f" {disputed} 1\n".encode() in released


def test_the_dashboard_refreshes_itself(site, new_page):
    campaign = campaign_of({"T1": ids(2)})
    lead, anna = new_page(), new_page()
    lead.clock.install()
    join(lead, site.run("add_lead", "study", "Lea").stdout.strip())
    join(anna, site.invite("study", "anna", "en,de"))
    press(anna, "2")
    expect(anna.locator("#state")).to_have_text("Saved")
    expect(lead.locator(".lede")).to_contain_text("0 of 2")
    lead.clock.fast_forward(31_000)
    expect(lead.locator(".lede")).to_contain_text(f"{len(qrels(campaign))} of 2")


def test_an_open_judging_page_takes_up_an_edited_description(site, new_page):
    campaign = campaign_of({"T1": ids(4)})
    anna = new_page()
    join(anna, site.invite("study", "anna", "en,de"))
    topic = campaign.topics.get()
    edit_topic(topic, 1, {"queries": topic.queries, "descriptions": {"en": "All fear counts."}, "narratives": {}}, True)
    (stale,) = press(anna, "0")
    expect(anna.locator(".card:visible")).to_contain_text("All fear counts.")
    assert stale in press(anna, *"2222")
    expect(anna.locator("#finished")).to_be_visible()
    assert list(qrels(campaign).values()) == [2] * 4
