"""Text that a page takes from other files or from code, and the words in a site's settings."""

import pytest

from mtrain_markup.cli.main import main
from tests.project.test_sites import ENGINE, _in_a_repository, read, translate, write  # noqa: F401

PROJECT = 'source = "en"\ntargets = ["de"]\n[[files]]\nsource = "en"\ntarget = "{lang}"\n'
README = '[[files]]\nsource = "README.md"\ntarget = "README.{lang}.md"\n'
INCLUDES = [
    '--8<-- "README{}.md"\n',
    "--8<--\nREADME{}.md\n--8<--\n",
    "```{{include}} ../README{}.md\n```\n",
    '{{% include-markdown "../README{}.md" start="<!--a-->" %}}\n',
    "import Readme from '../README{}.md';\n",
    "{{{{#include ../README{}.md}}}}\n",
    "<!--@include: ../README{}.md-->\n",
]


@pytest.mark.parametrize("include", INCLUDES)
def test_an_included_file_is_named_until_it_has_a_translation_beside_it(tmp_path, capsys, include):
    write(tmp_path, {"README.md": "<!--a-->\n\nWe bake bread here.\n", "en/a.md": f"Go\n\n{include.format('')}"})
    assert translate() == 0
    messages = capsys.readouterr().err
    assert "README.md is included, and shows untranslated" in messages and "1 left untranslated" in messages
    assert read(tmp_path / "de") == {"a.md": f"Gó\n\n{include.format('')}"}
    write(tmp_path, {"README.de.md": "<!--a-->\n\nWir backen Brot.\n"})
    for _ in range(2):
        assert translate() == 0
        assert read(tmp_path / "de") == {"a.md": f"Gó\n\n{include.format('.de')}"}
        assert "warning" not in capsys.readouterr().err
    assert main(["check", "en/a.md", "de/a.md"]) == 0


def test_an_include_that_a_person_has_set_back_stays(tmp_path):
    write(tmp_path, {"README.md": "Words", "README.de.md": "Wörter", "en/a.md": '--8<-- "README.md"\n\nGo\n'})
    assert translate() == 0
    write(tmp_path, {"de/a.md": '--8<-- "README.md"\n\nGó\n'})
    assert translate() == 0
    assert read(tmp_path / "de") == {"a.md": '--8<-- "README.md"\n\nGó\n'}


def test_an_include_from_the_root_leads_into_the_translated_folder(tmp_path):
    write(tmp_path, {"en/a.md": '--8<-- "en/part.md"\n\n{% include "part.md" %}\n', "en/part.md": "Words\n"})
    assert translate() == 0
    assert read(tmp_path / "de")["a.md"] == '--8<-- "de/part.md"\n\n{% include "part.md" %}\n'


def test_a_translation_in_a_copy_of_the_site_keeps_its_paths(tmp_path, capsys):
    page = '--8<-- "docs/part.md"\n'
    write(tmp_path, {"site/docs/a.md": page, "site/docs/part.md": "Words\n"})
    assert translate("site/docs", "copy/docs") == 0
    assert read(tmp_path / "copy/docs")["a.md"] == page and "included" not in capsys.readouterr().err


@pytest.mark.parametrize(
    "page",
    ["```{{literalinclude}} {}oven.py\n```\n", '```\n{{% include "{}oven.py" %}}\n```\n', "import A from '{}a';\n"],
)
def test_code_from_outside_is_found_from_a_deeper_folder(tmp_path, capsys, page):
    write(tmp_path, {"oven.py": "# We bake bread here.", "a.tsx": "", "en/a.md": page.format("../")})
    assert translate(output="i18n/de") == 0
    assert read(tmp_path / "i18n/de") == {"a.md": page.format("../../")} and "included" not in capsys.readouterr().err


@pytest.mark.parametrize("include", ['--8<-- "README.md:1:2"\n', "```{include} ../README.md\n:start-after: We\n```\n"])
def test_a_part_that_a_translation_may_lack_is_taken_from_the_original(tmp_path, capsys, include):
    write(tmp_path, {"README.md": "We bake bread here.", "README.de.md": "Wir backen.", "en/a.md": include})
    assert translate() == 0
    assert read(tmp_path / "de") == {"a.md": include} and "cannot be included" in capsys.readouterr().err


def test_a_part_of_a_translated_page_needs_a_person(tmp_path, capsys):
    write(tmp_path, {"en/b.md": "We bake bread here.", "en/a.md": "```{include} b.md\n:start-after: We\n```\n"})
    assert translate() == 3
    assert "a.md, line 1: b.md is included in part" in capsys.readouterr().err


def test_sync_keeps_the_links_to_included_headings(tmp_path):
    pages = {"README.md": "# Oven\n", "en/a.md": '--8<-- "README.md"\n', "en/b.md": "[Go](a.md#oven)\n"}
    write(tmp_path, {"mtrain-markup.toml": PROJECT + README, **pages})
    assert main(["sync", ENGINE]) == main(["status"]) == 0
    assert read(tmp_path)["README.de.md"] == '# Óvén<a id="oven"></a>\n'
    assert read(tmp_path)["de/a.md"] == '--8<-- "README.de.md"\n'


def test_a_link_that_an_included_translation_kills_is_named(tmp_path, capsys):
    write(tmp_path, {"README.md": "# Oven", "README.de.md": "# Ofen", "en/a.md": '[Go](#oven)\n\n--8<-- "README.md"\n'})
    assert translate() == 3
    assert "README.de.md: the link to a.md#oven finds no heading" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("settings", "block"),
    [("mkdocs.yml", "::: oven"), ("mkdocs.yml", "## ::: oven"), ("myst.yml", "```{autoclass} oven\n```")],
)
def test_documentation_from_code_is_named(tmp_path, capsys, settings, block):
    write(tmp_path, {settings: "", "en/a.md": f"Go\n\n{block}\n\n````md\n{block}\n````\n"})
    assert translate() == 0
    assert "a.md, line 3: the documentation of oven is left untranslated" in capsys.readouterr().err


def test_the_words_in_the_settings_are_named_once(tmp_path, capsys):
    settings = "nav:\n  - Start: a.md\nmarkdown_extensions:\n  - pymdownx.snippets:\n      auto_append: [abbr.txt]\n"
    write(tmp_path, {"mkdocs.yml": settings, "abbr.txt": "*[TA]: Dough yield\n", "en/a.md": "Go"})
    assert translate() == 0
    messages = capsys.readouterr().err
    assert "mkdocs.yml, line 2: the titles" in messages and "abbr.txt, line 1: these abbreviations" in messages
    write(tmp_path, {"en/a.md": "Stop"})
    assert translate() == 0 and "warning" not in capsys.readouterr().err


def test_pages_named_for_their_language_need_no_copies(tmp_path):
    project = PROJECT.replace('"{lang}"', '"en/*.{lang}.md"')
    write(tmp_path, {"mtrain-markup.toml": project, "mkdocs.yml": "", "en/a.md": "![Go](a.png)", "en/a.png": ""})
    assert main(["sync", ENGINE]) == 0
    assert read(tmp_path / "en").keys() == {"a.md", "a.de.md", "a.png"}
