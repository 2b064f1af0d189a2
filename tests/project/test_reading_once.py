"""The work that `status` and `sync` spare themselves changes none of their results."""

import shutil
from pathlib import Path

import pytest

from mtrain_markup.markup.memo import Memo, read_once
from mtrain_markup.project.glance import Glancer
from mtrain_markup.project.project_file import Project
from mtrain_markup.project.status import status_of
from tests.project.support import edit, project, snapshot, write
from tests.support import FIXTURES


def test_a_memo_keeps_only_what_its_last_use_needed():
    memo, read = Memo(), []
    for keys in ("sa", "ssb", "sa"):
        with memo.in_use():
            assert [read_once(key, lambda key=key: read.append(key) or key) for key in keys] == list(keys)
    assert read == list("saba")
    assert read_once("s", lambda: "afresh") == "afresh"


def test_languages_come_out_together_as_they_do_alone(engine, monkeypatch):
    sources = [path for path in (FIXTURES / "developer").iterdir() if path.is_file() and ".de." not in path.name]
    results = []
    for name, runs in (("together", [[]]), ("alone", [["--lang", "ru"], ["--lang", "de"]])):
        Path(name, "en").mkdir(parents=True)
        with monkeypatch.context() as patch:
            patch.chdir(name)
            for path in sources:
                shutil.copy(path, "en")
            project("en", "{lang}", targets=("de", "ru"))
            for arguments in runs:
                engine.sync(*arguments)
            results.append(snapshot())
    assert results[0] == results[1]
    assert len(list(Path("alone", "ru").iterdir())) > 5


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("en/b.md", "Close", "Print"),
        ("en/b.md", "make", "make all"),
        ("de/b.md", "Closeé", "Zu"),
        ("de/b.md", "# ", ""),
    ],
)
def test_only_a_page_that_has_changed_is_planned(engine, name, old, new):
    project("en", "{lang}")
    write("en/a.md", "# Open\n\nOpen *the* file.\n")
    write("en/b.md", "# Title\n\n```\nmake\n```\n\nClose the file.\n")
    engine.sync()
    edit(name, old, new)
    status = status_of(Project.here(), "de", Glancer())
    assert +status.counts == +status_of(Project.here(), "de", None).counts
    planned = [each.pair.name for each in status.plan.files] if status.plan else []
    assert planned == (["de/b.md"] if new else [])
