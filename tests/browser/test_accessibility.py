"""Every page, with the demo's content, under axe."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.contrib.auth.models import User

from assessment.management.sample import FILES, load_sample
from assessment.models import Campaign, Duplicate, Job, System
from assessment.reports.results.choices import REPORTS
from assessment.workflows.jobs import enqueue
from tests.live import join, wait_until


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 360)])
def test_no_page_has_an_axe_violation_or_scrolls_sideways(site, new_page, scheme, width):
    load_sample()
    page = new_page(color_scheme=scheme, viewport={"width": width, "height": 768})

    def check(path=None):
        if path:
            page.goto(site.url + path)
        page.wait_for_function("() => !document.querySelector('figure:empty, .later')", timeout=30_000)
        results = Axe().run(page)
        assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url

    link = site.invite("demo", "anna", "fr,en")
    for path in ("/", "/nowhere/", "/join/used/", link.removeprefix(site.url)):
        check(path)
    join(page, link)
    check()
    for key in ("2", "b", "g", "?", "f"):
        page.keyboard.press(key)
        check()
    page.click("[value=broken]")
    page.keyboard.press("n")
    check()
    page.wait_for_selector("#status[data-state=saved]")
    campaign = Campaign.objects.get()
    User.objects.filter(username="anna").update(is_superuser=True)
    Duplicate.objects.create(campaign=campaign, keys=["PSY-0001", "PSY-0002"], reason="the same DOI")
    system = System.objects.create(campaign=campaign, name="other")
    job = enqueue(campaign, "topics", "Topics", [("topics.csv", [(FILES / "topics.csv").read_bytes()])], preview=True)
    wait_until(lambda: Job.objects.get().is_over, seconds=60)
    steps = "setup settings topics runs records translations pool budget duplicates people waiting disagreements finish systems/solr"
    steps += "".join(f" results/{name}" for name in [*REPORTS, "lists", "report"])
    objects = [f"topics/{campaign.topics.first().id}", f"systems/{system.id}", f"jobs/{job.id}"]
    for path in ("judge/history", "manage", *(f"manage/{name}" for name in [*steps.split(), *objects])):
        check(f"/campaigns/demo/{path}/")
    page.click("summary")
    check()
    check("/new-campaign/")
    check("/")
