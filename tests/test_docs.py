import re
import shutil

import pytest

import mtrain_markup
from docs import command_reference
from mtrain_markup.markup.parsing import parse
from tests.support import ROOT

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "corpora/README.md", *sorted(DOCS.rglob("*.md"))]
CODE = re.compile(r"```.*?```|`` .*? ``|`[^`\n]*`", re.DOTALL)


def text_of(page):
    return page.read_text("utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", CODE.sub("", text_of(page)))
    return [((page.parent / name).resolve() if name else page, anchor) for name, anchor in found]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


@pytest.mark.parametrize("columns", ["40", "200"])
def test_the_command_reference_is_up_to_date(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    assert text_of(command_reference.PAGE) == command_reference.page(), "Run: python -m docs.command_reference"


def test_every_public_name_is_described():
    described = set(re.findall(r"`(\w+)", text_of(DOCS / "reference/api.md")))
    assert set(mtrain_markup.__all__) - described == set()


def test_the_python_examples_and_the_readmes_hold(tmp_path, monkeypatch):
    examples = re.findall(r"```python\n(.*?)```", text_of(DOCS / "reference/api.md"), re.DOTALL)
    assert len(examples) >= 5
    shutil.copytree(ROOT / "corpora", tmp_path / "corpora")  # links need a privilege on Windows
    monkeypatch.chdir(tmp_path)
    exec("\n".join(examples), {})
    source, target = re.search(r"\$ echo '(.*)' \|.*\n(.*)", text_of(ROOT / "README.md")).groups()
    with mtrain_markup.load("engine") as translator:  # the first example trained it, as the README does
        assert translator.translate(source).text == target


@pytest.mark.parametrize(
    ("heading", "roles"),
    [
        ("Pairs", {"pair"}),
        ("Values", {"value"}),
        ("Boundaries", {"boundary"}),
        ("Copied text", {"copied"}),
        ("Prose", set()),
    ],
)
def test_each_listed_spelling_is_the_kind_of_markup_that_it_is_listed_as(heading, roles):
    section = text_of(DOCS / "reference/syntaxes.md").split(f"\n## {heading}\n")[1].split("\n## ")[0]
    cells = " ".join(re.findall(r"^\| (`.*?) \| ", section, re.MULTILINE)).replace("\\|", "|")
    examples = [code[3:-3] if code.startswith("`` ") else code[1:-1] for code in CODE.findall(cells)]
    assert examples
    for example in examples:
        segment = parse(f"First this. {example} and then that")
        assert {markup.role for markup in (*segment.tags, *segment.spans)} == roles, example


@pytest.mark.parametrize("name", ["walkthrough.md", "development.md"])
def test_the_files_that_a_page_about_the_code_names_exist(name):
    paths = re.findall(r"`((?:\w+/)+(?:\w+\.\w+)?)`", text_of(DOCS / "background" / name))
    folders = (ROOT, ROOT / "mtrain_markup", ROOT / "mtrain_markup/engines")
    assert paths
    assert [path for path in paths if not any((folder / path).exists() for folder in folders)] == []
