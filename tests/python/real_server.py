"""The real programs on free loopback ports, reached without the package under test."""

import json
import os
import re
import ssl
import struct
import subprocess
import tempfile
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("CURVECAST_BIN", ROOT / "build/bin"))
TOKEN = "a-token-for-the-python-tests"
PATIENCE_MS = 60_000


def eventually(condition, what):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.005)
    return result


def bits(numbers):
    """Numbers in a form that differs if any bit does."""
    return [float(number).hex() for number in numbers]


def rounded(numbers):
    return [struct.unpack("f", struct.pack("f", number))[0] for number in numbers]


class Server:
    """A curvecast-server with a store of its own. `add_cleanup` is that of a test or its class."""

    def __init__(self, add_cleanup, *, tokens=False, tls=False):
        folder = tempfile.TemporaryDirectory(prefix="curvecast-python-")
        add_cleanup(folder.cleanup)
        add_cleanup(self.kill)
        self.folder = Path(folder.name)
        self.http = self.address = "127.0.0.1:0"
        self.flags = ["--store", self.folder / "store"]
        self.process = self.context = None
        self.headers = {"Content-Type": "application/json"}
        if tokens:
            (self.folder / "tokens").write_text(f"read-write {TOKEN}\n")
            self.flags += ["--tokens", self.folder / "tokens"]
            self.headers["Authorization"] = f"Bearer {TOKEN}"
        if tls:
            self._make_certificate()
        self.start()

    def _make_certificate(self):
        self.certificate, key = self.folder / "cert.pem", self.folder / "key.pem"
        subprocess.run(
            ["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1",
             "-keyout", key, "-out", self.certificate], check=True, capture_output=True)
        self.flags += ["--tls-cert", self.certificate, "--tls-key", key]
        self.context = ssl.create_default_context(cafile=self.certificate)

    def start(self):
        """On the same ports, if it has run before."""
        log = self.folder / "log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [BIN / "curvecast-server", "--listen", self.address, "--http", self.http,
                 *self.flags], stdout=output, stderr=output)

        def printed(pattern):
            assert self.process.poll() is None, log.read_text()
            return re.search(pattern, log.read_text())

        self.url, self.http = eventually(
            lambda: printed(r"viewer on (https?://([\d.:]+))\D"), "the HTTP port").groups()
        self.address = eventually(lambda: printed(r"listening on ([\d.:]+)\D"), "the port")[1]

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def call(self, method, **request):
        """The reply's JSON, or a list of them from a bake. "-0" keeps its sign."""
        opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=self.context))
        post = urllib.request.Request(
            f"{self.url}/v1/{method}", json.dumps(request).encode(), self.headers)
        with opener.open(post) as reply:
            lines = [json.loads(line, parse_int=lambda text: -0.0 if text == "-0" else int(text))
                     for line in reply]
        return lines if method.startswith("Bake") else lines[0]

    def put(self, *assets, **fields):
        return self.call("Publish", puts=assets, **{"lead_ms": 0, **fields})

    def put_examples(self, *names):
        files = [json.loads((ROOT / f"examples/{name}.json").read_text()) for name in names]
        return self.put(*[asset for file in files for asset in file["assets"]])

    def get(self, name):
        return self.call("Get", names=[name])["assets"][0]

    def sample(self, name, moment=None, **query):
        """Every column of an asset, at the moment's instant unless `at` is given."""
        query = {"target": {"name": name}, "all_columns": True, "now": "at" not in query, **query}
        return self.call("Sample", queries=[query], moment=moment or {})["results"][0]["samples"]

    def export(self, *prefixes):
        pack = self.folder / "game.pack"
        subprocess.run([BIN / "curvecast", "export", *prefixes, "--output", pack, "--server",
                        self.address], check=True, capture_output=True)
        return pack
