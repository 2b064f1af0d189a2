"""What `sync` does to gettext's catalogs."""

import shutil
import subprocess

import pytest

from tests.faults.commands import run
from tests.project.support import adopted, edit, project, read, record, states, write

HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset=UTF-8\\n"\n'
HEADER += '"Plural-Forms: nplurals=2; plural=n!=1;\\n"\n\n'
OLD_PO = """# Ann's note
#: a.c:1
msgid "Keep the selected file"
msgstr "Gewählte Datei behalten"

#: a.c:2
msgid "Item"
msgstr "Eintrag"

#: a.c:3
#, c-format
msgid "%d file"
msgid_plural "%d files"
msgstr[0] "%d Datei"
msgstr[1] "%d Dateien"

#: a.c:4
msgid "Quit"
msgstr "Ende"

#: a.c:5
msgid "Same"
msgstr "Gleich"
"""
NEW_POT = """#: a.c:9
msgid "Same"
msgstr ""

#: a.c:10
msgid "Delete the selected file"
msgstr ""

#: a.c:11
msgid "Item"
msgid_plural "Items"
msgstr[0] ""
msgstr[1] ""

#: a.c:12
#, c-format
msgid "%d file"
msgid_plural "%d files here"
msgstr[0] ""
msgstr[1] ""
"""


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="needs gettext")
def test_a_po_file_comes_out_as_from_msgmerge_but_for_the_new_translations(engine):
    project("app.pot", "{lang}.po")
    write("app.pot", NEW_POT)
    write("de.po", HEADER + OLD_PO)
    theirs = subprocess.check_output(["msgmerge", "-q", "--previous", "de.po", "app.pot"]).decode()
    assert engine.sync() == 0
    for old, new in (
        ('msgstr "Gewählte Datei behalten"', 'msgstr "Deleteé theé selectedé fileé"'),
        ('msgstr[1] "Eintrag"', 'msgstr[1] "Itemsé"'),
        ('msgstr[1] "%d Dateien"', 'msgstr[1] "%d filesé hereé"'),
    ):
        theirs = theirs.replace(old, new)
    assert read("de.po") == theirs and "Gewählte Datei behalten" in record()


def test_ending_the_fuzzy_mark_makes_a_text_a_persons(engine):
    adopted(engine, 'msgid "Open"\nmsgstr ""\n', "", ".po")
    edit("de.po", "#, fuzzy\n", "")
    assert states() == ["person"]


def test_a_fuzzy_text_that_msgmerge_left_for_a_reworded_source_is_stale(engine):
    message = '#, fuzzy\n#| msgid ""\n#| "Keep the file"\nmsgid "Delete the file"\nmsgstr "Datei behalten"\n'
    draft = '\n#, fuzzy\n#| msgid "Quit"\nmsgctxt "menu"\nmsgid "Quit"\nmsgstr "Ende"\n'
    project("{lang}.po", "{lang}.po")
    write("de.po", HEADER + message + draft)
    assert (run("status"), states()) == (3, ["stale", "machine"])
    assert (engine.sync(), engine.asked, run("status")) == (0, ["Delete the file"], 0)
    assert "Datei behalten" in record() and states() == ["machine", "machine"]


@pytest.mark.skipif(not shutil.which("msgmerge"), reason="needs gettext")
@pytest.mark.parametrize(
    "template",
    [
        '#: a.c:2\nmsgid "Shut"\nmsgstr ""\n\n#: a.c:1\nmsgid "Open %s"\nmsgstr ""\n',
        '#. A verb\n#: b.c:7\n#, c-format\nmsgid "Open %s"\nmsgstr ""\n\n#: a.c:2\nmsgid "Shut"\nmsgstr ""\n',
    ],
)
def test_a_po_file_follows_a_change_of_order_or_references_alone(engine, template):
    old = '# Mine\n#: a.c:1\nmsgid "Open %s"\nmsgstr "%s auf"\n\n#: a.c:2\nmsgid "Shut"\nmsgstr "Zu"\n'
    project("app.pot", "{lang}.po")
    write("app.pot", template)
    write("de.po", HEADER + old)
    theirs = subprocess.check_output(["msgmerge", "-q", "--previous", "de.po", "app.pot"]).decode()
    assert (run("status"), engine.sync(), engine.starts, read("de.po")) == (0, 0, 0, theirs)
