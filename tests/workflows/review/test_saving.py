"""What an accepted edit does to a file that has no record."""

import json

import docx
import pytest

from mtrain_markup import InputError, Review
from mtrain_markup.workflows.review import session, stores
from tests.workflows.review.support import kinds_of, row_with, rows_of, save, spelled, typed, xliff

PO = """msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\nPlural-Forms: nplurals=2; plural=n != 1;\\n"

#. On a button.
#, fuzzy, c-format
msgid "Open <b>%s</b> now"
msgstr "<b>%s jetzt</b> öffnen"

#, fuzzy, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"
"""


def written(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize(
    ("suffix", "source", "target", "edit", "expected"),
    [
        (
            "txt",
            "Open <b>it</b>\r\nGo\r\n",
            "<b>Öffne</b> es\r\nLos\r\n",
            "A & ‹0›es‹1›",
            "A &amp; <b>es</b>\r\nLos\r\n",
        ),
        ("txt", "Open %s\nGo", "\ufeff\nLos", "A & ‹0›", "\ufeffA & %s\nLos"),
        (
            "json",
            '{"a": "Open {x}",\n "b":"Go"}',
            '{"a": "{x} auf",\n "b":"Los"}',
            '"A" & ‹0›',
            '{"a": "\\"A\\" & {x}",\n "b":"Los"}',
        ),
        ("json", '{"a": "Open {x}", "b": "Go"}', '{\n "b": "Los"\n}', "‹0› auf", '{\n "a": "{x} auf",\n "b": "Los"\n}'),
        (
            "md",
            "# Go\n\nOpen **the file**.\n",
            "# Los\n\n**Öffne** die Datei.\n",
            "Öffne ‹0›die Datei ‹1›jetzt.",
            "# Los\n\nÖffne **die Datei** jetzt.\n",
        ),
        (
            "md",
            "Open *it* now.\n",
            "*Öffne* es.\n",
            "Nutzer*in, Lehrer*in: ‹0›es‹1›.",
            "Nutzer\\*in, Lehrer\\*in: *es*.\n",
        ),
        (
            "html",
            "<p>Open <i>it</i></p>",
            "<p><i>Öffne</i>&nbsp;es</p>",
            "Öffne\xa0‹0›es‹1› <3",
            "<p>Öffne&nbsp;<i>es</i> &lt;3</p>",
        ),
        (
            "xml",
            '<resources><string name="a">Open %s</string></resources>',
            '<resources><string name="a">%s auf</string></resources>',
            "So geht's & ‹0›",
            '<resources><string name="a">So geht\\\'s &amp; %s</string></resources>',
        ),
    ],
)
def test_typed_words_are_escaped_and_all_else_stays(tmp_path, suffix, source, target, edit, expected):
    files = written(tmp_path, f"en.{suffix}", source), written(tmp_path, f"de.{suffix}", target)
    review = Review(*files)
    assert save(review, row_with(review, "Open"), edit)["isAccepted"]
    assert files[1].read_bytes().decode() == expected


def test_a_word_file_is_corrected(tmp_path):
    for name, runs in {
        "en.docx": ("Open the ", "file", " now."),
        "de.docx": ("Die ", "jetzt", " Datei öffnen."),
    }.items():
        paragraph = (document := docx.Document()).add_paragraph()
        for number, text in enumerate(runs):
            paragraph.add_run(text).bold = number == 1 or None
        document.save(tmp_path / name)
    review = Review(tmp_path / "en.docx", tmp_path / "de.docx")
    save(review, row_with(review, "Open"), "Die ‹0›Datei‹1› & mehr öffnen.")
    runs = docx.Document(tmp_path / "de.docx").paragraphs[0].runs
    assert [(run.text, bool(run.bold)) for run in runs] == [
        ("Die ", False),
        ("Datei", True),
        (" & mehr öffnen.", False),
    ]


def test_a_message_is_fuzzy_until_all_its_forms_are_accepted_and_undo_restores_it(tmp_path):
    file = written(tmp_path, "de.po", PO)
    review = Review(file)
    row = row_with(review, "Open")
    assert row["comment"] == "On a button." and "machine" in kinds_of(row)
    saved = save(review, row, "‹0›‹1›‹2› zu 100 % öffnen")
    expected = PO.replace("#, fuzzy, c", "#, c", 1).replace("%s jetzt</b>", "%s</b> zu 100 %%")
    assert file.read_text("utf-8") == expected
    save(review, saved | {"target": row["target"]}, isUndo=True)
    assert file.read_text("utf-8") == PO
    save(review, row_with(review, " files"))
    assert file.read_text("utf-8") == PO
    review = Review(file)
    save(review, next(row for row in rows_of(review) if row["place"].endswith("[0]")))
    assert file.read_text("utf-8").count("fuzzy") == 1


def test_errors_come_first_and_are_saved_only_on_demand(tmp_path):
    file = written(tmp_path, "job.xlf", xliff(("Go", "Los"), ('Open <g id="1">it</g> %s', "Öffne es")))
    review, before = Review(file), file.read_bytes()
    row = rows_of(review)[0]
    request = {"id": row["id"], "pieces": typed(row, "Öffne ‹0›es‹1›")}
    assert review.answer("check", request)["notes"] == [("error", "missing", "%s is missing")]
    assert "id" not in save(review, row, "Öffne ‹0›es‹1›")
    with pytest.raises(InputError, match=r"not saved.*well-formed"):
        save(review, row, "Öffne ‹0›es", despiteErrors=True)
    assert file.read_bytes() == before
    save(review, row, "Öffne ‹0›es‹1›", despiteErrors=True)
    assert '<target state="translated">Öffne <g id="1">es</g></target>' in file.read_text("utf-8")


def test_a_change_on_disk_is_never_overwritten(tmp_path):
    file = written(tmp_path, "job.xlf", xliff(("One", "Eins"), ("Two", "Zwei"), ("Three", "Drei")))
    review = Review(file)
    one, two, three = rows_of(review)
    file.write_text(outside := xliff(("Zero", "Null"), ("One", "Ein"), ("Two", "Zwei"), ("Thrice", "Drei")), "utf-8")
    assert spelled(save(review, one, "1")["row"]["target"]) == "Ein"
    assert "changed or gone" in save(review, three, "3")["error"]
    assert file.read_text("utf-8") == outside
    save(review, two, "2")
    assert file.read_text("utf-8") == outside.replace('"needs-review-translation">Zwei', '"translated">2')
    file.write_text("<xliff", "utf-8")
    assert "nothing was saved" in save(review, row_with(review, "Zero"), "0")["error"]
    assert file.read_text("utf-8") == "<xliff"


def test_the_placer_doubts_a_tag_and_offers_the_right_words(tmp_path):
    source = written(tmp_path, "a.en", "Save &amp; open %s with <b>LibreOffice</b> now.\n")
    review = Review(source, written(tmp_path, "a.de", "%s <b>speichern</b> &amp; jetzt mit LibreOffice öffnen.\n"))
    (row,) = rows_of(review)
    assert kinds_of(row) == ["doubtful"]
    start, end = review.answer("places", {"id": row["id"], "pieces": row["target"], "chip": 1})["places"][0]
    assert "# speichern & jetzt mit LibreOffice öffnen."[start:end] == "LibreOffice"
    save(review, row)
    assert kinds_of(rows_of(Review(source, tmp_path / "a.de"))[0]) == []


@pytest.mark.parametrize("pieces", [None, [1], [["<b>"]], ["\ud800"], ["x" * 1_000_000], ["a\nb"], [" "]])
def test_what_is_no_text_for_a_line_is_refused(tmp_path, pieces):
    review = Review(written(tmp_path, "a.en", "One\n"), target := written(tmp_path, "a.de", "Eins\n"))
    with pytest.raises(InputError):
        review.answer("save", {"id": rows_of(review)[0]["id"], "pieces": pieces, "despiteErrors": True})
    assert target.read_text() == "Eins\n"


def test_a_plural_form_that_the_file_lacks_is_added(tmp_path):
    file = written(tmp_path, "de.po", PO.replace('msgstr[1] "%d Dateien"\n', ""))
    review = Review(file)
    save(review, row_with(review, " files"), "‹0› Dateien")
    assert file.read_text("utf-8") == PO


def test_a_character_that_the_encoding_lacks_is_a_reference_or_is_refused(tmp_path):
    file = written(tmp_path, "a.xlf", '<?xml version="1.0" encoding="ISO-8859-1"?>' + xliff(("One", "Eins")))
    save(review := Review(file), rows_of(review)[0], "ж")
    assert spelled(rows_of(Review(file))[0]["target"]) == "ж"
    review = Review(written(tmp_path, "a.en", "One"), written(tmp_path, "a.de", "Eins"), encoding="latin-1")
    with pytest.raises(InputError, match="lacks 'ж'"):
        save(review, rows_of(review)[0], "ж")


def test_a_file_that_changes_while_it_is_read_can_still_be_saved(tmp_path, monkeypatch):
    file = written(tmp_path, "job.xlf", xliff(("One", "Eins"), ("Two", "Zwei")))
    read = stores.read_translated

    def overtaken(*arguments):
        file.write_bytes(file.read_bytes().replace(b"Zwei", b"Zwo"))
        return read(*arguments)

    monkeypatch.setattr(stores, "read_translated", overtaken)
    review = Review(file)
    assert save(review, row_with(review, "One"), "1")["isAccepted"]
    assert [spelled(row["target"]) for row in Review(file).rows()] == ["1", "Zwo"]
    assert [each.name for each in tmp_path.glob("job*")] == ["job.xlf"]


def test_an_accepted_text_that_is_marked_again_awaits_review(tmp_path):
    file = written(tmp_path, "de.po", PO)
    save(review := Review(file), row_with(review, "Open"))
    written(tmp_path, "de.po", PO)
    assert "machine" in kinds_of(row_with(Review(file), "Open"))


def test_an_undo_that_cannot_restore_the_mark_says_so(tmp_path):
    file = written(tmp_path, "job.xlf", xliff(("One", "Eins"), ("Two", "Zwei")))
    review = Review(file)
    row = row_with(review, "One")
    saved = save(review, row, "1") | {"target": row["target"]}
    assert not save(review, saved, isUndo=True)["staysAccepted"]
    save(review, row, "1")
    file.write_bytes(file.read_bytes().replace(b"Zwei", b"Zwo"))
    assert save(review, saved, isUndo=True)["staysAccepted"]
    assert '"translated">Eins' in file.read_text() and "Zwo" in file.read_text()


def test_a_fault_of_the_whole_file_is_a_row_until_it_is_mended(tmp_path):
    review = Review(file := written(tmp_path, "de.po", PO + '\nmsgid "Go"\nmsgstr "Los"\n' * 2))
    row = rows_of(review)[0]
    assert row["isLocked"] and row["notes"] == [["error", "refused", "msgfmt refuses a message that is there twice"]]
    assert save(review, row_with(review, "Open"))["isAccepted"] and rows_of(review)[0] == row
    file.write_text(PO, "utf-8")
    assert review.news(0)["gone"].count(row["id"]) == 1


@pytest.mark.parametrize("end", ["</xliff>", "</broken>"])
def test_a_long_file_shows_its_beginning_at_once_and_is_saved_whole(tmp_path, monkeypatch, end):
    monkeypatch.setattr(session, "_LEAST_READ_LATER", 0)
    monkeypatch.setattr(stores, "_PREVIEWED", 2)
    text = xliff(("One", "Eins"), ("Two", "Zwei"), ("Three", "Drei")).replace("</xliff>", " " * 200_000 + end)
    review = Review(file := written(tmp_path, "job.xlf", text))
    one, _ = json.loads(json.dumps(review.news(0)["rows"]))
    assert review.answer("check", {"id": one["id"], "pieces": ["1"]}) == {"notes": []}
    if end == "</xliff>":
        save(review, one, "1")
        assert file.read_text() == text.replace('"needs-review-translation">Eins', '"translated">1')
        assert len(rows_of(review)) == 3
    else:
        assert not rows_of(review) and "not well-formed" in review.news(0)["refusals"][0]


@pytest.mark.parametrize("name", [None, "1 a", "-1 a", "9" * 5000], ids=["none", "next", "negative", "huge"])
def test_a_row_of_no_file_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="no such segment"):
        Review(written(tmp_path, "de.po", PO)).answer("check", {"id": name, "pieces": []})


def test_a_character_that_a_catalogs_encoding_lacks_is_refused(tmp_path):
    (file := tmp_path / "de.po").write_bytes(content := PO.replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    review = Review(file)
    with pytest.raises(InputError, match=r"lacks '„'.*msgconv"):
        save(review, row_with(review, "Open"), "„‹0›‹1›‹2›“ öffnen", despiteErrors=True)
    assert file.read_bytes() == content
