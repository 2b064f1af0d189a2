"""Where a term is found, what it becomes, and which translations have it."""

import pytest

import mtrain_markup
from mtrain_markup.markup.checking import NO_PATTERNS
from mtrain_markup.markup.parsing import parse
from mtrain_markup.text.terms import Term, Termbase

TERMS = {
    "file": "Datei",
    "file manager": "Dateimanager",
    "folder": "Verzeichnis",
    "directory": "Ablage",
    "Invoice": "Rechnung",
    "IT": "EDV",
    "table of contents": "Inhaltsverzeichnis",
    "hard disk": "feste Platte",
    "Calc": "Calc",
    "C++": "C++",
}


def termbase(terms=TERMS, languages=("en", "de")):
    return Termbase([Term(*pair) for pair in terms.items()], languages)


def found(source, terms=None):
    segment = NO_PATTERNS.protect(parse(source))
    return [(segment.text[each.start : each.end], each.target) for each in (terms or termbase()).find(segment)]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Open the file manager on a file.", [("file manager", "Dateimanager"), ("file", "Datei")]),
        ("a <b>file</b> manager", [("file manager", "Dateimanager")]),
        ("<li>file</li><li>manager</li>", [("file", "Datei")]),
        ("A profile, a filer, and file_name", []),
        ("Folder and invoice", [("Folder", "Verzeichnis"), ("invoice", "Rechnung")]),
        ("NEW FOLDER", [("FOLDER", "VERZEICHNIS")]),
        ("Is it IT, calc or Calc?", [("IT", "EDV"), ("Calc", "Calc")]),
        ("folders, directories", [("folders", "Verzeichnisse"), ("directories", "Ablagen")]),
        ("two tables of contents", [("tables of contents", "Inhaltsverzeichnisse")]),
        ("C++ or C", [("C++", "C++")]),
        ('{file}, https://example.org/file, <b translate="no">folder</b>', []),
    ],
)
def test_terms_are_found_as_whole_words_and_the_longest_wins(source, expected):
    assert found(source) == expected


@pytest.mark.parametrize(
    ("languages", "term", "source", "expected"),
    [
        (("de", "en"), ("Datei", "file"), "Dateien im Dateinamen", ("Dateien", "files")),
        (("de", "en"), ("Wörterbuch", "dictionary"), "zwei Wörterbücher", ("Wörterbücher", "dictionaries")),
        (("fr", "es"), ("journal", "sesión"), "les journaux", ("journaux", "sesiones")),
        (("en", "ja"), ("file", "ファイル"), "two files", ("files", "ファイル")),
        (("ja", "en"), ("ファイル", "file"), "プロファイルとファイルを", ("ファイル", "file")),
        (("zh", "en"), ("文件", "file"), "打开文件。", ("文件", "file")),
    ],
)
def test_other_languages(languages, term, source, expected):
    assert found(source, termbase(dict([term]), languages)) == [expected]


def test_a_plural_that_no_rule_gives_is_doubted():
    problems = termbase().doubts(parse("two hard disks"), parse("zwei feste Platte"))
    assert [each.kind for each in problems] == ["term-form"]


@pytest.mark.parametrize(
    ("source", "target", "lacks"),
    [
        ("the folder", "das Verzeichnis", False),
        ("the folder", "des Verzeichnisses", False),
        ("the folder name", "der Verzeichnisname", False),
        ("the hard disk", "der festen Platte", False),
        ("Run <code>file</code>", "<code>file</code> ausführen", False),
        ("the folder", "der Ordner", True),
        ("the file manager", "die Datei", True),
        ("Use Calc", "Rechner nutzen", True),
    ],
)
def test_check_warns_where_a_translation_lacks_a_term(source, target, lacks):
    problems = mtrain_markup.check(source, target, terms=termbase())
    assert [(each.kind, each.severity) for each in problems] == [("term", "warning")] * lacks
