"""`init` and `sync` on a repository with each platform's files, under the names that the platform gives them."""

import json
import plistlib
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup.formats.table import output_name
from mtrain_markup.formats.xml_documents.recognition import ITS
from tests.faults.commands import run


def _stringsdict(texts):
    rule = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "NSStringFormatValueTypeKey": "d"}
    messages = {
        key: {"NSStringLocalizedFormatKey": "%#@n@", "n": rule | {"other": text}} for key, text in texts.items()
    }
    return plistlib.dumps(messages).decode()


def _lines(template, before="", after=""):
    return lambda texts: before + "".join(template.format(*each) for each in texts.items()) + after


RULES = f'<rules xmlns="{ITS}"><translateRule selector="//k" translate="no"/></rules>'
PLATFORMS = {
    "config/locales/en.yml": ("config/locales/pt-BR.yml", _lines("  {}:\n    text: {}\n", "en:\n")),
    "ios/en.lproj/Localizable.strings": (
        "ios/pt-BR.lproj/Localizable.strings",
        _lines('/* {0} */\n"{0}" = "{1}";\n\n'),
    ),
    "mac/Base.lproj/Main.strings": ("mac/pt-BR.lproj/Main.strings", _lines('"{}" = "{}";\n')),
    "ios/en.lproj/Localizable.stringsdict": ("ios/pt-BR.lproj/Localizable.stringsdict", _stringsdict),
    "java/messages.properties": ("java/messages_pt_BR.properties", _lines("{}={}\n")),
    "net/Strings.resx": (
        "net/Strings.pt-BR.resx",
        _lines('<data name="{}"><value>{}</value></data>\n', "<root>\n", "</root>"),
    ),
    "dita/en/a.dita": ("dita/pt-BR/a.dita", _lines('<p id="{}">{}</p>\n', '<topic id="a"><body>\n', "</body></topic>")),
    "book/en/a.xml": ("book/pt-BR/a.xml", _lines('<para id="{}">{}</para>\n', "<chapter>\n", "</chapter>")),
}


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, "utf-8")


def sync():
    return run("sync", "command:sed s/file/arquivo/")


@pytest.fixture(autouse=True)
def _in_a_repository(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def test_a_persons_edit_stays_while_the_sources_change(capsys):
    for source, (_, holding) in PLATFORMS.items():
        write(source, holding({"a": "Open a file", "b": "Close my file", "c": "Old file here", "d": "Gone file now"}))
    assert run("init", "--lang", "pt-BR") == 0
    assert sync() == 0
    for source, (target, holding) in PLATFORMS.items():
        write(target, Path(target).read_text("utf-8").replace("Close my arquivo", "Feche o meu"))
        write(source, holding({"n": "New file first", "a": "Open a file", "b": "Close my file", "c": "Other file"}))
    assert sync() == 0
    texts = {"n": "New arquivo first", "a": "Open a arquivo", "b": "Feche o meu", "c": "Other arquivo"}
    for source, (target, _) in PLATFORMS.items():
        assert {each.result.text for each in mtrain_markup.check_files(source, target)} - {"%#@n@"} == {*texts.values()}
        assert "Gone" not in Path(target).read_text("utf-8")
    assert run("status") == 0


def test_a_catalog_is_kept_up_to_date_in_place_for_each_language():
    def localizations():
        return json.loads(Path("App/Localizable.xcstrings").read_bytes())["strings"]["a"]["localizations"]

    def save(own):
        write(
            "App/Localizable.xcstrings", json.dumps({"sourceLanguage": "en", "strings": {"a": {"localizations": own}}})
        )

    def unit(value, state="translated"):
        return {"stringUnit": {"state": state, "value": value}}

    save({"de": unit("A file", "new"), "en": unit("A file"), "fr": unit("A file", "new")})
    assert (run("init"), sync()) == (0, 0)
    assert localizations()["de"] == localizations()["fr"] == unit("A arquivo", "needs_review")
    save(localizations() | {"fr": unit("Un fichier")})
    assert sync() == 0
    assert localizations()["fr"] == unit("Un fichier")
    save(localizations() | {"en": unit("My file")})
    sync()
    assert localizations()["de"] == unit("My arquivo", "needs_review")


def test_a_projects_rules_are_found_from_any_of_its_folders(monkeypatch):
    write("rules.its", RULES)
    write("en/a.xml", "<r><k>a file</k><t>a file</t></r>")
    files = 'source = "en"\ntarget = "{lang}"\nformat = "xml:rules.its"'
    write("mtrain-markup.toml", f'source = "en"\ntargets = ["pt"]\n[[files]]\n{files}\n')
    monkeypatch.chdir("en")
    assert sync() == 0
    assert Path("../pt/a.xml").read_text("utf-8") == "<r><k>a file</k><t>a arquivo</t></r>"


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("messages.properties", "messages_pt_BR.properties"),
        ("messages_en.properties", "messages_pt_BR.properties"),
        ("Strings.resx", "Strings.pt-BR.resx"),
        ("devise.en.yml", "devise.pt-BR.yml"),
    ],
)
def test_a_translation_is_named_as_its_platform_looks_for_it(source, target):
    assert output_name(source, ("en", "pt-BR")) == Path(target)
