"""A project in the working folder, and an engine whose text is easy to tell from a person's."""

import json
import re
from pathlib import Path

import mtrain_markup
from mtrain_markup.project.entries import RecordedFile
from mtrain_markup.project.file_plan import PlanOptions
from mtrain_markup.project.plan import Plan
from mtrain_markup.project.project_file import Project
from tests.faults.commands import run


def machine(text):
    """Every word gets an accent. Stand-ins such as X1 stay."""
    return re.sub(r"[a-z]{2,}", lambda word: word.group() + "é", text)


class Stand:
    """Stands in for the engine of `sync`, and notes how often it was started and what it was asked."""

    def __init__(self, monkeypatch):
        self.starts, self.asked, self.fails_on, self.meanwhile = 0, [], "\0", lambda: None
        load = mtrain_markup.load

        def started(engine, **choices):
            self.starts += 1
            return load(self.translate, **choices | {"answers": None})

        monkeypatch.setattr(mtrain_markup, "load", started)

    def translate(self, texts):
        self.asked += texts
        self.meanwhile()
        return ["" if self.fails_on in text else machine(text) for text in texts]

    def sync(self, *arguments):
        self.starts, self.asked = 0, []
        return run("sync", "command:mt", *arguments)


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        (content if isinstance(content, str) else json.dumps(content, indent=1, ensure_ascii=False)).encode()
    )


def read(name):
    text = Path(name).read_bytes().decode()
    return json.loads(text) if name.endswith(".json") else text


def edit(name, old, new):
    text = Path(name).read_bytes().decode()
    text, count = re.subn(f"(?<!“){re.escape(old)}", lambda _: new, text, count=1)  # XLIFF's notes quote old texts
    assert count
    write(name, text)


def project(source, target, targets=("de",), more=""):
    head = f'source = "en"\ntargets = {json.dumps(list(targets))}\n'
    write("mtrain-markup.toml", f'{head}\n[[files]]\nsource = "{source}"\ntarget = "{target}"\n{more}')


def open_project(project):
    """Each file of the project in each language. It raises at a file that cannot be read."""
    for language in project.languages(()):
        plan = Plan(project.pairs(language), PlanOptions((project.settings.source, language)))
        for refusal in plan.refusals.values():
            raise refusal
        yield from (RecordedFile(each) for each in plan.files if each.source)


def entries():
    return [each for file in open_project(Project.here()) for each in file.entries.values()]


def states():
    return [each.state for each in entries()]


def record(language="de"):
    return read(f".mtrain-markup/{language}.record")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and ".git" not in path.parts}


def adopted(engine, source, target, suffix=".json", more=""):
    """A project whose translation people wrote before there was a record."""
    project(f"en{suffix}", f"{{lang}}{suffix}", more=more)
    write(f"en{suffix}", source)
    write(f"de{suffix}", target)
    return engine.sync()


def array(*items):
    body = "".join(f"<item>{each}</item>" for each in items)
    return f'<resources><string-array name="a">{body}</string-array></resources>'


def translate(source, target, *more):
    return run("translate", "command:mt", "--langs", "en", "de", "-i", source, "-o", target, *more)
