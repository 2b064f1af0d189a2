"""Several inputs, or a folder, with one load of the engine."""

import json

import pytest

from tests.faults.commands import contents, run
from tests.formats.documents import saved

TEXT = "die Datei"


@pytest.fixture
def translate(sample_engine):
    return lambda *arguments: run("translate", sample_engine, *arguments)


def names(folder):
    return sorted(path.as_posix() for path in contents(folder))


def test_a_folder_keeps_its_shape(tmp_path, translate, capsys):
    folder, output = tmp_path / "site", tmp_path / "site" / "out"
    files = {
        "a.md": TEXT,
        "sub/b.html": f"<p>{TEXT}",
        "c.pot": f'msgid "{TEXT}"\nmsgstr ""\n',
        "d.png": "",
        ".e.md": "",
    }
    for name, content in (files | {"de.json": json.dumps([TEXT]), "fr.json": '["le fichier"]'}).items():
        saved(folder, content, name)
    for _ in range(2):
        assert translate("-i", folder, "-o", output, "--report", tmp_path / "report") == 0
        assert names(output) == ["a.md", "c.po", "de.json", "sub/b.html"]
        assert all(b"the file" in data for data in contents(output).values())
    messages = capsys.readouterr().err
    assert "d.png, of no format" in messages and "fr.json, named for another language" in messages


def test_a_refused_file_does_not_stop_the_others(tmp_path, translate, capsys):
    inputs = ("-i", saved(tmp_path, "{", "a.json"), "-i", saved(tmp_path, TEXT, "b.md"))
    assert translate(*inputs, "-o", tmp_path / "out", "--report", tmp_path / "report") == 2
    assert names(tmp_path / "out") == ["b.md"] and "1 of 2 files" in capsys.readouterr().err
    assert json.loads((tmp_path / "report").read_bytes())["file"] == str(inputs[-1])


def test_no_input_takes_the_place_of_another(tmp_path, translate, capsys):
    inputs = ("-i", saved(tmp_path, TEXT, "a/page.md"), "-i", saved(tmp_path, TEXT, "b/page.md"))
    for output, cause in (((), "name a folder"), (("-o", tmp_path / "out"), "Both"), (("-o", inputs[1]), "is a file")):
        assert translate(*inputs, *output) == 2
        assert cause in capsys.readouterr().err
    assert names(tmp_path) == ["a/page.md", "b/page.md"]
