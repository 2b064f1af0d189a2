"""Apple's .strings, .stringsdict and .xcstrings."""

import codecs
import json
import plistlib

import pytest

import mtrain_markup
from mtrain_markup.workflows.documents import translate_document
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved


def unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def draft(value):
    return unit(value, "needs_review")


def plural(**forms):
    return {"variations": {"plural": forms}}


def catalog(strings):
    """A catalog as Xcode lays it out."""
    data = {"sourceLanguage": "en", "strings": strings, "version": "1.0"}
    return json.dumps(data, indent=2, separators=(",", " : "), sort_keys=True, ensure_ascii=False)


def strings_of(**localizations):
    return {key: {"localizations": each} for key, each in localizations.items()}


def in_place(folder, strings, target="de", new="Datei"):
    file = saved(folder, catalog(strings), "Localizable.xcstrings")
    translate_document(replacing("file", new, target), file, file)
    return file.read_text("utf-8")


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE])
def test_a_strings_file_keeps_its_comments_escapes_and_encoding(tmp_path, mark):
    expected = r"""/* A "file"; */
"file" = "A \"Tür\"\n\U2026 %1$@"; // a file
bare = "Tür";
'single' /* file */ = "100%% of the Tür %lld";
"My file" = "My Tür";
"CFBundleIdentifier" = "my file";
"b" = "**Open** ^[%lld Tür](inflect: true)";
"""
    source = expected.replace(' = "My Tür"', "").replace('= "Tür"', "= file").replace("Tür", "file")
    encoding = {b"": "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}[mark]
    written = translation(tmp_path, "a.strings", mark + source.encode(encoding), using=replacing("file", "Tür"))
    assert written == mark + expected.encode(encoding)


def test_a_new_string_brings_its_comment(tmp_path):
    source, existing = '"a" = "A b";\n/* New */\n"b" = "A file of %@";\n', '"a" = "Alt"; // mine'
    written = translation(tmp_path, "a.strings", source, existing, using=replacing("file", "5% Tür"))
    assert written == '"a" = "Alt"; // mine\n/* New */\n"b" = "A 5%% Tür of %@";'


@pytest.mark.parametrize("content", ['"a" = "b";\n"c" = "d"\n', '"a" = "b";\n"c" = "say "hi"";', '\n"a" = "b'])
def test_a_broken_strings_file_is_refused_with_its_line(tmp_path, content):
    with pytest.raises(mtrain_markup.InputError, match="line 2: not a valid"):
        translation(tmp_path, "a.strings", content)


def test_a_stringsdict_gains_the_languages_forms_and_loses_a_failed_message_whole(tmp_path):
    def message(text, **forms):
        rule = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "NSStringFormatValueTypeKey": "d"}
        return {"NSStringLocalizedFormatKey": text, "file": rule | forms}

    source = {"a": message("Open %#@file@", one="One file", other="%d file"), "b": message("%#@file@", other="Fails")}
    engine = mtrain_markup.load(
        lambda texts: [text.replace("file", "Tür").replace("Fails", "") for text in texts], languages=("en", "ru")
    )
    written = plistlib.loads(translation(tmp_path, "a.stringsdict", plistlib.dumps(source), using=engine))
    assert written == {"a": message("Open %#@file@", **dict.fromkeys(["one", "few", "many", "other"], "%d Tür"))}


def test_a_catalog_gains_one_language_and_keeps_the_others_and_their_states(tmp_path):
    before = strings_of(
        a={"en": unit("A file"), "fr": unit("Un fichier")},
        b={"de": unit("Meins"), "en": unit("Your file")},
        c={"de": unit("A file", "new"), "en": unit("A file")},
    )
    kept = {"My file 1": {"shouldTranslate": False}, "My file 2": {"extractionState": "stale"}}
    after = json.loads(json.dumps(before))
    after["a"]["localizations"]["de"] = after["c"]["localizations"]["de"] = draft("A Datei")
    after["My file"] = {"comment": "A file", "localizations": {"de": draft("My Datei")}}
    assert in_place(tmp_path, before | kept | {"My file": {"comment": "A file"}}) == catalog(after | kept)


def test_variations_by_plural_device_and_substitution_are_translated(tmp_path):
    def varied(make, word, *categories):
        forms = plural(**{each: make(f"%arg {word}") for each in categories})
        return {
            "a": make(f"My {word} has %#@n@") | {"substitutions": {"n": {"argNum": 1, "formatSpecifier": "d"} | forms}},
            "b": {"variations": {"device": {"mac": make(f"Click a {word}"), "other": make(f"Tap a {word}")}}},
            "c": {"stringSet": {"state": make("")["stringUnit"]["state"], "values": [f"A {word}", f"My {word}"]}},
        }

    english, russian = varied(unit, "file", "one", "other"), varied(draft, "Datei", "one", "few", "many", "other")
    written = in_place(tmp_path, strings_of(**{key: {"en": each} for key, each in english.items()}), "ru")
    assert written == catalog(strings_of(**{key: {"en": english[key], "ru": russian[key]} for key in english}))


def test_a_translators_own_variation_stays_and_is_checked_in_every_language(tmp_path):
    strings = strings_of(
        a={"de": plural(one=unit("%lld Datei in %@"), other=unit("%lld Dateien")), "en": unit("%lld file in %@")},
        b={"de": unit("Zu %@"), "en": unit("Close %@"), "fr": unit("Fermer")},
    )
    assert in_place(tmp_path, strings) == catalog(strings)
    checked = mtrain_markup.check_files(tmp_path / "Localizable.xcstrings")
    damaged = [each.unit for each in checked if any(problem.severity == "error" for problem in each.result.problems)]
    assert damaged[0] == "de: a [plural other]"
    assert damaged[-1] == "fr: b"


def test_a_separate_output_keeps_the_languages_of_earlier_runs(tmp_path):
    source = catalog(strings_of(a={"en": unit("A file")}, b={"en": unit("My file")}))
    existing = catalog(strings_of(a={"de": unit("Meins"), "en": unit("A file"), "fr": unit("Le mien")}))
    written = json.loads(translation(tmp_path, "a.xcstrings", source, existing, using=replacing("file", "Datei")))
    assert written["strings"] == json.loads(existing)["strings"] | strings_of(
        b={"de": draft("My Datei"), "en": unit("My file")}
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("failing", ["b", "bc", "d"])
def test_an_entry_comes_and_goes_with_its_blank_line(tmp_path, failing, newline):
    def file(keys, word):
        return "\n".join(f'/* {key} */\n"{key}" = "The {word} {key}";\n' for key in keys).replace("\n", newline)

    def failing_engine(texts):
        return ["" if text[-1] in failing else text.replace("file", "Datei") for text in texts]

    using = mtrain_markup.load(failing_engine, languages=("en", "de"))
    partial = translation(tmp_path, "a.strings", file("abcd", "file"), using=using)
    assert partial == file([key for key in "abcd" if key not in failing], "Datei")
    whole = translation(tmp_path, "a.strings", file("abcd", "file"), partial, using=replacing("file", "Datei"))
    assert whole == file("abcd", "Datei")
