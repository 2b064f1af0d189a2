"""Whatever an engine writes stays text, as the file's real consumer reads it."""

import json
import shutil
import subprocess

import pytest

from tests.formats.developer import engine, replacing, translation


def message(folder, source, using, name="en.json"):
    return json.loads(translation(folder, name, json.dumps({"a": source}), using=using))["a"]


def po_message(folder, flag, source, using):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nLanguage: de\\n"\n\n'
    found = translation(folder, "a.po", f'{header}#, {flag}\nmsgid "{source}"\nmsgstr ""\n', using=using)
    if shutil.which("msgfmt"):
        command = ["msgfmt", "--check-format", "--use-fuzzy", "-o", folder / "a.mo", folder / "out" / "a.po"]
        assert subprocess.run(command, capture_output=True, text=True).stderr == ""
    return found.rpartition('msgstr "')[2].removesuffix('"\n')


@pytest.mark.parametrize(
    ("source", "words", "expected"),
    [
        ("{n, plural, other {WORD here}}", "Nr. #1", "{n, plural, other {Nr. '#'1 here}}"),
        ("{n, plural, other {WORD of # files}}", "Taste #", "{n, plural, other {Taste '#' of # files}}"),
        ("{n, plural, other {WORD here}}", "l'#'a", "{n, plural, other {l’'#'’a here}}"),
        ("{g, select, other {WORD here}}", "Nr. #1", "{g, select, other {Nr. #1 here}}"),
        ("WORD {n, plural, other {# files}}", "Nr. #1", "Nr. #1 {n, plural, other {# files}}"),
        ("{n, plural, other {WORD{name} is here}}", "l'", "{n, plural, other {l’{name} is here}}"),
        ("{n, plural, other {WORD<b>file</b> here}}", "l'", "{n, plural, other {l’<b>file</b> here}}"),
        ("It''s WORD{name} here", "l'", "It''s l''{name} here"),
        ("WORD '{name}' is {n, plural, other {#}}", "Der", "Der '{name}' is {n, plural, other {#}}"),
        ("{n, plural, other {WORD '{a}' or '{b}'}}", "Der", "{n, plural, other {Der '{a}' or '{b}'}}"),
        ("WORD isn''t '{name}' here", "Der", "Der isn''t '{name}' here"),
        ("Say '{a}' or '{b}' to WORD{name}", "l'", "Say '{a}' or '{b}' to l’{name}"),
    ],
)
def test_an_icu_message_means_what_the_engine_wrote(tmp_path, source, words, expected):
    assert message(tmp_path, source, replacing("WORD", words)) == expected


@pytest.mark.parametrize(
    ("words", "expected"), [("l'", "l’{name}"), ("Nr. #1 ", "Nr. #1 {name}"), ("aujourd'hui ", "aujourd’hui {name}")]
)
def test_an_arb_message_reads_alike_with_and_without_escaping(tmp_path, words, expected):
    found = message(tmp_path, "{n, plural, other {WORD{name} is here}}", replacing("WORD", words), "app_en.arb")
    assert found == f"{{n, plural, other {{{expected} is here}}}}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("It is WORD for $NAME$", "It is 5 $$ or $$10 for $NAME$"),
        ("It is WORD for $1", "It is 5 $$ or $$10 for $1"),
        ("$A$$B$ is WORD, not $$7", "$A$$B$ is 5 $$ or $$10, not $$7"),
    ],
)
def test_a_dollar_is_doubled_in_a_browser_extension(tmp_path, source, expected):
    found = message(tmp_path, {"message": source}, replacing("WORD", "5 $ or $10"), "messages.json")
    assert found == {"message": expected}


def test_an_at_sign_is_a_literal_where_the_file_shows_that_vue_reads_it(tmp_path):
    source = json.dumps({"a": "Write WORD here", "b": "{'@'}"})
    found = json.loads(translation(tmp_path, "en.json", source, using=replacing("WORD", "an @")))
    assert found["a"] == "Write an {'@'} here"


@pytest.mark.parametrize(
    ("flag", "source", "word", "expected"),
    [
        ("sh-format", "Take $A now", "$", "＄"),
        ("possible-c-format", "Take %s now", "%", "%%"),
        ("java-printf-format", "Take %(d and %,d now", "%", "%%"),
        ("gcc-internal-format", "Take %qs now", "%", "%%"),
        ("boost-format", "Take %1% now", "%", "%%"),
        ("object-pascal-format", "Take %0:s now", "%", "%%"),
        ("smalltalk-format", "Take %1 now", "%", "%%"),
        ("scheme-format", "Take ~a now", "~", "~~"),
        ("lisp-format", "Take ~A now", "~", "~~"),
        ("markdown-text", "Take it now", "*a*", "\\\\*a\\\\*"),
    ],
)
def test_a_format_flag_says_what_to_escape(tmp_path, flag, source, word, expected):
    found = po_message(tmp_path, flag, source, replacing("now", f"a {word} b"))
    assert found == source.replace("now", f"a {expected} b")


@pytest.mark.parametrize(
    ("flag", "source", "expected"),
    [
        ("python-brace-format", "Take {0} now", "Take {0} a}}b"),
        ("csharp-format", "Take {{{0}}} now", "Take {{{0}}} a}}b"),
        ("java-format", "Take {0} now", "Take {0} a'}'b"),
    ],
)
def test_a_brace_is_escaped_as_the_flag_asks(tmp_path, flag, source, expected):
    assert po_message(tmp_path, flag, source, engine(now="a}b")) == expected


def test_a_percentage_is_no_argument_of_qt(tmp_path):
    found = po_message(tmp_path, "qt-format", "Take half of %1", engine(half="a%50"))
    assert found == "Take a％50 of %1"


def test_an_engine_marks_no_second_access_key(tmp_path):
    assert po_message(tmp_path, "no-wrap", "&Save and Close", replacing("and", "&")) == "&Save && Close"


def test_a_percent_sign_is_doubled_beside_any_argument_of_android(tmp_path):
    source = '<resources><string name="a">Saved %,d of WORD</string></resources>'
    assert "Saved %,d of 5 %%<" in translation(tmp_path, "strings.xml", source, using=replacing("WORD", "5 %"))


@pytest.mark.parametrize(
    ("source", "words", "expected"),
    [
        ("- WORD here", "[x] y", "- \\[x] y here"),
        ("- [ ] WORD here", "Das", "- [ ] Das here"),
        ("> WORD here", "[!NOTE]", "> \\[!NOTE] here"),
        ("WORD here", ": a", "&#58; a here"),
        ("WORD here", "!!! Achtung", "\\!!! Achtung here"),
        ("See WORD here", "a[^1]", "See a\\[^1] here"),
        ("See WORD here", "5 $ or 6 $", "See 5 &#36; or 6 &#36; here"),
        ("See WORD here", "5 $", "See 5 $ here"),
        ("See WORD and $x$", "Das", "See Das and $x$"),
    ],
)
def test_no_extension_of_markdown_is_written_by_accident(tmp_path, source, words, expected):
    assert translation(tmp_path, "a.md", source, using=replacing("WORD", words)) == expected


def test_a_reference_without_a_semicolon_changes_no_letter(tmp_path):
    found = translation(tmp_path, "a.html", "<p>Open&nbsp the new WORD</p>", using=replacing("WORD", "pane"))
    assert found == "<p>Open&nbsp the new pane</p>"


def test_a_turkish_percentage_is_not_taken_for_an_invented_placeholder():
    result = replacing("Take 50%", "Al %50", "tr").translate("Take 50%")
    assert (result.text, result.problems) == ("Al %50", ())
