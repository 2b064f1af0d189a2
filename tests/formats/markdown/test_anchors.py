"""Links to headings, and what `check` says of a page as a whole."""

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main
from tests.formats.accenting import accenting, findings
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved
from tests.project.test_sites import ENGINE

PAGE = "## Set up\n\n## Set up\n\n## 2 `new` tools {.wide}\n\n## Own {#mine}\n"


@pytest.mark.parametrize(
    ("configuration", "settings", "expected"),
    [
        ("mkdocs.yml", "- attr_list", (" { #set-up }", " { #set-up_1 }", ' {id="2-new-tools" .wide}')),
        ("hugo.toml", "", (" {#set-up}", " {#set-up-1}", " {#2-new-tools .wide}")),
        ("docusaurus.config.js", "v4: true", (" \\{#set-up}", " \\{#set-up-1}", " {#2-new-tools .wide}")),
        (".vitepress", "", (" {#set-up}", " {#set-up-1}", " {#_2-new-tools .wide}")),
        ("mkdocs.yml", "", ('<a id="set-up"></a>', '<a id="set-up_1"></a>', '<a id="2-new-tools"></a> {.wide}')),
    ],
)
def test_a_heading_keeps_the_id_that_its_generator_gave_it(tmp_path, configuration, settings, expected):
    saved(tmp_path, settings, configuration)
    found = translation(tmp_path / "content", "a.md", PAGE, using=replacing("t", "d"))
    assert found == "## Sed up{}\n\n## Sed up{}\n\n## 2 `new` dools{}\n\n## Own {{#mine}}\n".format(*expected)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# One\n\n# Two\n\n[Go](#two)\n", '# Óné\n\n# Twó<a id="two"></a>\n\n[Gó](#two)\n'),
        ("# Two\n\n`[Go](#two)`\n", "# Twó\n\n`[Go](#two)`\n"),
        ("(a)=\n# Two\n\n[Go](#two)\n", "(a)=\n# Twó\n\n[Gó](#twó)\n"),
        ("# A & b\n\n[Go](#a-b)\n", '# Á & bé<a id="a-b"></a>\n\n[Gó](#a-b)\n'),
        ("# 🚀 Go\n\n[Go](#-go)\n", '# 🚀 Gó<a id="-go"></a>\n\n[Gó](#-go)\n'),
        ('=== "One"\n\n[Go](#one)\n', '=== "Óné"\n\n[Gó](#óné)\n'),
        ("# Big one\n\n[[#Big one]]\n", "# Bíg óné\n\n[[#Bíg óné]]\n"),
    ],
)
def test_without_a_configuration_only_what_is_linked_to_is_mended(tmp_path, source, expected):
    assert translation(tmp_path, "a.md", source, using=accenting()) == expected


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("# Two\n\n[Go](#two)\n", "# Zwei\n\n[Los](#two)\n", [(3, "dead-link")]),
        ("# Two\n\n[Go](#two)\n", "# Zwei {#two}\n\n[Los](#two)\n", []),
        ("# Two\n\n[Go](#gone)\n", "# Zwei\n\n[Los](#gone)\n", []),
        (":::tip\nWarm it.\n:::\n", ":::tip\nWärme sie.\n", [(1, "missing")]),
        ("Go.\n\n:::tip\nWarm it.\n:::\n", "Los.\n\n:::Tipp\nWärme sie.\n:::\n", [(3, "renamed")]),
        ('!!! note "Hot"\n    Warm it.\n', '!!! Hinweis "Heiß"\n    Wärme sie.\n', [(1, "renamed")]),
        ("> [!NOTE]\n> Warm it.\n", "> [!HINWEIS]\n> Wärme sie.\n", [(1, "renamed")]),
        ('{{< note title="Hot" >}}\n', '{{<note title="Heiß">}}\n', []),
        ("# Two\n\n[Go](#two)\n", "# Zwei\n\n[Los](#zwei)\n", []),
        ('=== "Two"\n\n[Go](#two)\n', '=== "Zwei"\n\n[Los](#two)\n', [(3, "dead-link")]),
        ("!!! note\n\n    Warm it.\n", "!!! note\n\nWärme sie.\n", [(1, "missing")]),
        ('{{< figure src="a.png" >}}\n', '{{< figure quelle="a.png" >}}\n', [(1, "missing")]),
        ('{{< figure src="a.png" >}}\n', '{{< figure width="20" src="de.png" >}}\n', []),
        ('<Box kind="tip" />\n', '<Box kind="Tipp" />\n', [(1, "missing")]),
        ('<Box kind="tip" />\n\n<Box kind="note" />\n', "<Box kind='note' />\n\n<Box kind='tip' />\n", []),
        ("```{note}\n:class: big\nGo.\n```\n", "```{note}\n:klasse: big\nLos.\n```\n", [(1, "missing")]),
        ("Go.[^a]\n\n[^a]: Now.\n", "Los.[^a]\n\n[^b]: Jetzt.\n", [(3, "renamed")]),
        ("import A from 'a'\n", "importiere A aus 'a'\n", [(1, "missing")]),
        ("$$\na = b\n$$\n", "$$\na = b\n", [(1, "missing")]),
        ("It is $size + b$ now.\n", "Es ist $Größe + b$.\n", [(1, "changed-code")]),
        ("It is $\\text{size}$ now.\n", "Es ist $\\text{Größe}$.\n", []),
        ('See {{< a title="Hot" >}}this{{< /a >}}.\n', 'Siehe {{< a title="Heiß" >}}das{{< /a >}}.\n', []),
        ('See [it](a.md){ title="Hot" }.\n', 'Siehe [das](a.md){ title="Heiß" }.\n', []),
        ("Run {command}`brew` now.\n", "Starte {befehl}`brew`.\n", [(1, "refused")]),
        ("See {ref}`intro` now.\n", "Siehe {ref}`die Einleitung <intro>`.\n", []),
        ("**Note:** the gate.\n", "**注意：**門は。\n", [(1, "refused")]),
        ("**Note:** the gate.\n", "**注意**：門は。\n", []),
        ("The files here.\n", "Die _Datei_en hier.\n", [(1, "refused")]),
    ],
)
def test_check(tmp_path, source, target, expected):
    assert findings(tmp_path, source, target) == expected


