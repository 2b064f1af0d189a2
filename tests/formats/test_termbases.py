"""Glossaries as people save them."""

import re
import unicodedata

import pytest

import mtrain_markup
from mtrain_markup.markup.parsing import parse
from tests.faults.commands import run
from tests.formats.documents import saved

LANGUAGES = "en", "de"
TEXT = parse("folder, size limit, Calc, screen")
WANTED = ["Verzeichnis", "Größe, höchste", "Calc"]
CLEAN = "folder\tVerzeichnis\nsize limit\tGröße, höchste\nCalc\tCalc\n"
TBX = """<martif xml:lang="en"><text><body>
<termEntry><langSet xml:lang="en-US"><tig><term>folder</term></tig></langSet>
  <langSet xml:lang="fr"><tig><term>dossier</term></tig></langSet>
  <langSet xml:lang="de-DE"><tig><term>Mappe</term></tig><tig><term>Verzeichnis</term>
    <termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></tig></langSet></termEntry>
<termEntry><langSet xml:lang="en-US"><tig><term>size
  limit</term></tig></langSet><langSet xml:lang="de-DE">
  <tig><term>Limit</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
  <tig><term>Größe, höchste</term></tig></langSet></termEntry>
<termEntry><note>Do not translate</note><langSet xml:lang="en-US"><tig><term>Calc</term></tig></langSet></termEntry>
</body></text></martif>"""
TBX_2019 = (
    TBX.replace("<martif", '<tbx xmlns="urn:iso:std:iso:30042:ed-2"')
    .replace("</martif", "</tbx")
    .replace("termEntry", "conceptEntry")
    .replace("langSet", "langSec")
    .replace("tig>", "termSec>")
)
FILES = {
    "clean": CLEAN,
    "unicode text": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "excel": "\ufeffSource;Target\r\n;\r\nfolder;Verzeichnis\r\n\r\nsize limit;Größe, höchste\r\nCalc;DNT\r\n",
    "commas": 'folder, Verzeichnis\n"size limit","Größe, höchste"\nCalc,Calc',
    "title": "Glossary 2024;;\n\nID;German;English\n1;Verzeichnis;folder\n2;Größe, höchste;size limit\n3;Calc;Calc\n",
    "three languages": "en-US|fr|de-DE\nfolder|x|Verzeichnis\nsize limit|y|Größe, höchste\nCalc||Calc\n".replace(
        "|", "\t"
    ),
    "remarks": "Term;Translation;Do not translate;Status\nfolder;Verzeichnis;no;\nsize limit;Größe, höchste;;\n"
    "Calc;;yes;\nscreen;Schirm;;forbidden\n",
    "decomposed": unicodedata.normalize("NFD", f"Quelle\tÜbersetzung\n{CLEAN}"),
    "title of two cells": f"English\tGlossary 2024\nsource\ttarget\n{CLEAN}",
    "terms that look like headings": f"English\tEnglisch\nterm\tBegriff\ncomment\tKommentar\n{CLEAN}",
    "tbx": TBX,
    "tbx 2019": TBX_2019,
}


@pytest.mark.parametrize("name", FILES)
def test_each_spelling_gives_the_same_terms(tmp_path, name):
    terms = mtrain_markup.load_terms(saved(tmp_path, FILES[name], "terms.txt"), LANGUAGES)
    assert [each.target for each in terms.find(TEXT)] == WANTED


def test_a_table_with_languages_works_both_ways(tmp_path):
    terms = mtrain_markup.load_terms(saved(tmp_path, FILES["title"], "terms.csv"), ("de", "en"))
    assert [each.target for each in terms.find(parse("ein Verzeichnis"))] == ["folder"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("en;de\nfile;Datei\n\nfile;Akte\n", "row 4: 'file' is translated as 'Akte', but in row 2 as 'Datei'"),
        ("file,Datei\nfolder,Ordner; Mappe\n", "row 2: 'folder' has several translations"),
        ("file;Datei\nfolder;Ordner;dossier\n", "row 2: there are more than two columns"),
        ("source;German;Deutsch\nfile;Datei;Akte\n", "row 1: both 'German' and 'Deutsch'"),
        ("en;fr\nfile;fichier\n", "row 1: the columns are in en, fr, not in en and de"),
        ("English;Comment\nfolder;ask the client\n", "row 1: 'English' looks like a heading, but 'Comment' does not"),
        ("Glossary\nEN;Client's wish\nfolder;ask\n", "row 2: 'EN' looks like a heading"),
        ("Term;Definition\nfolder;holds files\n", "row 1: 'Term' looks like a heading"),
        ("Key;German\nmenu.open;Öffnen\n", "row 1: 'German' looks like a heading"),
        ("en,de\nsize,Größe, höchste\n", "row 2: 'höchste' stands in a column without a heading"),
        ("file\nfolder\n", "row 1: there is only one column"),
        ('file;Datei\nfolder;"Ordner\n', "row 2: a quotation mark is not closed"),
        ("size;Größe\n".encode("cp1252"), "CSV UTF-8"),
        ("en;de\n", "no term with a translation"),
        (TBX.replace("de-DE", "es"), "no terms in both en and de"),
        (TBX[:-5], "line 11: not well-formed"),
    ],
)
def test_an_unclear_file_is_refused_with_its_row(tmp_path, content, message):
    with pytest.raises(mtrain_markup.InputError, match=re.escape(message)):
        mtrain_markup.load_terms(saved(tmp_path, content, "terms.csv"), LANGUAGES)


