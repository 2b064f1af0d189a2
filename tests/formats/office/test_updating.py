"""A second run over a Word or PowerPoint file, after its author and a reviewer have both been at work."""

from pathlib import Path

import docx
import pptx
import pytest
from docx.shared import Pt, RGBColor

from benchmarks.office_judge import parts
from mtrain_markup.project.project_file import Project
from tests.faults.commands import run
from tests.formats.office.files import DOCUMENT, field, packed, paragraph, shown, texts_of, word_with
from tests.formats.office.files import docx as word_file
from tests.formats.office.files import run as word_run
from tests.project.support import Stand, open_project, project, snapshot, states

SOURCE, TARGET = Path("en/a.docx"), Path("de/a.docx")


@pytest.fixture
def stand(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    SOURCE.parent.mkdir()
    project("en", "{lang}")
    return Stand(monkeypatch)


@pytest.fixture
def synced(stand):
    document = docx.Document()
    document.add_heading("the title")
    for text in ("one cat", "two dogs", "three birds"):
        document.add_paragraph("feed ").add_run(text).bold = True
    document.save(SOURCE)
    assert stand.sync() == 0
    return stand


def change(path, *edits):
    document = docx.Document(path)
    for edit in edits:
        edit(document)
    document.save(path)


def reword(document):
    document.paragraphs[1].runs[0].text = "gib "
    document.paragraphs[1].add_run(" Futter").font.color.rgb = RGBColor(255, 0, 0)


def lay_out(document):
    document.sections[0].left_margin = Pt(10)
    document.paragraphs[0].insert_paragraph_before("Vorwort")


def revise(document):
    first, second, third = document.paragraphs[1:4]
    third.runs[0].text = "wash "
    second._p.getparent().remove(second._p)
    first.insert_paragraph_before("new words", "Heading 1")
    third.insert_paragraph_before("more ").add_run("words").italic = True


def add_table(document):
    document.add_table(1, 1).cell(0, 0).text = "a cell"


REWORDED = 'gib <b>oneé caté</b><span style="color:FF0000"> Futter</span>'
REVISED = ["theé titleé", "newé wordsé", REWORDED, "moreé <i>wordsé</i>", "washé <b>threeé birdsé</b>"]


def test_nothing_is_done_if_only_the_translation_has_changed(synced):
    change(TARGET, reword)
    change(SOURCE)
    content = TARGET.read_bytes()
    assert (synced.sync(), synced.asked, TARGET.read_bytes()) == (0, [], content)
    assert states() == ["machine", "person", "machine", "machine"]


def test_a_persons_words_and_formatting_outlast_a_new_layout_of_the_source(synced):
    change(TARGET, reword)
    change(SOURCE, revise, add_table)
    assert synced.sync() == 0
    assert sorted(synced.asked) == ["a cell", "more words", "new words", "wash three birds"]
    assert texts_of(TARGET) == [*REVISED, "a cellé"]
    assert list(TARGET.parent.iterdir()) == [TARGET]


def test_a_persons_layout_outlasts_new_words_in_the_source(synced):
    change(TARGET, reword, lay_out)
    assert synced.sync() == 3  # It names the added paragraph once.
    change(SOURCE, revise)
    assert synced.sync() == 0
    assert texts_of(TARGET) == ["Vorwort", *REVISED]
    translation = docx.Document(TARGET)
    assert (translation.sections[0].left_margin, translation.paragraphs[2].style.name) == (Pt(10), "Heading 1")
    before = snapshot()
    assert (synced.sync(), snapshot()) == (0, before)


def test_the_old_file_is_kept_if_both_layouts_have_changed(synced, capsys):
    change(TARGET, reword, lay_out)
    change(SOURCE, lambda document: document.add_paragraph("last words"))
    synced.sync()
    laid_out = TARGET.read_bytes()
    change(SOURCE, add_table)
    assert synced.sync() == 3
    assert "a.docx.bak" in capsys.readouterr().err
    assert Path("de/a.docx.bak").read_bytes() == laid_out
    assert {REWORDED, "a cellé"} < set(texts_of(TARGET))
    assert synced.sync() == 0


def test_a_removed_source_leaves_a_laid_out_translation_behind(synced):
    change(TARGET, lambda document: setattr(document.sections[0], "left_margin", Pt(10)))
    content = TARGET.read_bytes()
    SOURCE.unlink()
    Path("en/b.docx").write_bytes(word_with(["other words"]))
    assert synced.sync() == 3
    assert Path("de/a.docx.bak").read_bytes() == content


def test_bold_stays_on_its_words_where_it_has_become_the_usual_formatting(synced):
    def all_bold(document):
        document.paragraphs[1].runs[0].text, document.paragraphs[1].runs[1].text = "", "Katzenfutter"

    change(TARGET, all_bold)
    assert run("check", SOURCE, TARGET) == 0
    (file,) = open_project(Project.here())
    file.save(list(file.entries)[1], "gib <b>Katzenfutter</b>")
    change(SOURCE, add_table)
    synced.sync()
    assert texts_of(TARGET)[1] == "gib <b>Katzenfutter</b>"


def test_an_edited_entry_of_the_contents_is_not_lost(stand):
    def saved(path, entry, heading, more=""):
        marked = f'<w:bookmarkStart w:id="1" w:name="_Toc1"/>{word_run(heading)}<w:bookmarkEnd w:id="1"/>'
        link = f'<w:hyperlink w:anchor="_Toc1">{word_run(entry)}</w:hyperlink>'
        path.write_bytes(word_file(paragraph(field("TOC", link)) + paragraph(marked) + more))

    saved(SOURCE, "the cat", "the cat")
    stand.sync()
    members = parts(TARGET)
    TARGET.write_bytes(packed(members | {DOCUMENT: members[DOCUMENT].replace("theé caté".encode(), b"Katze", 1)}))
    saved(SOURCE, "the cat", "the cat", paragraph("the dog"))
    assert (stand.sync(), shown(TARGET)) == (0, ["Katze", "theé caté", "theé dogé"])


def test_a_text_that_failed_is_tried_again(stand):
    SOURCE.write_bytes(word_with(["feed the cat", "wash the dog"]))
    stand.fails_on = "dog"
    assert (stand.sync(), texts_of(TARGET)) == (3, ["feedé theé caté", "wash the dog"])
    stand.fails_on = "\0"
    assert (stand.sync(), stand.asked) == (0, ["wash the dog"])


def test_a_moved_box_on_a_slide_outlasts_new_words(stand):
    deck = pptx.Presentation()
    body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1]
    body.text = "feed the cat\nwash the dog"
    deck.save("en/a.pptx")
    stand.sync()
    translation = pptx.Presentation("de/a.pptx")
    translation.slides[0].placeholders[1].left = Pt(5)
    translation.save("de/a.pptx")
    body.text = "feed the cat\nwalk the dog\ngo home"
    deck.save("en/a.pptx")
    assert (stand.sync(), stand.asked) == (0, ["walk the dog", "go home"])
    box = pptx.Presentation("de/a.pptx").slides[0].placeholders[1]
    assert (box.left, box.text) == (Pt(5), "feedé theé caté\nwalké theé dogé\ngoé homeé")
