"""Judging, beside Potato."""

import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.data import write_campaign
from tests.benchmarks.measuring import memory_mb, say
from tests.benchmarks.tools import Potato, Quadrel
from tests.crowd import SIZE
from tests.live import launch_chromium

CROWD_SECONDS, CROWD_GRADES = 10, 60  # Whichever comes first; the grades are each one's.
CYCLES, WARM_UP, PRESSES = 200, 10, 40
PAUSE_MS = 400  # Between key presses; far quicker than anyone reads.

# Runs in every page. The clock and the storage outlast a reload, which is how Potato turns the page.
STOPWATCH = """
const now = () => performance.timeOrigin + performance.now();
const onShow = () => %s;
addEventListener("keydown", () => { sessionStorage.pressed = now(); sessionStorage.left = onShow(); }, true);
(function watch() {
  const record = onShow();
  if (sessionStorage.pressed && record && record !== sessionStorage.left) {
    const pressed = sessionStorage.pressed;
    delete sessionStorage.pressed;
    setTimeout(() => { sessionStorage.took = now() - pressed; });  // Once this frame is painted.
  }
  requestAnimationFrame(watch);
})();
"""


def cycle_ms(assessor, cycles=CYCLES):
    times, graded = [], set()
    for number in range(WARM_UP + cycles):
        start = time.perf_counter()
        graded.add(assessor.grade(number % 3))
        times.append(1000 * (time.perf_counter() - start))
    assert len(graded) == WARM_UP + cycles
    return median(times[WARM_UP:])


def in_browser(tool, browser):
    page = browser.new_context(viewport={"width": 1366, "height": 768}).new_page()
    page.add_init_script(STOPWATCH % tool.on_show)
    tool.sign_up(page, "typist")
    page.wait_for_load_state("networkidle")
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.clearBrowserCache")
    sizes = []
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    page.goto(page.url, wait_until="networkidle")
    figures = {"First judging page (kB)": sum(sizes) / 1000}
    for delay in (0, 200):
        conditions = {"offline": False, "latency": delay, "downloadThroughput": -1, "uploadThroughput": -1}
        network.send("Network.emulateNetworkConditions", conditions)
        times = []
        for number in range(PRESSES):
            page.wait_for_load_state("networkidle")
            page.wait_for_timeout(PAUSE_MS + random.uniform(0, 17))  # At any point of a frame.
            page.keyboard.press(tool.keys[number % 3])
            page.wait_for_function("() => sessionStorage.took")
            times.append(
                float(page.evaluate("() => { const t = sessionStorage.took; delete sessionStorage.took; return t }"))
            )
        figures[f"Key press to next record, {delay} ms network delay (ms)"] = median(times)
    page.context.close()
    return figures


def crowd(tool):
    with ThreadPoolExecutor(2) as threads:
        assessors = list(threads.map(tool.assessor, (f"judge{number}" for number in range(SIZE))))
    errors, start = [], time.perf_counter()

    def judge(assessor):
        done = 0
        while done < CROWD_GRADES and time.perf_counter() - start < CROWD_SECONDS:
            try:
                assessor.grade(done % 3)
                done += 1
            except (HTTPException, OSError, TypeError) as error:  # The last is a page without a record.
                errors.append(error)
                assessor.connection.close()
        return done

    with ThreadPoolExecutor(SIZE) as threads:
        done = sum(threads.map(judge, assessors))
    assert not (errors and tool.name == "Quadrel"), errors
    return done / (time.perf_counter() - start), len(errors)


def beside_potato(seed):
    """Yields a row's name, Quadrel's figure and Potato's."""
    Potato.install()
    for size in (3300, 100_000):
        rows = {}
        with tempfile.TemporaryDirectory() as name:
            write_campaign(Path(name), size, seed)
            for kind in (Quadrel, Potato):
                say(f"{kind.name}, {size:,} pairs")
                start = time.perf_counter()
                tool = kind(Path(name))
                try:
                    figures = {"Load and start serving (s)": time.perf_counter() - start}
                    figures["Save a grade and get the next pair (ms)"] = cycle_ms(tool.assessor("steady"))
                    assert tool.stored() == WARM_UP + CYCLES, f"{tool.name} did not store every grade"
                    if size == 3300:
                        with sync_playwright() as playwright, launch_chromium(playwright) as browser:
                            figures |= in_browser(tool, browser)
                    figures[f"Judgments a second, {SIZE} assessors"], figures["Errors among them"] = crowd(tool)
                    figures["Server's peak memory (MB)"] = memory_mb(tool.process.pid)
                finally:
                    tool.stop()
                for row, value in figures.items():
                    rows.setdefault(f"{size:,} pairs: {row}", []).append(value)
        yield from ((row, *values) for row, values in rows.items())
