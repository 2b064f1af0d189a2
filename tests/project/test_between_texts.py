"""What `sync` does with values that are no text, and with comments in lists."""

import plistlib

import pytest

from tests.faults.commands import run
from tests.project.support import adopted, array, edit, read, record, translate, write


def test_a_copied_value_follows_its_source_and_a_localized_one_stays(engine, capsys):
    adopted(engine, {"a": "Open", "n": 1, "on": True, "day": 0}, {"a": "Auf", "n": 1, "on": True, "day": 1})
    write("en.json", {"a": "Open", "n": 2, "on": False, "day": 0})
    assert (run("status"), engine.sync(), run("status")) == (3, 0, 0)
    assert read("de.json") == {"a": "Auf", "n": 2, "on": False, "day": 1}
    write("en.json", {"a": "Open", "n": "Many", "day": 6})
    assert (engine.sync(), read("de.json")) == (3, {"a": "Auf", "n": "Manyé", "day": 1})
    assert "the value of day has changed" in capsys.readouterr().err
    assert engine.sync() == 0


def test_a_value_that_cannot_follow_is_named(engine):
    adopted(engine, {"a": "Open", "n": [1, 2]}, {"a": "Auf", "n": [1, 2]})
    write("en.json", {"a": "Open", "n": [1, None]})
    assert (engine.sync(), read("de.json")) == (3, {"a": "Auf", "n": [1, 2]})


def test_a_value_follows_in_yaml(engine):
    adopted(engine, "a: Open\nsize: 1\nday: 0\nold: true\n", "a: Auf\nsize: 1 # so\nday: 1\nold: true\n", ".yml")
    write("en.yml", "a: Open\nsize: 2\nday: 0\n")
    assert (engine.sync(), read("de.yml")) == (0, "a: Auf\nsize: 2 # so\nday: 1\n")


def test_a_value_follows_without_a_project(engine):
    for numbers in ([1, 2], [3, 1, 2], [2]):
        write("en.json", {"a": "Open", "n": numbers})
        assert (translate("en.json", "de.json"), read("de.json")) == (0, {"a": "Opené", "n": numbers})


@pytest.mark.parametrize("own", ["@string/x", "@string/mine"])
@pytest.mark.parametrize(
    "items",
    [
        ["@string/x", "Open"],
        ["Open", "@string/y", "@string/x"],
        ["Open", "@string/x", "@string/y"],
        ["Open", "Print", "@string/x"],
    ],
)
def test_a_reference_moves_in_its_array(engine, items, own):
    adopted(engine, array("Open", "@string/x"), array("Auf", own), ".xml")
    write("en.xml", array(*items))
    expected = array(*({"Open": "Auf", "Print": "Printé", "@string/x": own}.get(each, each) for each in items))
    assert (engine.sync(), read("de.xml"), run("status")) == (0, expected, 0)


@pytest.mark.parametrize(("new", "expected"), [(["@string/y"], ["@string/y"]), (["Print"], ["Printé"]), ([], [])])
def test_a_reference_changes_or_goes(engine, new, expected):
    adopted(engine, array("Open", "@string/x"), array("Auf", "@string/x"), ".xml")
    write("en.xml", array("Open", *new))
    assert (engine.sync(), read("de.xml")) == (0, array("Auf", *expected))


def test_a_localized_reference_that_loses_its_place_is_kept_in_the_record(engine):
    adopted(engine, array("@string/x", "Open"), array("@string/mine", "Auf"), ".xml")
    write("en.xml", array("Open"))
    assert (engine.sync(), read("de.xml"), "@string/mine" in record()) == (3, array("Auf"), True)


def test_comments_move_with_their_items(engine):
    def lines(*items):
        body = "".join(f"\n    {each}" for each in items)
        return f'<resources>\n  <string name="s"/>\n  <string-array name="a">{body}\n  </string-array>\n</resources>\n'

    new, one, two = "<item>New</item>", "<item>Open</item>", "<item>Close</item>"
    own = ["<!-- kurz -->", "<!-- Ann -->", "<item>Auf</item>", "<item>Zu</item> <!-- so -->"]
    adopted(engine, lines(one, two), lines(*own), ".xml")
    write("en.xml", lines(new, one, two))
    assert (engine.sync(), read("de.xml")) == (0, lines("<item>Newé</item>", *own))
    write("en.xml", lines(two, new))
    assert (engine.sync(), read("de.xml")) == (3, lines(own[-1], "<item>Newé</item>"))
    assert "<!-- kurz -->" in record()
    edit("en.xml", "New", "Old")
    assert (engine.sync(), read("de.xml")) == (0, lines(own[-1], "<item>Oldé</item>"))


