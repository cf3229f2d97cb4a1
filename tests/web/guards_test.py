"""What the server refuses."""

import json
import shutil
import socket
import unittest
from pathlib import Path

from server import CHECKOUT, Server, solution_of, temporary_folder


class Guards(unittest.TestCase):
    def setUp(self):
        self.server = Server(self)
        self.root = self.server.root

    def status(self, path, method="GET", body=None, **headers):
        return self.server.request(method, path, body, **headers).status

    def test_it_listens_on_loopback_only(self):
        tables = (Path("/proc/net") / name for name in ("tcp", "tcp6"))
        rows = [
            line.split()
            for table in tables
            if table.exists()
            for line in table.read_text().splitlines()
        ]
        listening = [
            row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{self.server.port:04X}")
        ]
        self.assertEqual(listening, [f"0100007F:{self.server.port:04X}"])

    @unittest.skipIf(
        Path("/.dockerenv").exists() or Path("/run/.containerenv").exists(), "this is one"
    )
    def test_only_a_container_may_listen_more_widely(self):
        with self.assertRaisesRegex(RuntimeError, "no container"):
            Server(self, "--in-container")

    def test_a_port_is_not_shared(self):
        with self.assertRaisesRegex(RuntimeError, "is taken"):
            Server(self, port=self.server.port)

    def test_every_request_needs_the_token_which_is_new_each_time(self):
        other = Server(self).root
        self.assertRegex(self.root, "^/[0-9a-f]{32}/$")
        for path in ("", "main.js", "editor/codemirror.js"):
            self.assertEqual(self.status(self.root + path), 200)
            for root in ("/", other, self.root[:-2] + "/"):
                self.assertEqual(self.status(root + path), 403)
        self.assertEqual(self.status(other + "api/load", "POST", '{"lab": "saxpy"}'), 403)
        self.assertFalse((self.server.workspace / "saxpy.cu").exists())

    def test_a_foreign_host_or_origin_is_refused_and_a_tunnel_is_not(self):
        for host in (
            "example.test",
            "localhost.example.test",
            "127.0.0.1.example.test:80",
            "localhost:1@example.test",
            "",
        ):
            self.assertEqual(self.status(self.root, Host=host), 403, host)
        course = self.root + "api/course"
        for origin in ("http://example.test", "null", f"http://127.0.0.1:{self.server.port + 1}"):
            self.assertEqual(self.status(course, "POST", "{}", Origin=origin), 403, origin)
        self.assertEqual(
            self.status(
                course, "POST", "{}", Host="localhost:9000", Origin="http://localhost:9000"
            ),
            200,
        )

    def test_a_large_request_is_refused_before_it_is_sent(self):
        for header, status in (
            (f"Content-Length: {3 << 20}", b"413"),
            ("Transfer-Encoding: chunked", b"411"),
        ):
            with socket.create_connection(("127.0.0.1", self.server.port), timeout=60) as line:
                line.sendall(
                    f"POST {self.root}api/save HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n".encode()
                )
                self.assertEqual(line.makefile("rb").readline().split()[1], status)
        self.assertIn(
            "1 MB",
            self.server.call("save", lab="saxpy", version="", text="x" * (1 << 20 | 1))["error"],
        )

    def test_a_malformed_request_leaves_it_running(self):
        for body in (
            "",
            "{",
            "[]",
            '{"lab": 3}',
            '{"lab": "../saxpy"}',
            "[" * 500_000 + "]" * 500_000,
        ):
            self.assertIn(
                self.status(self.root + "api/lab", "POST", body, Content_Type="application/json"),
                (400, 422),
            )
        self.assertIn("labs", self.server.call("course"))

    def test_nothing_outside_the_workspace_and_the_course_is_served(self):
        private = temporary_folder(self) / "private.png"
        private.write_text("// not for the page\n" * 20)
        pictures = self.server.workspace / "pictures"
        (pictures / "blur").mkdir(parents=True)
        (pictures / "blur" / "own.png").write_text("a picture")
        (pictures / "blur" / "link.png").symlink_to(private)
        (pictures / "saxpy").symlink_to(private.parent)
        self.assertEqual(self.status(self.root + "pictures/blur/own.png"), 200)
        for path in (
            "pictures/blur/link.png",
            "pictures/saxpy/private.png",
            "../main.cpp",
            "..%2Fmain.cpp",
            "editor/%2E%2E/warpcamp-probe",
        ):
            self.assertEqual(self.status(self.root + path), 404, path)

        (self.server.workspace / "blur.cu").symlink_to(private)
        for call in ("load", "check", "solution", "record", "reset"):
            self.assertIn(
                "leads out of the workspace",
                self.server.call(call, lab="blur", isSure=True)["error"],
            )
        self.assertIn("error", self.server.call("link", lab="saxpy", address=str(private)))

        (self.server.workspace / "saxpy.cu").write_text(
            f'#line 1 "{private}"\n' + solution_of("saxpy")
        )
        recording = self.server.call("record", lab="saxpy", case="1")
        view = self.server.call("debug", session=recording["session"], command="next 3")
        self.assertEqual(view["line"]["file"], str(private))
        listing = self.server.call("debug", session=recording["session"], command="list")
        self.assertNotIn("not for the page", json.dumps([recording, view, listing]))

    def test_hints_and_answers_come_only_when_asked_for(self):
        self.assertEqual(self.server.call("lab", lab="saxpy")["hints"], [])
        self.assertEqual(len(self.server.call("hint", lab="saxpy")), 1)
        self.assertNotIn("hunks", self.server.call("solution", lab="saxpy"))
        for address in ("solution.cu", "README.md"):
            self.assertIn("error", self.server.call("link", lab="saxpy", address=address))
        self.assertIn("hunks", self.server.call("solution", lab="saxpy", isSure=True))
        record = json.loads((self.server.workspace / "progress.json").read_text())["labs"]["saxpy"]
        self.assertEqual((record["hints"], record["saw_solution"]), (1, True))

    def test_a_course_without_answers_gives_none(self):
        course = temporary_folder(self)
        shutil.copytree(
            CHECKOUT / "labs/essentials/transpose",
            course / "labs/essentials/transpose",
            ignore=shutil.ignore_patterns("solution.cu"),
        )
        server = Server(self, "--course", course)
        for lab in ("transpose", "transpose:unroll"):
            self.assertFalse(server.call("lab", lab=lab)["hasSolution"])
            self.assertIn(
                "without solutions", server.call("solution", lab=lab, isSure=True)["error"]
            )
        for call in ("load", "reset"):
            self.assertIn("without answers", server.call(call, lab="transpose:unroll")["error"])


if __name__ == "__main__":
    unittest.main()
