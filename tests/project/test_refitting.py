"""How `sync` fits changed markup to a person's words."""

from pathlib import Path

import pytest

from tests.faults.commands import run
from tests.formats.documents import unit2, xliff2
from tests.project.support import adopted, edit, read, states, write


@pytest.mark.parametrize(
    ("old", "target", "new", "expected"),
    [
        ("{a} sent {b} it", "{b} bekam es von {a}", "{user} sent {friend} it", "{friend} bekam es von {user}"),
        (
            "See <a href='a'>help</a>",
            "<a href='a'>Hilfe</a> lesen",
            "See <a href='b'>help</a>",
            "<a href='b'>Hilfe</a> lesen",
        ),
        ("Open <b>the file</b>", "<b>Datei</b> öffnen", "Open the file", "Datei öffnen"),
        ("Open the file", "Datei öffnen", "<b>Open the file</b>", "<b>Datei öffnen</b>"),
        ("Open  the file", "Datei öffnen", "Open the file ", "Datei öffnen "),
    ],
)
def test_changed_markup_is_fitted_to_a_persons_words_without_an_engine(engine, old, target, new, expected):
    adopted(engine, {"a": old}, {"a": target})
    write("en.json", {"a": new})
    assert (engine.sync(), engine.starts, read("de.json"), states()) == (0, 0, {"a": expected}, ["person"])


def test_a_refit_keeps_a_persons_text_in_an_attribute(engine):
    page = '<p>Press <img src="{}" alt="{}"> {}.</p>\n'
    adopted(engine, page.format("a.png", "the button", "now"), page.format("a.png", "den Knopf", "jetzt"), ".html")
    edit("en.html", "a.png", "b.png")
    assert (engine.sync(), read("de.html")) == (0, page.format("b.png", "den Knopf", "jetzt"))


def job(*sources, target=""):
    state = "final" if target else "initial"
    units = (
        f'<unit id="{number}"><segment state="{state}"><source>{source}</source>{target}</segment></unit>'
        for number, source in enumerate(sources)
    )
    return xliff2("".join(units), 'srcLang="en" trgLang="de"')


def test_a_refitted_xliff_unit_counts_as_translated(engine):
    adopted(engine, job("Open {a}"), job("Open {a}", target="<target>{a} öffnen</target>"), ".xlf")
    write("en.xlf", job("Open {b}"))
    assert (engine.sync(), engine.starts, states()) == (0, 0, ["person"])
    assert '<segment state="translated"><source>Open {b}</source><target>{b} öffnen<' in read("de.xlf")


def test_an_approved_repeat_in_the_source_itself_is_reused(engine, capsys):
    done = job("Your basket is empty.", target="<target>Ihr Korb ist leer.</target>")
    write("job.xlf", done.replace("</file>", unit2("Your basket is empty.") + "</file>"))
    assert run("translate", "command:mt", "--langs", "en", "de", "-i", "job.xlf") == 0
    assert (capsys.readouterr().out.count("Ihr Korb ist leer."), engine.asked) == (2, [])


@pytest.mark.parametrize(
    ("suffix", "source", "target", "old", "new"),
    [
        (".md", "Run `foo` after `make`.\n", "Nach `make` starte `foo`.\n", "foo", "bar"),
        (".md", "See https://a.org/x now.\n", "Siehe jetzt https://a.org/x nach.\n", "a.org", "b.org"),
        (".html", "<p>Run <code>foo</code> now.</p>", "<p>Starte <code>foo</code> jetzt.</p>", "foo", "bar"),
        (
            ".json",
            '{"a": "{num, plural, one {# file} other {{num} files}}"}',
            '{"a": "{num, plural, one {# Datei} other {{num} Dateien}}"}',
            "num",
            "count",
        ),
    ],
)
def test_changed_code_addresses_and_argument_names_are_fitted(engine, suffix, source, target, old, new):
    adopted(engine, source, target, suffix)
    write(f"en{suffix}", source.replace(old, new))
    assert (engine.sync(), engine.starts, states()) == (0, 0, ["person"])
    assert Path(f"de{suffix}").read_text("utf-8") == target.replace(old, new)


def test_a_refit_names_a_translators_own_address_that_it_replaces(engine, capsys):
    adopted(engine, '<p>See <a href="/en/a">this</a> here</p>', '<p>Sieh <a href="/de/a">dies</a> hier</p>', ".html")
    edit("en.html", "/en/a", "/en/b")
    engine.sync()
    assert '<a href="/de/a">' in capsys.readouterr().err


def test_an_edit_that_lacks_the_sources_new_markup_needs_a_person(engine):
    adopted(engine, {"a": "Hello {name}"}, {"a": "Hallo {name}"})
    edit("en.json", "name", "user")
    edit("de.json", "Hallo", "Servus")
    assert (engine.sync(), read("de.json")) == (3, {"a": "Servus {name}"})
