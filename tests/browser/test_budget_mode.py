"""A lead sets a budget, an assessor judges through its rounds, and the lead reads the estimates."""

from playwright.sync_api import expect

from assessment.models import Budget, Judgment
from tests.assessment.test_budgets import campaign_with
from tests.live import join
from tests.pooling.test_budget import simulated


def test_the_rounds_follow_each_other_on_an_open_page(site, new_page):
    runs, grades = simulated(1, topics=6, runs=4)
    campaign, truth = campaign_with(runs), grades.set_index(["topic", "record"])["grade"]
    lead, anna = new_page(), new_page(locale="en")
    join(lead, site.run("add_lead", "c", "lead").stdout.strip())
    join(anna, site.invite("c", "anna", "en,de,fr"))
    lead.goto(f"{site.url}/campaigns/c/manage/pool/")
    lead.click("text=set a budget")
    lead.fill("[name=amount]", "30")
    lead.click("text=Save and choose pairs")
    lead.wait_for_selector("text=Round 1: chose 20 pairs", timeout=30_000)

    anna.reload()
    expect(anna.get_by_text("0 done, 30 left")).to_be_visible()
    for _ in range(30):
        card = anna.wait_for_selector(".card:not([hidden])", timeout=30_000)
        key = card.query_selector("article").get_attribute("data-record")
        anna.wait_for_timeout(160)  # A quicker second press counts as the same one.
        anna.keyboard.press(str(truth[card.get_attribute("data-topic"), key]))
        card.wait_for_element_state("hidden")
    expect(anna.get_by_text("30 done, 0 left")).to_be_visible()
    assert Judgment.objects.count() == 30 and Budget.of(campaign).rounds >= 2

    lead.click("text=Continue")
    lead.click("text=See the estimates")
    expect(lead.locator("#estimates")).to_contain_text("estimates, not results", timeout=30_000)
    expect(lead.locator("#chances tbody tr")).to_have_count(12)
