"""HTML and Markdown."""

import pytest

import mtrain_markup
from tests.formats.developer import engine, replacing, translation
from tests.formats.documents import Dictionary, saved


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("<p>&copy the file", "<p>&copy die Datei"),
        ("<html><p>Open", '<html lang="de"><p>Öffne'),
        ("<P TITLE=Open>Close</P>", '<P TITLE="Öffne">Schließe</P>'),
        (
            '<div translate="no">Open<p translate="yes">Open</div>',
            '<div translate="no">Open<p translate="yes">Öffne</div>',
        ),
        ('<p class="notranslate">Open<p>Open', '<p class="notranslate">Open<p>Öffne'),
        ("<select><option>Open<option>Close</select>", "<select><option>Öffne<option>Schließe</select>"),
        (
            "<textarea>Open</textarea><svg><text>Open</text></svg>",
            "<textarea>Open</textarea><svg><text>Öffne</text></svg>",
        ),
        ("<p>Open&nbsp;the file<br>Close", "<p>Öffne&nbsp;die Datei<br>Schließe"),
        ("{% if new %}\n<p>Open {{ file }}</p>\n{% endif %}", "{% if new %}\n<p>Öffne {{ file }}</p>\n{% endif %}"),
        (
            '<input type="submit" value="Open"><input value="Open">',
            '<input type="submit" value="Öffne"><input value="Open">',
        ),
        ("<p>Open <?php echo $file ?></p><!-- Open", "<p>Öffne <?php echo $file ?></p><!-- Open"),
    ],
)
def test_html(tmp_path, source, target):
    assert translation(tmp_path, "a.html", source, using=engine(copy="Kopie")) == target


@pytest.mark.parametrize(
    ("name", "text"), [("a.html", "<p>one\n  <b>two</b>\n  three</p>"), ("a.md", "> one\n> **two**\nthree")]
)
def test_a_sentence_is_whole_across_tags_and_wrapped_lines(tmp_path, name, text):
    found = translation(tmp_path, name, text, using=engine(decoder=Dictionary(reverse=True)))
    assert found.index("three") < found.index("two") < found.index("one")


def test_a_headings_number_stays_first(tmp_path):
    backwards = engine(decoder=Dictionary(reverse=True))
    found = translation(tmp_path, "a.html", '<h2><a id="a"></a>1.2.&nbsp;One two</h2>', using=backwards)
    assert found.lower() == '<h2><a id="a"></a>1.2.&nbsp;two one</h2>'


def test_a_character_that_the_pages_encoding_lacks_becomes_a_reference(tmp_path):
    found = translation(tmp_path, "a.html", b"<meta charset=iso-8859-1><p>Open file", using=engine(file="ф"))
    assert found == b"<meta charset=iso-8859-1><p>\xd6ffne &#1092;"


@pytest.mark.parametrize(
    ("source", "word", "target"),
    [
        ("it file", "#", "\\# file"),
        ("it file", "-", "\\- file"),
        ("it file", "1.", "1\\. file"),
        ("Open it", "*a*", "Open \\*a\\*"),
        ("---\ntitle: it\n---\n", "a: b", '---\ntitle: "a: b"\n---\n'),
        ("Open it\n====", "das", "Öffne das\n===="),
        ("## Open it {#open}", "das", "## Öffne das {#open}"),
        ("- [x] Open it[^new]\n\n[^new]: Close it", "das", "- [x] Öffne das[^new]\n\n[^new]: Schließe das"),
        ("> [!NOTE]\n> Open it", "das", "> [!NOTE]\n> Öffne das"),
        ('!!! note "Open it"', "das", '!!! note "Öffne das"'),
        ("Open <https://a.example/it> and $it$", "das", "Öffne <https://a.example/it> und $it$"),
        ('<div translate="no">\n\nit\n\n</div>\n\nit', "das", '<div translate="no">\n\nit\n\n</div>\n\ndas'),
    ],
)
def test_markdown(tmp_path, source, word, target):
    assert (
        translation(tmp_path, "a.md", source, using=engine(it=word) if word.isalpha() else replacing("it", word))
        == target
    )


def test_what_an_engine_only_copies_keeps_its_spacing_and_spelling(tmp_path):
    text = "Caf&eacute;.  Go  on: &nbsp;\n"
    assert translation(tmp_path, "a.md", text, using=replacing("", "")) == text


def test_a_bar_does_not_end_its_cell(tmp_path):
    assert translation(tmp_path, "a.md", "| it |\n|---|", using=engine(it="a|b")) == "| a\\|b |\n|---|"


@pytest.mark.parametrize(
    ("name", "source", "existing", "expected"),
    [
        (
            "a.md",
            "# Open\n\nClose `a`.\n\n## new\n\nfile\n",
            "# Auf\n\nZu `a`.\n",
            "# Auf\n\nZu `a`.\n\n## neue\n\nDatei\n",
        ),
        (
            "a.md",
            "- window\n- new file\n- Close\n",
            "- Die Tür\n- Schließen\n",
            "- Die Tür\n- neue Datei\n- Schließen\n",
        ),
        ("a.html", "<h1>Open</h1>\n<p>Close</p>\n", "<h1>Auf</h1>\n", "<h1>Auf</h1>\n<p>Schließe</p>\n"),
        ("a.html", "<h1>Open</h1>", "<h1>Auf</h1><p>Von Ann</p>", "<h1>Auf</h1><p>Von Ann</p>"),
        ("a.html", "<h1>Open</h1>", "<h1>Open</h1>", "<h1>Öffne</h1>"),
    ],
)
def test_a_page_gains_only_the_blocks_that_it_lacks(tmp_path, name, source, existing, expected):
    assert translation(tmp_path, name, source, existing) == expected


@pytest.mark.parametrize(("code", "is_missed"), [("", True), ("```\nls\n```\n\n", False), ("```\ndir\n```\n\n", True)])
def test_an_update_says_where_it_leaves_out_new_code(tmp_path, caplog, code, is_missed):
    existing = f"Öffne sie.\n\n{code}Schließe sie.\n"
    assert translation(tmp_path, "a.md", "Open it.\n\n```\nls\n```\n\nClose it.\n", existing) == existing
    assert ("lacks, after line 1" in caplog.text) == is_missed


def test_a_page_without_a_record_is_left_if_an_update_would_lose_something(tmp_path, caplog):
    existing = "<h1>Auf</h1><p>Von Ann</p>"
    assert translation(tmp_path, "a.html", "<h1>Open</h1>\n<ul><li>Close</ul>", existing) == existing
    assert "is left as it is, since no record says which of its blocks translate line 2" in caplog.text


def test_a_lost_block_does_not_shift_the_others(tmp_path, caplog):
    source = saved(tmp_path, "Run `a` now.\n\nSee [this](b.md).\n\nStop `c` then.\n", "en.md")
    target = saved(tmp_path, "Starte `a` jetzt.\n\nBeende dann `c`.\n", "de.md")
    checked = mtrain_markup.check_files(source, target)
    assert [each.result.text for each in checked] == ["Starte `a` jetzt.", "", "Beende dann `c`."]
    assert "en.md, line 3" in caplog.text
