"""Where a term is found, what it becomes, and which translations have it."""

import unicodedata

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


EVERYDAY = termbase(
    {"can": "Dose", "new": "neu", "Window": "Fenster", "mail": "Post", "check": "Scheck", "folder": "Ordner"}
    | {"word": "Wort", "action": "Aktion", "clock": "Uhr", "good": "gut", "Munich": "München"}
)


@pytest.mark.parametrize(
    "source",
    [
        "You can't do it, and CAN’T, and <b>can</b>&apos;t.",
        "At one o'clock, send an e-mail about the check-in.",
        "Read the latest news about our goods.",
        "It runs on Microsoft Windows only.",
        "<b>Install Microsoft Word</b>",
        "Windows 11 is needed, and runs on Windows.",
        "Shortcuts for Windows",
        "GitHub Actions runs it.",
        "New York is far, so go to New Jersey.",
    ],
)
def test_a_word_that_only_looks_like_a_term_is_none(source):
    assert found(source, EVERYDAY) == []
    assert mtrain_markup.check(source, source, terms=EVERYDAY) == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("The can's lid, the 'can', and two cans", ["can", "can", "cans"]),
        ("a folder-based check", ["folder", "check"]),
        ("Windows can be closed. Close the Window.", ["Windows", "can", "Window"]),
        ("Create a New Folder", ["New", "Folder"]),
        ('Please choose <b>New Folder</b> or "New Action".', ["New", "Folder", "New", "Action"]),
        ("This opens the New Folder dialog.", ["New", "Folder"]),
        ("Open Folder...", ["Folder"]),
        ("Flights leave from Munich Airport.", ["Munich"]),
    ],
)
def test_a_term_is_found_in_titles_labels_and_possessives(source, expected):
    assert [written for written, _ in found(source, EVERYDAY)] == expected


def test_a_term_that_was_taken_for_a_name_is_reported_if_it_was_translated_otherwise():
    (problem,) = mtrain_markup.check("Then choose Shared Folder.", "Dann Verzeichnis wählen.", terms=EVERYDAY)
    assert problem.message.endswith("as 'Ordner', unless 'Folder' is part of a name here")


@pytest.mark.parametrize(
    ("language", "term", "source", "count"),
    [("fr", "image", "l'image", 1), ("fr", "aujourd", "aujourd'hui", 0), ("tr", "dosya", "dosya'da", 1)],
)
def test_an_apostrophe_is_read_as_its_language_does(language, term, source, count):
    assert len(found(source, termbase({term: "x"}, (language, "en")))) == count


@pytest.mark.parametrize(
    ("singular", "plural"),
    [
        ("Tafel", "Tafeln"),
        ("Schlüssel", "Schlüssel"),
        ("Beispiel", "Beispiele"),
        ("Antwort", "Antworten"),
        ("Bericht", "Berichte"),
        ("Quellcode", "Quellcodes"),
        ("Vogel", None),
        ("Leitfaden", None),
        ("Eindruck", None),
    ],
)
def test_a_plural_is_right_or_doubted(singular, plural):
    terms = termbase({"table": singular})
    assert found("Two tables", terms) == [("tables", plural or singular)]
    problems = terms.doubts(parse("Two tables"), parse(f"Zwei {plural or singular}"))
    assert [each.kind for each in problems] == ([] if plural else ["term-form"])


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_decomposed_accents_make_no_difference(form):
    terms = termbase({"café": "Lokal", "école": "Schule", "Zoé": "Zoé"}, ("fr", "de"))
    source = unicodedata.normalize(form, "Zoé, des cafés, un café<b>École</b>, cafe")
    assert [target for _, target in found(source, terms)] == ["Zoé", "Lokal", "Lokal", "Schule"]
