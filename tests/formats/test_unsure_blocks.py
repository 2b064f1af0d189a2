"""Blocks of a page that are not paired for sure are left and named."""

import re

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main

DELETE = (
    '<li>Press <b class="danger">Delete</b> to remove {count} files.</li>\n',
    '<li>Mit <b class="danger">Löschen</b> entfernen Sie {count} Dateien.</li>\n',
)
SAVE = (
    "<li>Press <i>Save</i> to keep the work of {name}.</li>\n",
    "<li>Mit <i>Speichern</i> behalten Sie die Arbeit von {name}.</li>\n",
)
HEADING = "<h1>Help for <b>Vorta</b></h1>\n", "<h1>Hilfe für <b>Vorta</b></h1>\n"


def untagged(text):
    return re.sub(r"</?[bi]\b[^<>]*>", "", text)


def run(command, tmp_path, source, target, suffix="html"):
    files = [tmp_path / f"{language}.{suffix}" for language in ("en", "de")]
    for file, text in zip(files, (source, target), strict=True):
        file.write_text(text, encoding="utf-8")
    status = main([command, *map(str, files), "-o", str(files[1]), "--threads", "1"])
    return status, files[1].read_text(encoding="utf-8")


def page(heading, *items):
    return f"{heading}<ul>\n{''.join(items)}</ul>\n"


@pytest.mark.parametrize(("command", "change"), [("repair", str), ("repair", untagged), ("transfer", untagged)])
def test_reordered_items_are_left_and_the_rest_is_done(tmp_path, capsys, command, change):
    items = change(SAVE[1]), change(DELETE[1])
    found = run(command, tmp_path, page(HEADING[0], DELETE[0], SAVE[0]), page(untagged(HEADING[1]), *items))
    assert found == (3, page(HEADING[1], *items))
    assert capsys.readouterr().err.count("another block of the page may be") == 2
    checked = mtrain_markup.check_files(tmp_path / "en.html", tmp_path / "de.html")
    assert [problem.kind for each in checked for problem in each.result.problems] == ["unpaired"] * 2


@pytest.mark.parametrize("command", ["repair", "transfer"])
def test_items_in_their_order_get_their_tags(tmp_path, command):
    source, target = (page(*blocks) for blocks in zip(HEADING, DELETE, SAVE, strict=True))
    status, written = run(command, tmp_path, source, untagged(target))
    assert (status, untagged(written)) == (0, untagged(target))
    assert re.findall("<[^<>]*>", written) == re.findall("<[^<>]*>", target)


@pytest.mark.parametrize("command", ["repair", "transfer"])
def test_a_block_that_could_translate_either_of_two_is_left(tmp_path, command):
    target = "Öffnen Sie das Fenster.\n"
    assert run(command, tmp_path, "Open the **window**.\n\nClose the *window*.\n", target, "md") == (3, target)


def test_a_link_and_a_picture_that_the_translator_added_stay(tmp_path):
    source = "# Help\n\nRead the manual first.\n\nAsk in the forum if you are stuck.\n"
    target = (
        "# Hilfe\n\nLesen Sie zuerst das [deutsche Handbuch](https://example.org/de/handbuch).\n\n"
        "Fragen Sie im Forum, wenn Sie nicht weiterkommen. ![Forum](forum-de.png)\n"
    )
    assert run("repair", tmp_path, source, target, "md") == (3, target)