ALIASED = "a: &x Open\nb: Close\nc: *x\n"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a: &x Open\nb: &y Close\nc: *y\n", "a: &x Auf\nb: &y Zu\nc: *y\n"),
        ("a: Open\nb: &x Close\nc: *x\n", "a: Auf\nb: &x Zu\nc: *x\n"),
        ("a: &y Open\nb: Close\nc: *y\n", "a: &y Auf\nb: Zu\nc: *y\n"),
        ("a: Open\nb: Close\nc: Print\n", "a: &x Auf\nb: Zu\nc: Printé\n"),
        ("a: &x Open\nb: Close\n", "a: &x Auf\nb: Zu\n"),
        ("a: &x Open\nb: *x\nc: *x\n", "a: &x Auf\nb: *x\nc: *x\n"),
        ("b: Close\nd: &x Open\nc: *x\n", "b: Zu\nd: &x Auf\nc: *x\n"),
        ("b: &x Close\nc: *x\n", "b: &x Zu\nc: *x\n"),
        ("a: &x Open\nb: Close\nc: :name\n", "a: &x Auf\nb: Zu\nc: :name\n"),
    ],
)
def test_an_alias_follows_its_source(engine, source, expected):
    adopted(engine, ALIASED, "a: &x Auf\nb: Zu\nc: *x\n", ".yml")
    write("en.yml", source)
    assert (run("status"), engine.sync(), read("de.yml"), run("status")) == (3, 0, expected, 0)


def test_a_translators_own_alias_keeps_its_value_when_the_sources_anchor_moves(engine):
    adopted(engine, f"{ALIASED}d: 1\n", "a: &x Auf\nb: Zu\nc: *x\nd: *x\n", ".yml")
    write("en.yml", "a: Open\nb: &x Close\nc: *x\nd: 1\n")
    assert (engine.sync(), read("de.yml")) == (0, "a: &x_2 Auf\nb: &x Zu\nc: *x\nd: *x_2\n")


def test_an_alias_that_stands_before_its_new_anchor_is_named(engine, capsys):
    adopted(engine, ALIASED, "a: &x Auf\nc: *x\nb: Zu\n", ".yml")
    write("en.yml", "a: Open\nb: &x Close\nc: *x\n")
    assert (engine.sync(), run("status")) == (3, 3)
    assert "the value of c has changed" in capsys.readouterr().err


def test_a_merge_key_and_a_setting_follow_in_a_file_of_rails(engine):
    def messages(language, merged, mode):
        groups = "  a: &a\n    n: 1\n  b: &b\n    n: 2\n"
        return (
            f"{language}:\n{groups}  c:\n    <<: *{merged}\n  number:\n    format:\n      round_mode: {mode}\n  t: OK\n"
        )

    adopted(engine, messages("en", "a", "up"), messages("de", "a", "up"), ".yml")
    write("en.yml", messages("en", "b", "down"))
    assert (engine.sync(), read("de.yml")) == (0, messages("de", "b", "down"))


@pytest.mark.parametrize(("form", "own"), [("Files", "Dateien"), ("%{} files", "%{} Dateien")])
def test_the_type_of_a_number_follows_in_a_stringsdict(engine, form, own):
    def plist(kind, text):
        rule = {"NSStringFormatSpecTypeKey": "NSStringPluralRuleType", "NSStringFormatValueTypeKey": kind}
        message = {"NSStringLocalizedFormatKey": "%#@n@", "n": rule | {"other": text.format(kind)}}
        return plistlib.dumps({"files": message}).decode()

    adopted(engine, plist("d", form), plist("d", own), ".stringsdict")
    write("en.stringsdict", plist("lld", form))
    assert (run("status"), engine.sync(), read("de.stringsdict")) == (3, 0, plist("lld", own))


def test_a_placeholder_of_a_browser_extension_follows(engine):
    def messages(text, **contents):
        return {"a": {"message": text, "placeholders": {name: {"content": each} for name, each in contents.items()}}}

    adopted(engine, messages("Open $A$", a="$1"), messages("$A$ auf", a="$1"))
    write("en.json", messages("Open $A$", a="$2"))
    assert (run("status"), engine.sync(), read("de.json")) == (3, 0, messages("$A$ auf", a="$2"))
    write("en.json", messages("Move $A$ into $B$", a="$2", b="$1"))
    assert (engine.sync(), read("de.json")) == (0, messages("Moveé $A$ intoé $B$", a="$2", b="$1"))
    write("en.json", messages("Move $B$", b="$1"))
    assert (engine.sync(), read("de.json"), run("status")) == (0, messages("Moveé $B$", b="$1"), 0)
