"""`make bench`: Quadrel beside Potato and a pysolr loop, on the same generated data in the same run."""

import argparse
import random
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from tests.benchmarks.data import write_campaign
from tests.benchmarks.harvest import harvest_seconds
from tests.benchmarks.tools import Potato, Quadrel
from tests.live import launch_chromium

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


def cycle_ms(tool):
    assessor = tool.assessor("steady")
    times, graded = [], set()
    for number in range(WARM_UP + CYCLES):
        start = time.perf_counter()
        graded.add(assessor.grade(number % 3))
        times.append(1000 * (time.perf_counter() - start))
    assert len(graded) == tool.stored() == WARM_UP + CYCLES, f"{tool.name} did not store every grade"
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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sizes", type=int, nargs="*", default=[3300, 100_000], help="pairs; the browser uses the first"
    )
    parser.add_argument("--alone", action="store_true", help="without peers")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    given = parser.parse_args()
    tools = [Quadrel] if given.alone else [Quadrel, Potato]
    if given.sizes and not given.alone:
        Potato.install()
    rows = {}
    with sync_playwright() as playwright:
        for size in given.sizes:
            with tempfile.TemporaryDirectory() as name:
                write_campaign(Path(name), size, given.seed)
                for kind in tools:
                    print(f"{kind.name}, {size:,} pairs", file=sys.stderr)
                    start = time.perf_counter()
                    tool = kind(Path(name))
                    try:
                        figures = {f"Load {size:,} pairs and start serving (s)": time.perf_counter() - start}
                        figures[f"Save a grade and get the next pair, {size:,} pairs (ms)"] = cycle_ms(tool)
                        if size == given.sizes[0]:
                            with launch_chromium(playwright) as browser:
                                figures |= in_browser(tool, browser)
                    finally:
                        tool.stop()
                    for row, value in figures.items():
                        rows.setdefault(row, []).append(value)
    if not given.alone:
        print("Harvest", file=sys.stderr)
        rows["Harvest 200 queries, replies of 50 ms (s)"] = harvest_seconds(given.seed)
    print(f"Seed {given.seed}; medians.\n\n| work | Quadrel | peer | ratio |\n|---|---|---|---|")
    for row, (own, *peer) in rows.items():
        print(f"| {row} | {own:,.1f} |" + (f" {peer[0]:,.1f} | {peer[0] / own:.1f} |" if peer else " | |"))


main()
