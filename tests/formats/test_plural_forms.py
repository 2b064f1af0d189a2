"""A plural form that holds other numbers than in the source shows its number, in every format."""

import json
import re

import polib
import pytest

from mtrain_markup import check_files, load
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved, targets, xliff1

ICU = "{n, plural, one {One file} other {<b>#</b> files}}"


def into(language):
    return replacing("file", "doc", language)


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        ("de", ICU, "one {One doc} other {<b>#</b> docs}"),
        ("is", ICU, "=1 {One doc} one {<b>#</b> docs} other {<b>#</b> docs}"),
        ("hi", "{n, plural, one{One file} other{{n} files}}", "=1{One doc} one{{n} docs} other{{n} docs}"),
        ("is", "{n, plural, =1 {One file} other {# files}}", "=1 {One doc} one {# docs} other {# docs}"),
        ("is", "{n, plural, =1 {A file} one {One file} other {# files}}", "=1 {A doc} one {# docs} other {# docs}"),
        ("is", "{n, plural, one {# file} other {# files}}", "one {# doc} other {# docs}"),
        ("is", "{n, plural, one {file} other {files}}", "one {doc} other {docs}"),
        ("is", "{n, plural, offset:1 one {A file} other {# files}}", "offset:1 =2 {A doc} one {# docs} other {# docs}"),
        ("lv", "{n, plural, zero {No file} other {# files}}", "=0 {No doc} zero {# docs} one {# docs} other {# docs}"),
    ],
)
def test_icu_keeps_the_special_words_for_the_exact_number(language, source, expected):
    result = into(language).translate(source)
    assert result.text == f"{{n, plural, {expected}}}"
    assert [problem.kind for problem in result.problems] == ["plural-form"] * ("=" in expected)


def test_a_category_that_holds_the_same_numbers_keeps_its_words():
    source = "{n, plural, one {Un fichier} other {# fichiers}}"
    assert load(lambda texts: texts, languages=("fr", "hi")).translate(source).text == source


LANGUAGES = pytest.mark.parametrize(("language", "shows"), [("ru", True), ("fr", True), ("sl", True), ("de", False)])


@LANGUAGES
@pytest.mark.parametrize("number", ["{{count}}", "%{count}", "{count}"])
def test_json_keys(tmp_path, language, shows, number):
    source = json.dumps({"a_one": "One file", "a_other": f"{number} files"})
    found = json.loads(translation(tmp_path, "en.json", source, using=into(language)))
    assert found["a_one"] == (f"{number} docs" if shows else "One doc")


@LANGUAGES
@pytest.mark.parametrize("number", ["%d", "%,d", '<xliff:g id="n">%1$d</xliff:g>'])
def test_android(tmp_path, language, shows, number):
    source = (
        '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"><plurals name="a">'
        f'<item quantity="one">One file</item><item quantity="other">{number} files</item></plurals></resources>'
    )
    found = translation(tmp_path, "strings.xml", source, using=into(language))
    assert re.findall('"one">(.*?)</item>', found) == [f"{number} docs" if shows else "One doc"]


@LANGUAGES
def test_po(tmp_path, language, shows):
    source = '#, c-format\nmsgid "One file"\nmsgid_plural "%d files"\nmsgstr[0] ""\nmsgstr[1] ""\n'
    (entry,) = polib.pofile(translation(tmp_path, "a.po", source, using=into(language)))
    assert ("One doc" not in entry.msgstr_plural.values()) == shows
    assert ("Check its grammar" in entry.tcomment) == shows


@LANGUAGES
@pytest.mark.parametrize("number", ["%d", '<x id="1" equiv-text="%d"/>'])
@pytest.mark.parametrize(
    ("group", "ids"),
    [
        ('<group restype="x-gettext-plurals">', ("1[0]", "1[1]")),
        ("<group>", ("/f:dict/one:dict/:string", "/f:dict/other:dict/:string")),
        ("<group>", ("files|==|plural.one", "files|==|plural.other")),
    ],
)
def test_xliff(tmp_path, language, shows, number, group, ids):
    units = (
        f'<trans-unit id="{name}"><source>{text}</source></trans-unit>'
        for name, text in zip(ids, ("One file", f"{number} files"), strict=True)
    )
    source = xliff1(f"{group}{''.join(units)}</group>", languages='source-language="en"')
    found = translation(tmp_path, "a.xlf", source, using=into(language))
    assert targets(found) == [f"{number} docs" if shows else "One doc", f"{number} docs"]
    assert ("Check its grammar" in found) == shows
    checked = check_files(tmp_path / "out" / "a.xlf", ignore=["missing-form"])  # the file has no unit for those
    assert not [problem for each in checked for problem in each.result.problems]


def test_a_french_singular_that_a_translator_wrote_is_no_error(tmp_path):
    header = 'msgid ""\nmsgstr "Language: fr\\nPlural-Forms: nplurals=2; plural=n>1;\\n"\n\n'
    forms = 'msgid "a day"\nmsgid_plural "%(days)s days"\nmsgstr[0] "un jour"\nmsgstr[1] "%(days)s jours"\n'
    checked = check_files(saved(tmp_path, header + forms, "fr.po"))
    assert [each.result.problems for each in checked] == [(), ()]
