"""Keys, tabs and lost connections, in Chromium against a real server."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from assessment.models import Judgment
from assessment.workflows import people
from tests.cast import campaign_of, ids, qrels, record
from tests.live import PASSWORD, join

JUDGE = "**/judge/"


@pytest.fixture
def campaign(site):
    return campaign_of({"T1": ids(12), "T2": ids(3, "x")}, guidelines="Judge what is shown.")


@pytest.fixture
def seat(site, new_page, campaign):
    def seat(name="anna", languages="de", page=None, **options):
        page = page or new_page(**options)
        page.context.add_cookies([{"name": "django_language", "value": "en", "url": site.url}])
        token = people.invite_assessor(people.add_assessor(campaign, name, languages.split(",")))
        join(page, f"{site.url}/join/{token}/")
        return page

    return seat


@pytest.fixture
def page(seat):
    return seat()


def on_show(page):
    return page.locator("article[data-record]:visible").get_attribute("data-record")


def press(page, *keys):
    """Returns the record that was on show at each key."""
    shown = []
    for key in keys:
        shown.append(on_show(page))
        page.keyboard.press(key)
    return shown


def saved(page):
    expect(page.locator("#state")).to_have_text("Saved", timeout=10_000)


def stored(**filters):
    return list(Judgment.objects.filter(**filters).order_by("id").values_list("pair__record", "grade"))


def sign_in(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_german_and_a_french_assessor_each_judge_their_own_records_to_the_end(site, new_page):
    campaign = campaign_of({"T1": [record(f"{code}{i}", code) for code in ("de", "fr", "es") for i in range(10)]})
    for code, end in [("de", "nichts mehr zu bewerten"), ("fr", "Plus rien à évaluer")]:
        page = new_page()
        join(page, site.invite("study", f"reader {code}", code))
        assert {key[:2] for key in press(page, *"2" * 10)} == {code}
        expect(page.get_by_text(end)).to_be_visible()
    assert len(qrels(campaign)) == 20


def test_digits_number_pad_letters_and_azerty_all_grade(page):
    shown = press(page, "2", "Numpad0", "Shift+Digit1", "j", "k", "l")
    shown.append(on_show(page))
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", {"type": "keyDown", "code": "Digit2", "key": "é"})
    page.keyboard.press("Control+1")
    saved(page)
    assert stored() == list(zip(shown, [2, 0, 1, 0, 1, 2, 2], strict=True))
    expect(page.locator("#last")).to_have_text("Highly relevant")


def test_holding_a_key_or_double_clicking_judges_one_record(page):
    for _ in range(6):
        page.keyboard.down("2")
    page.keyboard.up("2")
    page.dblclick("[name=grade][value='0']")
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    saved(page)
    assert [grade for _, grade in stored()] == [2, 0]


def test_typing_a_note_judges_nothing_and_the_note_goes_with_its_record(page):
    first = on_show(page)
    page.keyboard.press("n")
    page.keyboard.type("2 samples, 0 girls")
    page.keyboard.press("Escape")
    assert on_show(page) == first and stored() == []
    press(page, "1", "0", "b", "n")
    page.keyboard.type("afterthought")
    page.keyboard.press("Enter")
    saved(page)
    assert list(Judgment.objects.order_by("id").values_list("grade", "note")) == [
        (1, "2 samples, 0 girls"),
        (0, ""),
        (0, "afterthought"),
    ]


def test_back_corrects_a_grade_also_after_a_reload(page, campaign):
    first, second, _, again = press(page, "2", "b", "0", "1")[:1] + press(page, "b", "b", "s")
    assert again == first and on_show(page) != second
    saved(page)
    assert qrels(campaign)["T1", first] == 0 and stored(pair__record=first) == [(first, 2), (first, 0)]
    page.reload()
    for _ in range(2):
        with page.expect_navigation():
            page.keyboard.press("b")
    expect(page.locator("[name=grade][aria-pressed=true]")).to_have_attribute("value", "0")
    assert press(page, "1") == [first]
    saved(page)
    assert qrels(campaign)["T1", first] == 1
    expect(page.locator("#progress")).to_contain_text("2 done, 13 left")


def test_two_tabs_each_grade_the_record_that_they_show(page, campaign):
    other = page.context.new_page()
    other.goto(page.url)
    press(other, "s")
    saved(other)
    (in_other,), (in_first,) = press(other, "0"), press(page, "2")
    saved(other)
    saved(page)
    assert qrels(campaign) == {("T1", in_first): 2, ("T1", in_other): 0}


def test_offline_grades_are_not_called_saved_and_arrive_once_back_online(page):
    page.context.set_offline(True)
    shown = press(page, *"01201201")
    expect(page.locator("#state")).to_have_text("Waiting for the connection (8)")
    expect(page.locator("#waiting")).to_be_visible()
    page.keyboard.press("2")
    assert stored() == []
    page.context.set_offline(False)
    saved(page)
    assert stored() == list(zip(shown, [0, 1, 2, 0, 1, 2, 0, 1], strict=True)) and on_show(page) not in shown


def test_a_grade_whose_reply_was_lost_is_stored_once(page):
    page.route(JUDGE, lambda route: (route.fetch(), route.abort()), times=2)
    shown = press(page, "2")
    saved(page)
    assert stored() == [(shown[0], 2)]


def test_a_strangers_page_with_status_200_is_no_confirmation(page):
    page.route(JUDGE, lambda route: route.fulfill(body="<article data-record='x'>Guest network</article>"))
    shown = press(page, "2")
    expect(page.locator("#state")).to_contain_text("Waiting for the connection")
    page.unroute(JUDGE)
    saved(page)
    assert stored() == [(shown[0], 2)] and "Guest network" not in page.content()


def test_unsent_grades_survive_a_reload_and_their_records_are_not_shown_again(page):
    page.route(JUDGE, lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    shown = press(page, "2", "1")
    page.reload()
    assert on_show(page) not in shown
    page.unroute(JUDGE)
    saved(page)
    assert stored() == list(zip(shown, [2, 1], strict=True))


def test_an_open_page_carries_on_through_a_server_restart(page, site):
    site.kill()
    shown = press(page, "2", "0")
    site.start()
    saved(page)
    shown += press(page, "1")
    saved(page)
    assert stored() == list(zip(shown, [2, 0, 1], strict=True))


def test_grades_wait_through_an_expired_sign_in_and_never_go_to_another_account(page, seat, site):
    Session.objects.all().delete()
    shown = press(page, "2", "0")
    expect(page.locator("#signed-out")).to_be_visible()
    other = seat("ben", page=page.context.new_page())
    with page.expect_response(JUDGE) as retry:
        bens = press(other, "1")
    saved(other)
    assert retry.value.status in (401, 403) and stored() == [(bens[0], 1)]
    other.close()
    page.click("#signed-out a")
    sign_in(page, "anna")
    saved(page)
    assert stored(assessor__name="anna") == list(zip(shown, [2, 0], strict=True))


def test_it_works_where_the_browser_forbids_storage(seat, new_page):
    page = new_page()
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })")
    shown = press(seat(page=page), "2")
    saved(page)
    assert stored() == [(shown[0], 2)]


def test_without_javascript_it_is_a_plain_form(seat, campaign):
    page = seat(java_script_enabled=False)
    first = on_show(page)
    page.click("#note-button")
    page.fill("[name=note]", "plain")
    page.click("[name=grade][value='2']")
    saved(page)
    assert on_show(page) != first and Judgment.objects.get().note == "plain"
    page.click("#back")
    page.click("[name=grade][value='0']")
    page.click("[name=skip]")
    assert qrels(campaign) == {("T1", first): 0} and Judgment.objects.filter(kind="skip").count() == 1


def test_a_new_topic_is_announced_and_the_buttons_never_move(page):
    places = set()
    for number in range(15):
        on_show(page)
        assert page.locator(".changed:visible").count() == (number == 12)
        places.add(str([button.bounding_box() for button in page.locator(".bar button:visible").all()]))
        page.keyboard.press("012"[number % 3])
    assert len(places) == 1
    expect(page.locator("#announcement")).to_have_text("New topic: Angst AND Prüfung")


def test_skipped_records_come_back_at_the_end(page):
    shown = press(page, "s", *"1" * 14, "s", "2")
    expect(page.locator("#finished")).to_be_visible()
    assert shown[0] == shown[-2] == shown[-1] and stored()[-1] == (shown[0], 2)


def test_panels_open_by_key_and_no_key_grades_behind_them(page):
    press(page, "g", "2")
    expect(page.get_by_text("Judge what is shown.")).to_be_visible()
    press(page, "?")
    expect(page.locator("#help")).to_be_visible()
    (flagged,) = press(page, "f")
    page.keyboard.press("Tab")
    page.select_option("select", "fr")
    page.click("[value=wrong-language]")
    saved(page)
    assert list(Judgment.objects.values_list("pair__record", "flag", "language")) == [(flagged, "wrong-language", "fr")]
    press(page, "f")
    page.get_by_text("Hand back this topic").click()
    expect(page.locator(".card:visible")).to_have_attribute("data-topic", "T2")


def test_marks_switch_off_and_stay_off(site, new_page):
    campaign_of({"T1": [record("k1", title={"de": "Prüfungsangst"})]})
    page = new_page()
    join(page, site.invite("study", "anna", "de"))
    clear = "rgba(0, 0, 0, 0)"
    expect(page.locator("mark")).not_to_have_css("background-color", clear)
    page.keyboard.press("x")
    page.reload()
    expect(page.locator("mark")).to_have_css("background-color", clear)


def test_seconds_leave_out_a_hidden_tab_and_a_long_break(seat, new_page):
    page = new_page()
    page.clock.install()
    seat(page=page)
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
    }"""
    page.clock.fast_forward(20_000)
    page.evaluate(hide, True)
    page.clock.fast_forward(100_000)
    page.evaluate(hide, False)
    page.clock.fast_forward(10_000)
    press(page, "1")
    saved(page)
    page.clock.fast_forward(3_000_000)
    press(page, "1")
    saved(page)
    first, second = Judgment.objects.order_by("id").values_list("seconds", flat=True)
    assert 30 <= first < 60 and 120 <= second < 150


def test_a_note_added_to_a_flagged_record_is_saved(page):
    press(page, "f")
    page.click("[value=broken]")
    press(page, "b", "n")
    page.keyboard.type("garbled")
    press(page, "Enter", "s")
    saved(page)
    assert list(Judgment.objects.order_by("id").values_list("flag", "note")) == [("broken", ""), ("broken", "garbled")]