def test_the_check_command_takes_its_languages_from_the_suffixes(tmp_path, capsys):
    files = (
        saved(tmp_path, "Ein Verzeichnis\nZwei Verzeichnisse\n", "a.de"),
        saved(tmp_path, "A binder\n2 folders\n", "a.en"),
    )
    terms = "--terms", saved(tmp_path, FILES["title"], "terms.csv")
    assert (run("check", *files, *terms), run("check", *files, *terms, "--strict")) == (0, 3)
    lines = [line for line in capsys.readouterr().out.splitlines() if "[term]" in line]
    assert lines == [f"{files[1]}:1: warning: the term 'Verzeichnis' should be translated as 'folder' [term]"] * 2


def concept(old="", section="", new="<tig><term>Verzeichnis</term></tig>"):
    return (
        '<TBX xmlns:min="http://www.tbxinfo.net/ns/min"><termEntry><langSet xml:lang="en"><tig><term>folder</term>'
        f'</tig></langSet><langSet xml:lang="de">{section}<tig><term>Mappe</term>{old}</tig></langSet>'
        f'<langSet xml:lang="de">{new}</langSet></termEntry></TBX>'
    )


@pytest.mark.parametrize(
    "content",
    [
        concept("<min:administrativeStatus>deprecatedTerm-admn-sts</min:administrativeStatus>"),
        concept("<termStatus>notRecommended</termStatus>"),
        concept('<termNote type="normativeAuthorization">supersededTerm</termNote>'),
        concept('<termNote type="forbidden">true</termNote>'),
        concept('<termNote type="across_ISO_picklist_Verwendung">Unwort</termNote>'),
        concept('<descripGrp><descrip type="Usage">do not use</descrip></descripGrp>'),
        concept('<descrip type="Status">NOT_RECOMMENDED</descrip>'),
        concept().replace("<term>Mappe", '<term status="obsolete">Mappe'),
        concept(section='<admin type="status">deprecated</admin>'),
        concept(new='<tig><term>Verzeichnis</term><termNote type="preferred">true</termNote></tig>'),
    ],
)
def test_a_deprecated_term_is_not_used_in_any_dialect(tmp_path, content):
    (found,) = mtrain_markup.load_terms(saved(tmp_path, content, "terms.xml"), LANGUAGES).find(TEXT)
    assert (found.target, found.term.synonyms) == ("Verzeichnis", ())


@pytest.mark.parametrize(
    "field",
    [
        '<termNote type="forbidden">false</termNote>',
        '<descrip type="definition">obsolete</descrip>',
        '<termNote type="usageNote">Do not use in menus.</termNote>',
    ],
)
def test_a_remark_is_no_status(tmp_path, field):
    terms = mtrain_markup.load_terms(saved(tmp_path, concept(field, new=""), "terms.tbx"), LANGUAGES)
    assert [each.target for each in terms.find(TEXT)] == ["Mappe"]


@pytest.mark.parametrize(
    ("language", "target"), [("zh", "文件夹"), ("zh-TW", "資料夾"), ("sr", "фасцикла"), ("sr-Latn", "fascikla")]
)
def test_a_column_is_chosen_by_its_script(tmp_path, language, target):
    table = "en;Chinese (zh-TW);Chinese;Serbian (Latin);sr\nfolder;資料夾;文件夹;fascikla;фасцикла\n"
    terms = mtrain_markup.load_terms(saved(tmp_path, table, "terms.csv"), ("en", language))
    assert [each.target for each in terms.find(TEXT)] == [target]
