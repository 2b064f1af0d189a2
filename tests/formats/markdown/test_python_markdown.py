"""Model-written pages in which Python-Markdown finds other blocks than CommonMark does."""

import pytest

from tests.formats.accenting import assert_translates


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
    ],
)
def test_only_the_prose_changes(tmp_path, page):
    (tmp_path / "mkdocs.yml").write_text("docs_dir: .\n")
    assert_translates(tmp_path, "page.md", page)
