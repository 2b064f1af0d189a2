"""Android's resources and JSON messages."""

import json
import re

import pytest

from mtrain_markup import InputError
from mtrain_markup.formats.corpus import open_corpus
from mtrain_markup.workflows.documents import translate_document
from tests.formats.developer import engine, replacing, translation
from tests.formats.documents import saved


def resources(*lines, root=""):
    return "".join([f"<resources{root}>\n", *(f"  {line}\n" for line in lines), "</resources>\n"])


def string(name, text):
    return f'<string name="{name}">{text}</string>'


@pytest.mark.parametrize(
    ("source", "word", "target"),
    [
        ("Open it", "l'eau", "Öffne l\\'eau"),
        ('"Open it"', "l'eau", '"Öffne l\'eau"'),
        ("it", "@me", "\\@me"),
        ("Open it", "&", "Öffne &amp;"),
        ("Open %d it", "%", "Öffne %d%%"),
        ("Open\\u00A0it\\u2026", "das", "Öffne\\u00A0das \\u2026"),
        ("Open\n     it", "das", "Öffne das"),
        ("Open &lt;b>it&lt;/b>", "das", "Öffne &lt;b>das&lt;/b>"),
        ("<![CDATA[Open <b>it</b>]]>", "l'eau", "<![CDATA[Öffne <b>l\\'eau</b>]]>"),
        ("true", "das", "true"),
        ("?attr/it", "das", "?attr/it"),
    ],
)
def test_androids_escapes(tmp_path, source, word, target):
    found = translation(tmp_path, "strings.xml", resources(string("a", source)), using=engine(it=word, true="wahr"))
    assert found == resources(string("a", target))


def test_android_plurals_gain_the_target_languages_forms(tmp_path):
    items = '<item quantity="one">the window</item><item quantity="other">%d windows</item>'
    found = translation(tmp_path, "strings.xml", resources(f'<plurals name="a">{items}</plurals>'), using=engine("ru"))
    assert re.findall(r'"(\w+)">([^<]+)</item>', found) == [
        (each, "%d Türen") for each in ("one", "few", "many", "other")
    ]


def test_an_android_file_is_updated(tmp_path):
    xliff, named = ' xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2"', '<xliff:g id="n">%s</xliff:g>'
    fixed = '<string name="id" translatable="false">file</string>'
    source = resources(fixed, string("a", "Open"), string("b", f"Close {named}"), string("c", "file"), root=xliff)
    existing = resources("<!-- Ann -->", string("a", "Auf"), string("c", ""), string("old", "Alt"))
    new = string("b", f"Schließe {named}"), string("c", "Datei")
    expected = resources("<!-- Ann -->", string("a", "Auf"), *new, string("old", "Alt"), root=xliff)
    assert translation(tmp_path, "strings.xml", source, existing) == expected


@pytest.mark.parametrize(
    ("source", "target"),
    [
        (
            {"a": {"message": "Open $NAME$", "description": "Open"}},
            {"a": {"message": "Öffne $NAME$", "description": "Open"}},
        ),
        ([{"id": "file", "defaultMessage": "Open"}], [{"id": "file", "defaultMessage": "Öffne"}]),
        ({"_comment": "Open", "a": [1.5, None, "Open"]}, {"_comment": "Open", "a": [1.5, None, "Öffne"]}),
        ({"a": "Open {{- name}} and @:file.new"}, {"a": "Öffne {{- name}} und @:file.new"}),
        ({"a": "{g, select, new {Open} other {Close}}"}, {"a": "{g, select, new {Öffne} other {Schließe}}"}),
        ({"a": "https://example.com/new/file"}, {"a": "https://example.com/new/file"}),
    ],
)
def test_the_conventions_of_json_messages(tmp_path, source, target):
    assert json.loads(translation(tmp_path, "en.json", json.dumps(source))) == target


def test_json_keeps_its_way_of_escaping(tmp_path):
    found = translation(tmp_path, "en.json", '{"a":"Open \\u003cb\\u003efile\\u003c\\/b\\u003e\\u2026","n":1.50}')
    assert found == '{"a":"\\u00d6ffne \\u003cb\\u003eDatei\\u003c\\/b\\u003e \\u2026","n":1.50}'