@pytest.mark.parametrize(
    ("settings", "old", "new"),
    [
        ("", "__tabbed_1_1", "__tabbed_1_1"),
        ("      slugify: pymdownx.slugs.uslugify\n", "on-mac", "ón-mác"),
        ("      slugify: pymdownx.slugs.uslugify\n      combine_header_slug: true\n", "set-on-mac", "set-ón-mác"),
    ],
)
def test_a_link_follows_its_tab(tmp_path, settings, old, new):
    saved(tmp_path, f"markdown_extensions:\n  - attr_list\n  - pymdownx.tabbed:\n{settings}", "mkdocs.yml")
    saved(tmp_path / "docs", f'# Set\n\n=== "On Mac"\n\n    [Go](#{old})\n', "a.md")
    saved(tmp_path / "docs", f"[Go](a.md#{old})\n", "b.md")
    folders = "-i", str(tmp_path / "docs"), "-o", str(tmp_path / "de")
    assert main(["translate", ENGINE, "--langs", "en", "de", "--threads", "1", *folders]) == 0
    assert f"[Gó](#{new})" in (tmp_path / "de" / "a.md").read_text("utf-8")
    assert (tmp_path / "de" / "b.md").read_text("utf-8") == f"[Gó](a.md#{new})\n"


def test_mkdocs_numbers_an_empty_slug_and_takes_an_attribute_without_a_value(tmp_path):
    saved(tmp_path, "- attr_list", "mkdocs.yml")
    found = translation(
        tmp_path / "docs", "a.md", "# Go { data-search-exclude }\n\n# 門\n", using=replacing("門", "Tor")
    )
    assert found == "# Go { data-search-exclude }\n\n# Tor { #_1 }\n"
    found = translation(tmp_path / "docs", "b.md", "# Go { data-search-exclude }\n", using=replacing("Go", "Los"))
    assert found == "# Los { #go data-search-exclude }\n"


def test_check_follows_a_link_to_another_page(tmp_path):
    source, target = (saved(tmp_path / folder, "[Go](b.md#two)\n", "a.md") for folder in ("en", "de"))
    saved(tmp_path / "en", "# Two\n", "b.md")
    for heading, kinds in (("# Zwei\n", ["dead-link"]), ("# Zwei {#two}\n", [])):
        saved(tmp_path / "de", heading, "b.md")
        assert [
            found.kind for each in mtrain_markup.check_files(source, target) for found in each.result.problems
        ] == kinds


def test_repair_revives_a_link(tmp_path):
    source, target = (
        saved(tmp_path, "# Two\n\n[Go](#two)\n", "en.md"),
        saved(tmp_path, "# Zwei\n\n[Los](#two)\n", "de.md"),
    )
    assert main(["repair", str(source), str(target), "-o", str(tmp_path / "new.md")]) == 0
    assert (tmp_path / "new.md").read_text("utf-8") == '# Zwei<a id="two"></a>\n\n[Los](#two)\n'


def test_a_post_of_materials_blog_keeps_its_address(tmp_path):
    saved(tmp_path, "", "mkdocs.yml")
    found = translation(tmp_path / "posts", "a.md", "---\ndate: 2020-01-01\n---\n# Big news\n", using=accenting())
    assert found == '---\nslug: "big-news"\ndate: 2020-01-01\n---\n# Bíg néws\n'


@pytest.mark.parametrize(
    ("words", "name"), [("🚀 Set", "-set"), ("⚠\ufe0f Set", "\ufe0f-set"), ("Set `__a__`", "set-\\_\\_a\\_\\_")]
)
def test_docusaurus_gets_every_id_in_the_spelling_that_its_check_of_links_knows(tmp_path, words, name):
    saved(tmp_path, "", "docusaurus.config.js")
    source = "## {}\n\n[Go](#{})\n".format(words, name.replace("\\", ""))
    found = translation(tmp_path / "docs", "a.md", source, using=replacing("Set", "Setz"))
    assert found == source.replace(words, f"{words.replace('Set', 'Setz')} {{#{name}}}")
    assert not findings(tmp_path / "docs", source, found)
