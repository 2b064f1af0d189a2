"""Real servers on loopback, each on a port of its own."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager

import httpx

from tests.support import ROOT

KEY = "a+key/for=tests"
SOURCE, TARGET = "Öffnen Sie die <b>Datei</b>.", "Open the <b>file</b>."
XLIFF = (
    '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
    '<file original="a" datatype="plaintext" source-language="de" target-language="en"><body>'
    '<trans-unit id="1"><source>Öffnen Sie die <g id="1">Datei</g>.</source></trans-unit>'
    "</body></file></xliff>"
).encode()


def until(condition):
    """The limit only keeps a broken server from hanging the run."""
    for _ in range(12_000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("The condition never came true.")


class Server(httpx.Client):
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        until(lambda: "http://" in self.log or process.poll() is not None)
        assert process.poll() is None, self.log
        self.url = re.search(r"http://127\.0\.0\.1:\d+/", self.log).group()
        super().__init__(base_url=self.url, timeout=120, trust_env=False)

    @property
    def log(self):
        return (self.folder / "log").read_text("utf-8")

    def translate(self, q, **more):
        return self.post("/translate", json={"q": q, "source": "de", "target": "en", "api_key": KEY, **more})

    def upload(self, name, content):
        fields = {"source": "de", "target": "en", "api_key": KEY}
        return self.post("/translate_file", data=fields, files={"file": (name, content)})


@contextmanager
def running(folder, *arguments, **environment):
    """Its temporary files are in `folder / "tmp"`."""
    (folder / "tmp").mkdir()
    environment = {**os.environ, "MTRAIN_MARKUP_API_KEY": "", "TMPDIR": str(folder / "tmp"), **environment}
    environment["XDG_CACHE_HOME"] = str(folder / "cache")
    with (folder / "log").open("wb") as log:
        process = subprocess.Popen([sys.executable, *map(str, arguments)], cwd=ROOT, env=environment, stderr=log)
    try:
        with Server(process, folder) as server:
            yield server
    finally:
        process.kill()
        process.wait()


def scripted(folder, *limits, **environment):
    return running(folder, "-m", "tests.server.scripted", folder, *limits, **environment)


@contextmanager
def reviewing(folder, *files):
    with running(folder, "-m", "mtrain_markup", "review", *files) as server:
        server.token = re.search(r"/#(\S+)", server.log)[1]
        yield server
