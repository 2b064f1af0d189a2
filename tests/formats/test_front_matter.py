"""The values at the top of a page, as YAML's and TOML's readers take them."""

import pytest
import yaml

from tests.formats.developer import replacing, translation


def translated(folder, matter, answer, fence="---"):
    page = translation(folder, "a.md", f"{fence}\n{matter}\n{fence}\n", using=replacing("file", answer))
    return page.split(fence + "\n")[1]


@pytest.mark.parametrize("answer", ["No", "Y", "0x1F a", "a: b", "it's", "a, b", "a #b", "1e3"])
def test_any_translation_stays_a_string(tmp_path, answer):
    written = translated(tmp_path, "title: file\nlead: 'file'\nhero: {text: file}", answer)
    assert yaml.safe_load(written) == {"title": answer, "lead": answer, "hero": {"text": answer}}


@pytest.mark.parametrize("start", ["🚀", ".NET", "$5", "«A»"])
def test_a_plain_title_may_start_with_a_sign(tmp_path, start):
    assert translated(tmp_path, f"title: {start} file\nslug: a", "Datei") == f"title: {start} Datei\nslug: a\n"


def test_an_apostrophe_is_not_doubled_in_toml(tmp_path):
    assert translated(tmp_path, "title = 'file'", "it's", "+++") == 'title = "it\'s"\n'
