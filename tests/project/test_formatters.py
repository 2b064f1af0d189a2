"""A formatter's changes to a translation are nobody's edits."""

import pytest

from tests.faults.commands import run
from tests.project.support import adopted, edit, read, states, write


@pytest.mark.parametrize(
    ("suffix", "source", "old", "new"),
    [
        (".md", "Keep *this* file.\n", "*thisé* ", "_thisé_\n"),
        (".html", '<p>Keep <a href="u">this</a> file.</p>\n', '<a href="u">', "<a\n  href='u'\n>"),
        (".xml", '<resources><string name="a">Keep<br/>this</string></resources>', "<br/>", "<br />"),
    ],
)
def test_a_machines_text_stays_a_machines_and_follows_its_source(engine, suffix, source, old, new):
    adopted(engine, source, "", suffix)
    edit(f"de{suffix}", old, new)
    formatted = read(f"de{suffix}")
    assert (states(), run("status"), engine.sync(), read(f"de{suffix}")) == (["machine"], 0, 0, formatted)
    edit(f"en{suffix}", "Keep", "Delete")
    assert (engine.sync(), "Deleteé" in read(f"de{suffix}")) == (0, True)


def test_a_persons_text_that_is_formatted_while_its_source_is_reworded_is_stale(engine):
    adopted(engine, "Keep *this* file.\n", "*Diese* Datei behalten.\n", ".md")
    write("en.md", "Delete _this_ file.\n")
    write("de.md", "_Diese_ Datei behalten.\n")
    assert (states(), engine.sync(), read("de.md")) == (["stale"], 0, "Deleteé _thisé_ fileé.\n")
