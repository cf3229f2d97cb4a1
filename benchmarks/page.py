#!/usr/bin/env python3
"""Times the page in Chromium, on the solutions of the essentials labs, or of those named.

A check is timed from the save to the verdict, in the page and in the terminal by turns. A step is
timed from the key to the next frame, in the case that the debugger opens with and in the lab's
largest that fits in a trace. It needs Playwright.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

CHECKOUT = Path(__file__).resolve().parents[1]
WARPCAMP = str(CHECKOUT / "warpcamp")
ROUNDS = 3
STEPS = 20

# Presses a key, and gives the seconds until an element has changed and that has been drawn.
TIME_KEY = """([key, ctrlKey, selector]) => new Promise((resolve) => {
  const start = performance.now();
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => resolve((performance.now() - start) / 1000)));
  }).observe(document.querySelector(selector), { childList: true });
  dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey }));
})"""


def time_checks(page: Page, lab: str, source: str, workspace: Path) -> tuple[float, float]:
    in_terminal, in_page = [], []
    for number in range(ROUNDS + 1):
        file = workspace / "terminal" / f"{lab}.cu"
        file.parent.mkdir(exist_ok=True)
        file.write_text(f"{source}// {number}\n")
        command = [
            WARPCAMP,
            "check",
            lab,
            "--json",
            "--device",
            "sim",
            "--workspace",
            str(file.parent),
        ]
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        in_terminal.append(time.perf_counter() - start)

        page.locator(".CodeMirror").first.click()
        page.keyboard.press("Control+End")
        page.keyboard.insert_text(f"// {number}\n")
        with page.expect_response("**/api/speed"):
            in_page.append(page.evaluate(TIME_KEY, ["s", True, ".results"]))
    return statistics.median(in_terminal[1:]), statistics.median(in_page[1:])


def time_steps(page: Page) -> list[float]:
    slider = page.get_by_label("Step", exact=True)
    slider.fill(str(int(slider.get_attribute("max") or 0) * 3 // 4))
    page.wait_for_timeout(500)
    return [page.evaluate(TIME_KEY, ["n", False, ".status"]) for _ in range(STEPS)]


def open_largest_case(page: Page) -> None:
    cases = page.get_by_label("Case", exact=True)
    for index in reversed(range(cases.locator("option").count())):
        with page.expect_response("**/api/record") as recorded:
            cases.select_option(index=index)
        page.locator(".status").wait_for()
        page.wait_for_timeout(500)
        if not recorded.value.json()["cut"]:
            return


def measure(page: Page, address: str, lab: str, workspace: Path) -> str:
    source = (CHECKOUT / "labs/essentials" / lab / "solution.cu").read_text()
    (workspace / f"{lab}.cu").write_text(source)
    page.goto("about:blank")
    page.goto(f"{address}#/lab/{lab}")
    in_terminal, in_page = time_checks(page, lab, source, workspace)
    page.keyboard.press("Alt+2")
    page.locator(".status", has_text=".").wait_for()
    first = time_steps(page)
    open_largest_case(page)
    largest = time_steps(page)
    steps = " | ".join(
        f"{1000 * statistics.median(each):.0f}, {1000 * max(each):.0f}" for each in (first, largest)
    )
    return f"| {lab} | {in_terminal:.2f} | {in_page:.2f} | {steps} |"


def main() -> None:
    listing = json.loads(subprocess.check_output([WARPCAMP, "list", "--json"]))
    with tempfile.TemporaryDirectory() as workspace, sync_playwright() as playwright:
        command = [WARPCAMP, "serve", "--device", "sim", "--port", "0", "--workspace", workspace]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                address = server.stdout.readline().strip()
                page = playwright.chromium.launch(
                    executable_path=shutil.which("chromium")
                ).new_page()
                page.set_default_timeout(300_000)
                print(
                    "| Lab | Check: terminal, s | page, s | Step, median and worst: first case, ms | largest, ms |"
                )
                for lab in listing["labs"]:
                    if lab["track"] == "essentials" and lab["id"] in (sys.argv[1:] or [lab["id"]]):
                        print(measure(page, address, lab["id"], Path(workspace)), flush=True)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
