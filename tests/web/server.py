"""Starts `warpcamp serve` as a user would, with a workspace of its own."""

import http.client
import json
import os
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("WARPCAMP_PROGRAM", CHECKOUT / "warpcamp")


def solution_of(lab):
    return next(CHECKOUT.glob(f"labs/*/{lab}/solution.cu")).read_text()


def temporary_folder(test):
    folder = tempfile.TemporaryDirectory()
    test.addCleanup(folder.cleanup)
    return Path(folder.name)


class Server:
    def __init__(self, test, *flags, workspace=None, port=0, wrapper=()):
        self.workspace = workspace or temporary_folder(test) / "my work é"
        self.workspace.mkdir(exist_ok=True)
        command = [*wrapper, PROGRAM, "serve", "--device", "sim", "--port", str(port)]
        self.process = subprocess.Popen(
            [*command, "--workspace", self.workspace, *flags],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        test.addCleanup(self.kill)
        self.address = self.process.stdout.readline().strip()
        if not self.address:
            raise RuntimeError(self.process.stderr.read())
        self.port, self.root = urlsplit(self.address).port, urlsplit(self.address).path

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.process.stderr.close()

    def request(self, method, path, body=None, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=600)
        connection.request(method, path, body, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response

    def call(self, name, **request):
        body = json.dumps(request)
        response = self.request(
            "POST", f"{self.root}api/{name}", body, Content_Type="application/json"
        )
        return json.loads(response.body)
