"""Drives the page in Chromium. With WARPCAMP_SCREENSHOTS=FOLDER, it keeps a picture of each view."""

import json
import os
import re
import shutil
import sys
import unittest
from pathlib import Path

from server import CHECKOUT, Server, solution_of

try:
    from playwright.sync_api import expect, sync_playwright
except ImportError:
    sys.exit(4)
CHROMIUM = shutil.which("chromium") or sys.exit(4)
PATIENCE_MS = 300_000
expect.set_options(timeout=PATIENCE_MS)


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        playwright = sync_playwright().start()
        cls.addClassCleanup(playwright.stop)
        cls.browser = playwright.chromium.launch(executable_path=CHROMIUM)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        self.server = Server(self)
        self.context = self.browser.new_context(viewport={"width": 1280, "height": 760})
        self.context.set_default_timeout(PATIENCE_MS)
        self.addCleanup(self.context.close)
        self.faults = []
        self.context.on("weberror", lambda event: self.faults.append(event.error))
        self.context.on(
            "request",
            lambda each: each.url.startswith("http://127.0.0.1:") or self.faults.append(each.url),
        )
        self.page = self.context.new_page()

    def tearDown(self):
        self.assertEqual(self.faults, [])

    def open(self, place, page=None, **files):
        for name, text in files.items():
            (self.server.workspace / f"{name}.cu").write_text(text)
        (page or self.page).goto(f"{self.server.address}#/{place}")

    def editor(self, page=None):
        return (page or self.page).locator(".CodeMirror").first

    def type_over(self, text, page=None):
        page = page or self.page
        self.editor(page).click()
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(text)

    def press(self, name, page=None, role="button"):
        (page or self.page).get_by_role(role, name=name).click()

    def verdict(self, word):
        expect(self.page.locator(".results:not([aria-busy]) .verdict")).to_have_text(word)

    def shot(self, name):
        if folder := os.environ.get("WARPCAMP_SCREENSHOTS"):
            for scheme in ("dark", "light"):
                self.page.emulate_media(color_scheme=scheme)
                self.page.screenshot(path=Path(folder) / f"{name}-{scheme}.png")

    def backups(self):
        return [file.read_text() for file in (self.server.workspace / "backups").iterdir()]

    def test_a_first_lab_from_the_lesson_to_pass(self):
        self.open("")
        self.press("Start with thread-ids", role="link")
        expect(self.page.locator(".prose h1")).to_contain_text("Thread")
        expect(self.page.locator(".prose figure svg")).to_be_visible()
        self.page.keyboard.press("Control+s")
        self.verdict("FAIL")
        self.shot("lesson")
        self.press("Hints", role="tab")
        self.press("Show hint 1")
        expect(self.page.locator(".hint")).to_have_count(1)
        self.shot("hints")
        self.press("Solution", role="tab")
        self.press("Show the answer anyway")
        expect(self.page.locator(".difference .answer").first).to_be_visible()
        self.shot("solution")

        self.type_over(solution_of("thread-ids"))
        self.page.keyboard.press("Control+s")
        self.verdict("PASS")
        expect(self.page.locator(".timing")).to_contain_text("Estimate, not a measurement")
        self.shot("pass")
        progress = json.loads((self.server.workspace / "progress.json").read_text())
        self.assertTrue(progress["labs"]["thread-ids"]["passed"])
        self.press("Warpcamp: the course", role="link")
        expect(self.page.locator(".lab.passed")).to_have_count(1)
        self.shot("course")

    def test_a_race_from_its_finding_to_both_accesses(self):
        self.open("lab/reduce", reduce=solution_of("reduce").replace("__syncthreads();", ""))
        self.press("Save and check")
        self.verdict("FAIL")
        expect(self.editor().locator(".remark.wrong")).to_have_count(2)
        self.shot("finding")
        self.press("See what the threads did", role="link")
        lines, threads = [], set()
        for access in ("First access", "Second access"):
            self.press(access)
            expect(self.page.get_by_role("button", name=access)).to_have_attribute(
                "aria-pressed", "true"
            )
            lines.append(self.page.locator(".code .wrong:visible .CodeMirror-line").inner_text())
            threads.add(re.search(r"thread \d+", self.page.locator(".status").inner_text())[0])
            expect(
                self.page.locator(".array", has_text="warp_sums").locator(".now-r, .now-w").first
            ).to_be_visible()
        self.assertEqual(sorted("] = value" in line for line in lines), [False, True])
        self.assertTrue(all("warp_sums[" in line for line in lines))
        self.assertEqual(len(threads), 2)
        self.shot("race")

    def test_a_wrong_element_leads_to_its_store_and_a_line_to_its_banks(self):
        source = solution_of("transpose")
        wrong = re.sub(
            r"= (tile\[.*\]);", r"= \1 + (threadIdx.x == 1 && threadIdx.y == 2);", source
        )
        self.assertNotEqual(wrong, source)
        self.open("debug/transpose", transpose=wrong)
        self.page.get_by_label("Case", exact=True).select_option("rows = 33, cols = 33")
        expect(self.page.locator(".status")).to_contain_text("thread (1, 2)")
        self.page.keyboard.press("b")
        self.page.get_by_role("group", name="Threads", exact=True).press("ArrowRight")
        expect(self.page.locator(".status")).to_contain_text("thread (2, 2)")
        self.page.locator(".array .cells .wrong").first.click()
        expect(self.page.locator(".status")).to_contain_text("thread (1, 2)")
        expect(self.page.get_by_role("tabpanel", name="Who touched it")).to_contain_text(
            "written by thread (1, 2)"
        )
        self.shot("wrong-element")
        self.page.locator(".CodeMirror-line:visible", has_text="threadIdx.y == 2").click()
        expect(self.page.locator(".request:visible")).to_contain_text(["pass", "sector"])
        self.shot("banks")
        self.press("Variables", role="tab")
        self.page.get_by_label("Show for all lanes").fill("threadIdx.x * 2")
        self.page.keyboard.press("Enter")
        expect(self.page.locator(".lane-values span").nth(1)).to_have_text("2")
        self.shot("lanes")

    def test_streams_are_a_time_line(self):
        self.open("debug/streams", streams=solution_of("streams"))
        self.page.locator(".work.kernel").last.click()
        expect(self.page.locator(".status")).to_contain_text("In moving_sum, thread")
        expect(self.page.locator(".work.copy").first).to_be_visible()
        expect(self.page.locator("path.order").first).to_be_attached()
        self.shot("streams")

    def test_a_step_with_its_estimate(self):
        self.open("lab/transpose:unroll")
        self.press("Save and check")
        self.verdict("FAIL")
        expect(self.page.locator(".timing")).to_contain_text("Estimate, not a measurement")
        self.type_over((CHECKOUT / "solutions/transpose/1-unroll.cu").read_text())
        self.page.keyboard.press("Control+s")
        self.verdict("PASS")
        self.page.keyboard.press("Alt+3")
        expect(
            self.page.get_by_role("group", name="Times on the ladder").locator("circle")
        ).to_have_count(2)
        expect(self.page.locator(".headline")).to_contain_text(re.compile(r"≈ \d+.* µs limited by"))
        expect(self.page.locator(".cost .share").first).to_be_visible()
        self.shot("speed")
        self.press("PTX", role="tab")
        expect(
            self.page.get_by_role("tabpanel", name="PTX")
            .locator(".current", has_text=".global")
            .first
        ).to_be_visible()
        self.shot("ptx")

    def test_a_labs_pictures_and_its_roofline(self):
        self.open("speed/blur", blur=solution_of("blur"))
        expect(self.page.get_by_role("img", name="Roofline. Yours")).to_be_visible()
        self.shot("roofline")
        self.page.keyboard.press("Alt+1")
        self.press("Pictures", role="tab")
        expect(self.page.locator(".pictures img").first).not_to_have_js_property("naturalWidth", 0)
        self.shot("pictures")

    def test_a_students_text_stays_text(self):
        markup = "<img src=x onerror=alert(1)>"
        source = (
            "#include <cstdio>\n"
            + solution_of("saxpy").rstrip().removesuffix("}")
            + f'puts("{markup}");\n}}\n'
        )
        self.open("lab/saxpy", saxpy=source)
        self.press("Save and check")
        expect(self.page.locator(".results")).to_contain_text(markup)
        self.press("Solution", role="tab")
        expect(self.page.locator(".difference")).to_contain_text(markup)
        self.page.keyboard.press("Alt+2")
        expect(self.page.locator("details.card")).to_contain_text(markup)
        expect(self.page.locator("main img")).to_have_count(0)

    def test_another_editors_save_is_followed_or_else_both_are_kept(self):
        self.open("lab/saxpy", saxpy="// first")
        expect(self.editor()).to_contain_text("// first")
        (self.server.workspace / "saxpy.cu").write_text("// second")
        expect(self.editor()).to_contain_text("// second")
        self.verdict("FAIL")

        other = self.context.new_page()
        self.open("lab/saxpy", other)
        self.type_over("// this tab")
        self.type_over("// that tab", other)
        other.keyboard.press("Control+s")
        expect(self.page.get_by_role("alert")).to_contain_text("has changed elsewhere")
        self.shot("conflict")
        self.press("Take the other")
        expect(self.editor()).to_contain_text("// that tab")
        self.assertEqual(self.backups(), ["// this tab"])

    def test_unsaved_text_outlives_the_server_and_the_tab(self):
        self.open("lab/saxpy")
        self.type_over("// an hour's work")
        self.server.kill()
        self.page.keyboard.press("Control+s")
        expect(self.page.get_by_role("alert")).to_contain_text("was not saved")
        with self.page.expect_download() as download:
            self.press("Download it")
        self.assertEqual(Path(download.value.path()).read_text(), "// an hour's work")
        self.faults = [fault for fault in self.faults if not str(fault).startswith("blob:")]

        # The old tab is still open, as it would be.
        self.server = Server(self, workspace=self.server.workspace, port=self.server.port)
        other = self.context.new_page()
        self.open("lab/saxpy", other)
        expect(self.editor(other)).to_contain_text("// an hour's work")

    def test_the_keyboard_can_leave_the_editor(self):
        self.open("lab/saxpy", saxpy="")
        self.editor().click()
        for key in ("Tab", "x", "Escape", "Tab"):
            self.page.keyboard.press(key)
        expect(self.editor().locator(".CodeMirror-line")).to_have_text(re.compile(r"^\s\sx\s?$"))
        expect(self.page.get_by_role("region", name="Result")).to_be_focused()


if __name__ == "__main__":
    unittest.main()
