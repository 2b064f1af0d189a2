"""A folder of pages as a whole: the links between them, their pictures, and the prose that is left."""

import shlex
import sys

import pytest

from benchmarks import pseudo_engine
from mtrain_markup.cli.main import main
from mtrain_markup.formats.record import Record, hidden_record_of

ENGINE = f"command:{shlex.join([sys.executable, '-S', pseudo_engine.__file__])}"


@pytest.fixture(autouse=True)
def _in_a_repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def translate(source="en", output="de"):
    return main(["translate", ENGINE, "--langs", "en", "de", "--threads", "1", "-i", source, "-o", output])


def read(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(".mtrain-markup"))
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


def test_a_heading_that_another_page_links_to_keeps_its_id(tmp_path, capsys):
    write(tmp_path, {"en/a.md": "[Go](sub/b.md#two)\n", "en/sub/b.md": "# One\n\n## Two\n\nText\n"})
    assert translate() == 0
    assert read(tmp_path / "de")["sub/b.md"] == '# Óné\n\n## Twó<a id="two"></a>\n\nTéxt\n'
    write(tmp_path, {"en/sub/b.md": "# One\n\n## Two\n\n```\ncode\n```\n\nText\n"})
    assert translate("en/sub/b.md", "de/sub/b.md") == 0
    assert read(tmp_path / "de")["sub/b.md"] == '# Óné\n\n## Twó<a id="two"></a>\n\n```\ncode\n```\n\nTéxt\n'
    assert "person" not in capsys.readouterr().err


@pytest.mark.parametrize(
    ("configuration", "link", "followed"),
    [("myst.yml", "[Go](b.md#big-one)", "[Gó](b.md#bíg-óné)"), (".obsidian/a", "[[b#Big one|Go]]", "[[b#Bíg óné|Gó]]")],
)
def test_a_link_that_follows_its_heading_is_still_the_machines(tmp_path, configuration, link, followed):
    write(tmp_path, {f"en/{configuration}": "", "en/a.md": link, "en/b.md": "# Big one\n"})
    for _ in range(2):
        assert translate() == 0
        assert read(tmp_path / "de")["a.md"] == followed
        rows = Record.read(hidden_record_of(tmp_path / "de/a.md")).files["a.md"]
        assert {row.state for row in rows} == {"machine", "end"}


def test_a_folder_gets_the_files_that_its_pages_name(tmp_path):
    page = '<link href="a.css">\n\n![](img/my%20cat.png) ![](../logo.png) ![](own.png)\n'
    files = {"a.md": page, "a.css": "url(b.woff)", "b.woff": "", "img/my cat.png": "", "own.png": "", "x.png": ""}
    write(tmp_path, {"logo.png": "", "out/de/own.png": "German"} | {f"en/{name}": files[name] for name in files})
    assert translate(output="out/de") == 0
    found = read(tmp_path / "out/de")
    assert found.keys() == files.keys() - {"x.png"} and found["own.png"] == "German"
    assert "![](../../logo.png)" in found["a.md"]


def test_a_hidden_file_is_copied_if_a_page_shows_it(tmp_path, capsys):
    shown = {".ci/build.yml": "", ".env.example": "", ".pictures/a.png": ""}
    includes = "".join(f"```{{literalinclude}} {name}\n```\n" for name in (".ci/build.yml", ".env.example", ".env"))
    write(tmp_path / "en", shown | {".env": "", ".npmrc": "", ".ci/other.yml": ""})
    write(tmp_path, {"en/a.md": f"![](.pictures/a.png) [Go](.npmrc)\n\n{includes}"})
    assert translate() == 0
    assert read(tmp_path / "de").keys() == {"a.md", *shown}
    assert ".env, which may hold secrets" in capsys.readouterr().err


@pytest.mark.parametrize(
    "link", [":::{button-link} b.html#big-one\nGo\n:::\n", ":::{card}\n:link: b.html#big-one\n:::\n"]
)
def test_a_directives_address_keeps_its_heading(tmp_path, link):
    write(tmp_path, {"myst.yml": "", "en/a.md": link, "en/b.md": "# Big one\n"})
    assert translate() == 0
    assert read(tmp_path / "de")["b.md"] == "(big-one)=\n# Bíg óné\n"


