"""Several inputs, or a folder, with one load of the engine."""

import json
from pathlib import Path

import pytest

from mtrain_markup.workflows.folders import destinations
from tests.faults.commands import contents, run
from tests.formats.documents import saved

TEXT = "die Datei"


@pytest.fixture
def translate(sample_engine):
    return lambda *arguments: run("translate", sample_engine, *arguments)


def names(folder):
    return sorted(path.as_posix() for path in contents(folder) if path.suffix != ".mtrain-markup")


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
        assert all(b"the file" in (output / name).read_bytes() for name in names(output))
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


ENGLISH, GERMAN = "Open the file and save it.", "Öffnen Sie die Datei und sichern Sie sie."


@pytest.mark.parametrize(
    ("output", "sources", "others"),
    [
        ("fr", ["a.md", "new.md"], {"de/a.md": ENGLISH}),
        ("fr", ["a.md", "sub/b.md"], {"pt_BR/a.md": ENGLISH, "pt_BR/sub/b.md": ENGLISH}),
        ("i18n/fr", ["a.md"], {"i18n/de/a.md": ENGLISH}),
        ("french", ["a.md", "b.md", "guide/a.md"], {"german/a.md": ENGLISH, "german/b.md": ENGLISH}),
        ("fr", ["index.md", "a.md", "it/index.md", "id/cards.md"], {"de/index.md": GERMAN}),
        (
            "fr",
            ["user.md", "user-id.md", "user-it.md"],
            {"user-de.md": GERMAN, "user.id.md": "x", "user-zh-CN.md": "x"},
        ),
        ("fr", ["user.json", "user-id.json"], {"user_de.json": '{"user.json": "x"}'}),
    ],
)
def test_translations_inside_the_source_folder_are_told_from_sources(tmp_path, output, sources, others):
    files = {name: json.dumps({name: ENGLISH}) if name.endswith(".json") else ENGLISH for name in sources}
    for name, content in (files | others).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        saved(tmp_path, content, name)
    found = destinations([tmp_path], tmp_path / output, "en", None)
    assert sorted(path.relative_to(tmp_path).as_posix() for path in found) == sorted(sources)


def test_a_folder_is_listed_a_few_times_however_many_files_it_has(tmp_path, monkeypatch):
    for number in range(50):
        saved(tmp_path, "{}", f"how-to-do-it-{number}.json")
    listed, iterdir = [], Path.iterdir
    monkeypatch.setattr(Path, "iterdir", lambda folder: listed.append(folder) or iterdir(folder))
    assert len(destinations([tmp_path], tmp_path / "out", "en", None)) == 50
    assert listed.count(tmp_path) <= 2


@pytest.mark.parametrize("exists", [True, False])
def test_an_android_string_that_a_sibling_file_has_is_not_repeated(tmp_path, translate, exists):
    a, b = (f'\n  <string name="{name}">{TEXT}</string>' for name in "ab")
    source = saved(tmp_path, f"<resources>{a}{b}\n</resources>", "values/strings.xml")
    output = saved(tmp_path, f"<resources>{b}</resources>", "values-en/more.xml").with_name("strings.xml")
    if exists:
        output.write_text("<resources>\n</resources>")
    assert translate("-i", source, "-o", output) == 0
    assert output.read_text().lower() == '<resources>\n  <string name="a">the file</string>\n</resources>'
    assert run("check", "--strict", source, output) == 0
