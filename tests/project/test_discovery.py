"""What `init` proposes."""

import pytest

from mtrain_markup.project.project_file import Project
from tests.faults.commands import run
from tests.project.support import read, write

CONTENTS = {
    "json": '{"a": "Open"}',
    "arb": '{"a": "Open"}',
    "xml": '<resources><string name="a">Open</string></resources>',
    "md": "Open\n",
    "po": 'msgid "Open"\nmsgstr ""\n',
    "pot": 'msgid "Open"\nmsgstr ""\n',
}


def create(names):
    for name in names.split():
        write(name, CONTENTS[name.rpartition(".")[2]])


@pytest.mark.parametrize(
    ("names", "languages", "brazilian"),
    [
        ("locales/en.json locales/de.json package.json", "de", "locales/pt-BR.json"),
        ("locales/en.json locales/pt_br.json", "", "locales/pt_br.json"),
        ("locales/en-US/app.json locales/fr-FR/app.json", "fr-FR", "locales/pt-BR/app.json"),
        ("app/res/values/strings.xml app/res/values-night/strings.xml", "", "app/res/values-pt-rBR/strings.xml"),
        (
            "res/values/strings.xml res/values-b+sr+Latn/strings.xml res/values-en-rGB/strings.xml",
            "en-GB sr-Latn",
            "res/values-pt-rBR/strings.xml",
        ),
        ("po/app.pot po/de.po", "de", "po/pt_BR.po"),
        ("locale/app.pot locale/ru/LC_MESSAGES/app.po", "ru", "locale/pt_BR/LC_MESSAGES/app.po"),
        ("_locales/en/messages.json _locales/zh_CN/messages.json", "zh-CN", "_locales/pt_BR/messages.json"),
        ("lib/l10n/app_en.arb node_modules/x/en.json", "", "lib/l10n/app_pt_BR.arb"),
        ("docs/en/guide/it/a.md docs/ja/guide/it/a.md", "ja", "docs/pt-BR/guide/it/a.md"),
        ("docs/a.md docs/fr/a.md", "fr", "docs/pt-BR/a.md"),
        ("site/a.md site/a.fr.md site/b/c.md site/b/c.fr.md site/d.json", "fr", "site/a.pt-BR.md site/b/c.pt-BR.md"),
        ("lang/en-GB.json lang/en-US.json", "en-GB", "lang/pt-BR.json"),
        ("po/en_CA.po po/pt_BR.po", "en-CA", "po/pt_BR.po"),
        ("README.md README.de.md user.md user-id.md", "de", "README.pt-BR.md"),
    ],
)
def test_the_files_and_languages_of_each_platform(engine, names, languages, brazilian):
    create(names)
    assert run("init", "--lang", "pt-BR") == 0
    project = Project.here()
    assert project.languages() == sorted(["pt-BR", *languages.split()])
    assert [pair.name for pair in project.pairs("pt-BR")] == brazilian.split()


def test_it_says_what_it_passed_over_and_never_replaces_a_project_file(engine, capsys):
    create("locales/en.json locales/de.json package.json node_modules/x/en.json")
    assert run("init") == 0
    messages, written = capsys.readouterr().err, read("mtrain-markup.toml")
    assert all(each in messages for each in ("Found locales/en.json", "over node_modules", "over package.json"))
    assert (run("init", "--lang", "fr"), read("mtrain-markup.toml")) == (2, written)
