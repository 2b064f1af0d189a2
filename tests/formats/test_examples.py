"""Files after those of real tools, through an engine that turns every sentence round."""

import re

import pytest

from tests.formats.documents import Dictionary, example, targets, translated
from tests.support import translator, with_options

WORDS = {"Bild": "image", "Datei": "file", "Dateien": "files", "speichern": "save", "Menü": "menu"}


def results(folder, name, *syntaxes):
    engine = translator(Dictionary(reverse=True, words=WORDS))
    engine = with_options(engine, syntaxes=frozenset(syntaxes))
    return targets(translated(folder, example(name), engine, ignore_languages=True, strict=True))


def words(text):
    return sorted(re.findall(r"\w+", text.lower()))


def test_an_accelerator_stands_before_a_letter_of_its_translated_word(tmp_path):
    found = results(tmp_path, "accelerator.xlf", "accelerators")
    marked = [re.findall(r"\w*&amp;\w+", target) for target in found]
    assert [word.replace("&amp;", "").lower() for (word,) in marked] == ["save", "save", "image"]


@pytest.mark.parametrize(("name", "number"), [("angular-pairs.xlf", 0), ("app-strings.xlf", 1)])
def test_angulars_pairs_do_not_cross(tmp_path, name, number):
    pairs = re.findall(r'"START_(\w+)"[^>]*>[\w ]+<x id="CLOSE_\1"', results(tmp_path, name)[number])
    assert sorted(pairs) == ["BOLD_TEXT", "LINK"]


def test_a_plural_keeps_its_skeleton(tmp_path):
    (target,) = results(tmp_path, "angular-plural.xlf")
    assert target.lower().startswith("{var_plural, plural, =1 {file eine} ")
    assert target.lower().endswith(' other {files <x id="interpolation" equiv-text="{{ n }}"/>}}')


def test_each_line_keeps_its_words_and_its_bullet(tmp_path):
    lines, items = results(tmp_path, "app-strings.xlf")[2:4]
    assert lines.lower() == "file the open\ndocument the save\n\nwindow the close"
    assert re.fullmatch(r".*options.*\n  - table insert\n  - row delete\n", items.lower())


def test_escaped_html_stays_whole(tmp_path):
    entity, _, untranslatable, comment, script, shortcode = results(tmp_path, "escaped-html.xlf")
    assert "menu" in words(entity)
    assert '&lt;span translate="no"&gt;das Bild&lt;/span&gt;' in untranslatable
    assert comment.startswith("&lt;!-- Datei nicht löschen --&gt;&lt;p&gt;")
    assert script.endswith('</p><script>load("Datei", a, b);</script>]]>')
    assert '[link url="/Datei"]eintrag den[/link]'.lower() in shortcode.lower()


def test_no_word_leaves_its_list_item(tmp_path):
    (target,) = results(tmp_path, "rise-list.xlf")
    expected = ["", "", "öffnen file die", "", "save image das", "", "drucken liste die", "", ""]
    assert re.split(r"<[^>]*>", target.lower()) == expected


def test_wordpress(tmp_path):
    title, body, table, _, matched, _, new, needed, _ = results(tmp_path, "wordpress.xlf")
    assert (title.lower(), new.lower(), needed.lower()) == ("<![cdata[file a open]]>", *["window the close"] * 2)
    assert matched == "Fenster zumachen"
    cells = [words(cell) for cell in re.findall(r"<td>(.*?)</td>", table)]
    assert cells == [["delete"], ["file", "selected", "the"], ["open"], ["a", "new", "window"]]
    assert body.startswith("<![CDATA[<!-- wp:heading --><h2>")
    assert '</li></ul>[contact-form id="12" title="Open form"]<p>' in body
    assert '</p><script>if (window.open) { alert("file"); }</script><pre><code>' in body