def test_a_generators_folder_gets_its_settings_unchanged_but_no_secret(tmp_path, capsys):
    files = {"_category_.json": '{"label": "Guides", "link": {"type": "doc"}}', "robots.txt": "Allow: all", "x.png": ""}
    write(tmp_path, {"docusaurus.config.js": "", "en/a.md": "Text", "en/.env": "KEY=1"})
    write(tmp_path / "en", files)
    assert translate() == 0
    assert read(tmp_path / "de") == files | {"a.md": "Téxt"}
    assert "_category_.json, line 1" in capsys.readouterr().err


def test_sync_completes_a_folder_too(tmp_path):
    project = 'source = "en"\ntargets = ["de"]\n[[files]]\nsource = "en"\ntarget = "{lang}"\n'
    write(
        tmp_path,
        {"mtrain-markup.toml": project, "en/a.md": "[![](a.png)](b.md#two)", "en/b.md": "# Two", "en/a.png": ""},
    )
    assert main(["sync", ENGINE]) == 0
    assert read(tmp_path / "de") == {"a.md": "[![](a.png)](b.md#two)", "b.md": '# Twó<a id="two"></a>', "a.png": ""}
    assert main(["status"]) == main(["check", "en/a.md", "de/a.md"]) == 0


@pytest.mark.parametrize(
    ("name", "page", "status"),
    [
        ("a.md", "---\ntitle: Go\nmotto: We bake the best bread.\n---\n", 0),
        ("a.md", "Go\n\n<Quiz answers={['The first one', 2]} />\n", 0),
        ("a.md", "Go\n```{custom}\nNobody knows this directive here.\n```\n", 0),
        ("a.html", "<p>Go\n\n<!-- a note\n<p>Lost words</p>", 3),
        ("a.html", '<p>Go\n\n<a href="x>Lost words</a> <a href="y">Go</a>', 3),
        ("a.html", "<p>Go\n\n<pre>ls\n<p>Lost words</p>", 3),
        ("a.md", "Go\n\n<!-- a note\n\nLost words\n", 3),
    ],
)
def test_prose_that_is_left_is_named_and_counted(tmp_path, capsys, name, page, status):
    write(tmp_path, {name: page})
    assert translate(name, f"de.{name}") == status
    messages = capsys.readouterr().err
    assert f"{name}, line 3: " in messages and "1 left untranslated" in messages


def test_a_shortcode_between_tags_is_translated(tmp_path, capsys):
    page = '<div>\n{{% include a.html alt="{}" %}}\n<p>{}</p>\n{{{{< button text="{}" link="docs" >}}}}\n</div>\n'
    write(tmp_path, {"en/a.md": page.format("A big loaf", "Go", "Get it")})
    assert translate() == 0 and "left" not in capsys.readouterr().err
    assert read(tmp_path / "de")["a.md"] == page.format("Á bíg lóáf", "Gó", "Gét ít")


def test_numbered_ids_stay_with_their_headings(tmp_path):
    write(tmp_path, {"hugo.toml": "", "content/a.md": "## `oven`\n\n## Oven\n\n## `oven`\n"})
    assert translate("content") == 0
    assert read(tmp_path / "de")["a.md"] == "## `oven`\n\n## Óvén {#oven-1}\n\n## `oven` {#oven-2}\n"


def test_a_link_to_a_built_page_of_myst_gets_a_label(tmp_path):
    write(
        tmp_path,
        {"en/myst.yml": "", "en/a.md": "[Go](b.html#big-one)", "en/b.md": "[Go](?x=1#two)\n\n# Big one\n\n# Two\n"},
    )
    for _ in range(2):
        assert translate() == 0
        assert read(tmp_path / "de")["a.md"] == "[Gó](b.html#big-one)"
        assert read(tmp_path / "de")["b.md"] == "[Gó](?x=1#two)\n\n(big-one)=\n# Bíg óné\n\n(two)=\n# Twó\n"
