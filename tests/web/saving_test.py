"""That no save loses anybody's work."""

import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from server import Server

NAMESPACE = ["unshare", "--user", "--map-root-user", "--mount"]


class Saving(unittest.TestCase):
    def setUp(self):
        self.server = Server(self)
        self.file = self.server.workspace / "saxpy.cu"
        self.version = self.server.call("load", lab="saxpy")["version"]

    def save(self, text, **more):
        return self.server.call("save", lab="saxpy", text=text, version=self.version, **more)

    def test_a_save_does_not_undo_another_editors(self):
        self.file.write_text("theirs")
        self.assertEqual(self.save("mine")["conflict"]["text"], "theirs")
        self.assertEqual(self.file.read_text(), "theirs")
        backup = self.save("mine", overwrites=True)["backup"]
        self.assertEqual((self.file.read_text(), Path(backup).read_text()), ("mine", "theirs"))

    def test_of_tabs_that_save_at_once_one_wins_and_the_rest_are_told(self):
        texts = [f"tab {number}" for number in range(8)]
        with ThreadPoolExecutor(8) as pool:
            answers = list(pool.map(self.save, texts))
        winners = [
            text for text, answer in zip(texts, answers, strict=True) if "conflict" not in answer
        ]
        self.assertEqual(winners, [self.file.read_text()])

    def test_a_tab_that_opens_does_not_end_the_check_of_a_save(self):
        with ThreadPoolExecutor(1) as pool:
            check = pool.submit(self.server.call, "check", lab="saxpy")
            while not check.done():
                self.server.call("check", lab="saxpy", onlyIfKnown=True)
        self.assertEqual(check.result().get("verdict"), "fail")

    def test_a_file_keeps_its_letters_line_endings_and_permissions(self):
        self.file.write_bytes("\ufeff// é\r\nx\r\n".encode())
        self.file.chmod(0o600)
        loaded = self.server.call("load", lab="saxpy")
        self.assertEqual(loaded["text"], "// é\nx\n")
        self.version = loaded["version"]
        self.assertNotIn("backup", self.save("// é\ny\n"))
        self.assertEqual(self.file.read_bytes(), "// é\r\ny\r\n".encode())
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o600)

    def test_a_file_in_another_encoding_is_backed_up_before_it_becomes_utf8(self):
        for comment, encoding in (("é", "latin-1"), ("“x”", "cp1252"), ("内核", "gbk")):
            saved = f"// {comment}\nx\n".encode(encoding)
            self.file.write_bytes(saved)
            loaded = self.server.call("load", lab="saxpy")
            self.assertFalse(loaded["isUtf8"])
            self.assertRegex(loaded["text"], "^// .*\ufffd.*\nx\n$")
            self.version = loaded["version"]
            backup = self.save(loaded["text"] + "y\n")["backup"]
            self.assertEqual(Path(backup).read_bytes(), saved)
            self.assertTrue(self.server.call("load", lab="saxpy")["isUtf8"])

    def test_what_is_not_text_is_neither_shown_nor_replaced(self):
        self.file.write_text("// mine", encoding="utf-16")
        self.assertIn("UTF-16", self.server.call("load", lab="saxpy")["error"])
        self.assertIn("error", self.save("other"))
        self.assertEqual(self.file.read_text(encoding="utf-16"), "// mine")

    def test_a_full_disk_leaves_the_file_as_it_was(self):
        if subprocess.run([*NAMESPACE, "true"], check=False).returncode != 0:
            self.skipTest("no user may mount a small disk here")
        mount = [
            "sh",
            "-c",
            'mount -t tmpfs -o size=256k none "$0" && exec "$@"',
            self.server.workspace,
        ]
        self.server = Server(self, workspace=self.server.workspace, wrapper=NAMESPACE + mount)
        before = self.server.call("load", lab="saxpy")
        self.assertIn("No space left", self.save("x" * 500_000)["error"])
        self.assertEqual(self.server.call("load", lab="saxpy"), before)
        self.assertIn("version", self.save("a smaller one fits"))


if __name__ == "__main__":
    unittest.main()
