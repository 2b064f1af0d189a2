"""Model-written pages in which Python-Markdown finds other blocks than CommonMark does."""

import pytest

import mtrain_markup
from benchmarks.pseudo_engine import OTHERS, accented
from tests.formats.accenting import assert_translates
from tests.formats.developer import translation


@pytest.mark.parametrize(
    "page",
    [
        "## ::: bakery\n\n«Knead it».\n",
        "# ::: bakery\n    options:\n        show_submodules: true\n\n«Knead it».\n",
        "| «Kind» | «Use» |\n|---|---|\n| `rye|wheat` | «For a dark loaf» |\n| `a\\|b` «or»\\|«and» | «Either» |\n",
        '<div class="marker"></div>\n| «Kind» | «Use» |\n|---|---|\n| «Rye» | «Dark» `loaf` |\n',
        "<div markdown>\n«Knead it».\n\n</div>\n- «Then» `bake`\n- «Eat»\n",
        '<div class="cards">\n\n    <p>«A dark loaf»</p>\n\n    <p>«A light one»</p>\n</div>\n\n    code stays\n',
        "<div>\n\n```sh\nbake now\n```\n\n</div>\n",
        "1. «Bake it».\n        ```\n        bake now\n\n        wait\n        ```\n        «Then rest».\n2. «Eat».\n",
        "«Shown as code»:\n\n    a fence\n    ```\n    bake now\n    ```\n    more code\n",
        "* «Bake it».\n\n      1. «Use rye».\n      2. «Or wheat».\n\n* «Eat».\n\n        code stays\n",
        "1. «Bake it»\n    2. «Use rye»\n",
        '* «Bake it».\n{#bake}\n\n    === "«Rye»"\n\n        «Use rye».\n',
        "{* src/users/__init__.py hl[2:3] *}\n\n«Bake»\n\n{!docs/some_part.md!}\n",
        '=== ":x: «Burnt»"\n\n    [`ValueError`][]: «see» [TypeError][] «and» [-O][]\n',
        '```py title="«The old way»"\nbake()\n```\n\n```py title="Example: oven.py"\nbake()\n```\n',
        "!!! note\n    «Since May»\n«The oven is new».\n",
        "1. «Bake it».\n```\nbake\n```\n«Then wait».\n2. «Eat».\n",
        '<meta name="a" content="b">\n# «Rye» {#rye}\n«A dark» `loaf`.\n\n<br/>\n- «Knead»\n- «Bake»\n',
        "  1.  «Bake it».\n\n    - «Use rye»\n\n    «Then rest».\n\n        code stays\n",
        "<!-- since 2.0 --> «See» [«the oven»][a] «and» `code`.\n\n[a]: a.md\n",
        "---\n\n**«Note»**\n«The oven is new».\n---\n",
    ],
)
def test_only_the_prose_changes(tmp_path, page):
    (tmp_path / "mkdocs.yml").write_text("docs_dir: .\n")
    assert_translates(tmp_path, "page.md", page)


@pytest.mark.parametrize(
    ("settings", "page", "expected"),
    [
        ("plugins: [autorefs]", "See [The oven][]\n", "Séé [Thé óvén][the-oven]\n"),
        ("plugins: [autorefs]", "[The oven][]\n\n[the oven]: a\n", "[Thé óvén][The oven]\n\n[the oven]: a\n"),
        ("", "[The oven]\n[a] `[a] [a]`\n\n[a]: b\n", "[Thé óvén][a] `[a] [a]`\n\n[a]: b\n"),
        ("", "[Bread][mill] [mill] [label]\n\n[mill]: b\n", "[Bréád][mill] [míll][mill] [lábél]\n\n[mill]: b\n"),
        ("", "[Rye][^1]\n\n[rye]: b\n[^1]: Go\n", "[Rýé][Rye][^1]\n\n[rye]: b\n[^1]: Gó\n"),
        ("markdown_extensions: [attr_list]", "# 2 buns\n", '# 2 búns { id="2-buns" }\n'),
        ("markdown_extensions: [nl2br]", "- One loaf\n  Two buns\n", "- Óné lóáf\n  Twó búns\n"),
        ("markdown_extensions: [attr_list]", "# An `__init__`\n", '# Án `__init__`<a id="an-__init__"></a>\n'),
    ],
)
def test_what_the_extensions_need(tmp_path, settings, page, expected):
    (tmp_path / "mkdocs.yml").write_text(f"docs_dir: .\n{settings}\n")
    engine = mtrain_markup.load(
        lambda texts: [accented(each).translate(OTHERS) for each in texts], languages=("en", "de")
    )
    assert translation(tmp_path, "page.md", page, using=engine) == expected.translate(OTHERS)


@pytest.mark.parametrize(
    "page",
    [
        '<div markdown="1">\n«Knead it».\n</div>\n```md\nKnead it.\n\nBake it.\n```\n',
        "<dl>\n<dt>«Rye»</dt>\n</dl>\n</div>\n- «Knead» `it`\n- «Bake»\n\n<span>\n```html\n<b>Rye</b>\n```\n",
        "{% raw %}```\nbake now\n{% endraw %}```\n\n«Then»\n\n```\nwait now\n```\n",
        '[«Go»][a] «or» [«stay»][b]\n\n[a]: {% link oven.md %}\n[b]: {{ site.url }}/mill "«The mill»"\n',
        "«It is hot»![^1]\n\n[^1]: «Take care».\n",
    ],
)
def test_kramdown_reads_some_alike(tmp_path, page):
    (tmp_path / "_config.yml").write_text("")
    assert_translates(tmp_path, "page.md", page)