@pytest.mark.parametrize(
    ("source", "word", "target"),
    [
        ('Open "it"', "l'eau", 'Öffne "l\'eau"'),
        ("Open %1$d it", "%", "Öffne %1$d%"),
        ("Open\\nit", "C:\\new", "Öffne\\nC:\\\\new"),
        ("<![CDATA[Open <b>it</b>]]>", "l'eau", "<![CDATA[Öffne <b>l'eau</b>]]>"),
    ],
)
def test_compose_multiplatform_escapes_no_quotes(tmp_path, source, word, target):
    (folder := tmp_path / "composeResources").mkdir()
    found = translation(folder, "strings.xml", resources(string("a", source)), using=engine(it=word))
    assert found == resources(string("a", target))


def test_an_apostrophe_never_quotes_an_argument(tmp_path):
    assert "l’{name}" in translation(tmp_path, "en.json", '{"a": "the {name}"}', using=replacing("the ", "l'", "fr"))


def test_an_argument_that_icu_quotes_stays_quoted(tmp_path):
    source = json.dumps({"a": "Open '{name}' now"})
    assert translation(tmp_path, "en.json", source, using=replacing("'", "“")) == source


def test_i18next_plurals_gain_the_target_languages_forms(tmp_path):
    source = json.dumps({"a_one": "{{count}} window", "a_other": "{{count}} windows"})
    assert list(json.loads(translation(tmp_path, "en.json", source, using=engine("pl")))) == [
        "a_one",
        "a_few",
        "a_many",
        "a_other",
    ]


@pytest.mark.parametrize(
    ("existing", "expected"),
    [
        ({}, {"a": "Öffne", "m": {"b": "Schließe", "c": "Datei"}}),
        ({"a": "Auf", "old": "Alt"}, {"a": "Auf", "m": {"b": "Schließe", "c": "Datei"}, "old": "Alt"}),
        ({"m": {"c": "Akte", "b": ""}}, {"a": "Öffne", "m": {"c": "Akte", "b": "Schließe"}}),
        ({"a": None, "m": {}}, {"a": "Öffne", "m": {"b": "Schließe", "c": "Datei"}}),
    ],
)
def test_a_json_file_is_updated(tmp_path, existing, expected):
    source, existing, expected = (
        json.dumps(each, indent=2, ensure_ascii=False)
        for each in ({"a": "Open", "m": {"b": "Close", "c": "file"}}, existing, expected)
    )
    assert translation(tmp_path, "en.json", source, existing) == expected


def test_neither_the_source_nor_an_unrelated_file_is_written_to(tmp_path):
    with pytest.raises(InputError, match="no key in common"):
        translation(tmp_path, "en.json", '{"a": "Open"}', '{"name": "viewer"}')
    with pytest.raises(InputError, match="which this run reads"):
        translate_document(engine(), tmp_path / "en.json", tmp_path / "en.json")


@pytest.mark.parametrize(
    "names",
    [("values/strings.xml", "values-de/strings.xml"), ("app_en.arb", "app_de.arb"), ("en/a.json", "de-DE/a.json")],
)
def test_a_translation_and_its_source_are_a_corpus(tmp_path, names):
    for name, texts in zip(names, ({"a": "Open", "b": "Close", "c": "new"}, {"b": "Zu", "a": "Auf"}), strict=True):
        saved(
            tmp_path,
            resources(*(string(*each) for each in texts.items())) if ".xml" in name else json.dumps(texts),
            name,
        )
    for corpus in (tmp_path, tmp_path / names[1], [tmp_path / name for name in names]):
        assert [(a.text, b.text) for a, b in open_corpus(corpus, "en", "de").pairs()] == [
            ("Open", "Auf"),
            ("Close", "Zu"),
        ]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.json", "[" + "1," * 200_000 + "1]"), ("strings.xml", "<resources>" + "<a/>" * 200_001 + "</resources>")],
    ids=["JSON", "Android"],
)
def test_a_file_with_too_many_values_is_refused(tmp_path, name, content):
    with pytest.raises(InputError, match="limit of 200,000"):
        translation(tmp_path, name, content)
