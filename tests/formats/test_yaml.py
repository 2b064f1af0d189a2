"""YAML files of messages, as PyYAML reads what is written."""

import pytest
import yaml

import mtrain_markup
from tests.formats.developer import replacing, translation


def translated(folder, content, new="Datei", target="de", existing=None):
    return translation(folder, "en.yml", content, existing, using=replacing("file", new, target))


def test_comments_anchors_quoting_and_order_stay(tmp_path):
    expected = """\
# A file
de:  # of a file
  z: &word A Datei # a file
  a: *word
  base: &base
    one: 'The Datei'
    size: 12
  more:
    <<: *base
    "file": "A\\tDatei"
    tagged: ! 'A Datei'
    flow: [A Datei, {key: my Datei}]
    block: |-  # a file
      A Datei

      My Datei
    kept: [true, No, ~, 2001-12-14, !!binary ZmlsZQ==]
    symbol: :file
  number:
    format:
      round_mode: file
"""
    source = expected.replace("Datei", "file").replace("de:  #", "en:  #")
    assert translated(tmp_path, source) == expected


@pytest.mark.parametrize(
    "answer",
    ["No", "on", "null", "a: b", "a #b", "- a", "1e3 a", "*a", "'a", '"a\\', "a, b]", ":a", "a:", "> a", "--- a"],
)
def test_any_translation_stays_a_string_in_every_style(tmp_path, answer):
    source = "a: file\nb: 'file'\nc: \"file\"\nd: [file, file]\ne: >\n  file\nf: |2-\n  file\ng:\n- file\n"
    written = yaml.safe_load(translated(tmp_path, source, answer))
    assert written == dict.fromkeys("abcf", answer) | {"d": [answer] * 2, "e": f"{answer}\n", "g": [answer]}


@pytest.mark.parametrize(("language", "key"), [("pt_BR", "pt-BR"), ("no", '"no"'), ("en-GB", "en-GB")])
def test_the_top_key_becomes_the_language_even_if_no_word_changes(tmp_path, language, key):
    assert translated(tmp_path, "en:\n  a: OK 😀\n  b: OK\n", target=language) == f"{key}:\n  a: OK 😀\n  b: OK\n"


def test_plural_keys_follow_cldr_and_a_menu_is_no_plural(tmp_path):
    source = 'en:\n  n:\n    zero: No file\n    one: A file\n    other: "%{count} file"\n  m: {big: B, other: O}\n'
    written = yaml.safe_load(translated(tmp_path, source, target="ru"))["ru"]
    assert written["n"] == {"zero": "No Datei"} | dict.fromkeys(["one", "few", "many", "other"], "%{count} Datei")
    assert list(written["m"]) == ["big", "other"]


def test_new_entries_take_the_translations_indentation(tmp_path):
    source = "en:\n  first: file\n  a:\n    old: x y\n    new:\n      text: |\n        A file\n  b:\n    c: file\n"
    existing = "de:\n    a:\n        old: alt # mine\n    b: {}"
    expected = (
        "de:\n    first: Datei\n    a:\n        old: alt # mine\n        new:\n          text: |\n            A Datei\n"
        "    b:\n      c: Datei"
    )
    assert translated(tmp_path, source, existing=existing) == expected


def test_an_alias_that_is_new_gets_its_anchor(tmp_path):
    source = "en:\n  a: &shared\n    b: x y\n  c:\n    <<: *shared\n    d: file\n"
    written = translated(tmp_path, source, existing="de:\n  a:\n    b: alt\n")
    assert yaml.safe_load(written)["de"]["c"] == {"b": "alt", "d": "Datei"}


def test_a_message_of_hugo_keeps_its_id_and_description(tmp_path):
    expected = "- id: file\n  translation: A Datei\n---\nkey:\n  description: A file\n  other: A Datei\n"
    assert translated(tmp_path, expected.replace("Datei", "file")) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a: b\n c: d\n", "line 2: not valid YAML"),
        ('a: b\nc: "d\n', "line 2: not valid YAML"),
        ("a: b\nc: \x01\n", "line 2: not valid YAML"),
        ("en:\n  a: b\nde:\n  a: c\n", "line 3: .*several languages"),
        ("[" * 300 + "]" * 300, "deeper than the limit"),
        ("just a line\n", "--format lines"),
    ],
)
def test_what_cannot_be_read_is_refused(tmp_path, content, cause):
    with pytest.raises(mtrain_markup.InputError, match=cause):
        translated(tmp_path, content)


@pytest.mark.parametrize("bare", ["No", "off", "Null", "1.", "1,000", ":count Dateien"])
def test_a_translation_that_lacks_its_quotation_marks_is_found_and_repaired(tmp_path, bare):
    source, target = tmp_path / "en.yml", tmp_path / "de.yml"
    source.write_text("en:\n  answer: Never\n  shown: yes\n  size: 1\n")
    target.write_text(f"de:\n  answer: {bare}\n  shown: no\n  size: 2\n")
    (checked,) = mtrain_markup.check_files(source, target)
    assert "refused" in [each.kind for each in checked.result.problems]
    if not bare.startswith(":"):  # That is an argument too, which the source lacks.
        mtrain_markup.repair_files(source, target, output=target)
        assert target.read_text() == f'de:\n  answer: "{bare}"\n  shown: no\n  size: 2\n'


def test_outside_rails_a_bare_yes_and_a_leading_argument_are_text(tmp_path):
    source = "a: Yes\nb: No\nc: :count Yes\nd: yes\n"
    written = translation(tmp_path, "en.yml", source, using=replacing("Yes", "Ja"))
    assert yaml.safe_load(written) == {"a": "Ja", "b": False, "c": ":count Ja", "d": True}
    checked = mtrain_markup.check_files(tmp_path / "en.yml", tmp_path / "out" / "en.yml")
    assert not [problem for each in checked for problem in each.result.problems if problem.severity == "error"]
