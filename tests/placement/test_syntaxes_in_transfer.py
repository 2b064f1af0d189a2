"""Tagging a translation that has markup of its own, or shows where markup was."""

import pytest

from mtrain_markup import Tagger


@pytest.fixture(scope="module", params=["learned", "perfect-match"])
def tagger(request, sample_engine):
    return Tagger(sample_engine, method=request.param, syntaxes=["accelerators"])


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("Öffnen Sie die <0>Datei</0>.<1/>", "Open the file.", "Open the <0>file</0>.<1/>"),
        ("Öffnen Sie {{#a}}die <b>Datei</b>{{/a}}.", "Open {{#a}}the file{{/a}}.", "Open {{#a}}the <b>file</b>{{/a}}."),
        ("Die %s<b>Datei</b>%s", "The %sfile%s", "The %s<b>file</b>%s"),
        ("Die <b>Datei</b>\\nDie Datei", "The file\\nThe file", "The <b>file</b>\\nThe file"),
        (
            "{n, plural, one {Datei} other {<b>#</b> Dateien}}",
            "{n, plural, one {file} few {# files} other {files: #}}",
            "{n, plural, one {file} few {<b>#</b> files} other {files: <b>#</b>}}",
        ),
        ("<li>Die Datei</li><li>Der Ordner</li>", "The file The folder", "<li>The file</li> <li>The folder</li>"),
        ("<u>D</u>atei öffnen", "Open file", "Open <u>f</u>ile"),
        ("&Datei öffnen", "Open file", "Open &file"),
        ("&Datei öffnen", "&Open file", "&Open file"),
        ("Drücken Sie <k>{</k> oder <k>[</k>.", "Press [ or {.", "Press <k>[</k> or <k>{</k>."),
        ("Öffnen Sie [<v>name</v>].", "Open [name].", "Open [<v>name</v>]."),
        ("Öffnen Sie <x/>.", " is opened.", "<x/> is opened."),
        ("<x/> öffnen?", "Open  now?", "Open <x/> now?"),
        ('Öffnen Sie "<x/>" in <y/> Ordnern.', 'In  folders open "".', 'In <y/> folders open "<x/>".'),
        ("Von <x/> nach <y/> kopieren", "Copy from  to ", "Copy from <x/> to <y/>"),
        ("Löschen Sie <x/> Dateien.", "删除  个文件。", "删除 <x/> 个文件。"),
        ("Öffnen Sie <x/>", " を開く", "<x/> を開く"),
        ("Fehler: <x/>", "错误 ", "错误 <x/>"),
        ("Öffnen Sie „<x/>“", "Ouvrir «\xa0\xa0»", "Ouvrir «\xa0<x/>\xa0»"),
        ("<x/> öffnen?", "Ouvrir \xa0?", "Ouvrir <x/>\xa0?"),
        ("in <x/>s", "in  s", "in <x/> s"),
        ("Datei: <x/>", "File :", "File :<x/>"),
    ],
)
def test_places_that_the_texts_settle(tagger, source, translation, expected):
    assert tagger.transfer(source, translation).text == expected


def test_a_malformed_source_is_reported(tagger):
    result = tagger.transfer("{n, plural, one {Die <b>Datei</b>}", "{n, plural, one {The file}")
    assert "lacks a brace" in result.problems[0].message
