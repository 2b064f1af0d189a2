"""What a program reads in its strings stays through a translation, and the words among it are translated."""

import json
import re
import sys
from html import escape

import polib
import pytest

from mtrain_markup import check_files, load
from tests.formats.developer import replacing, translation
from tests.formats.documents import saved, xliff2


def in_json(tmp_path, source, using):
    return json.loads(translation(tmp_path, "en.json", json.dumps(source), using=using))


def in_po(tmp_path, flag, source, using):
    catalog = f'#, {flag}\nmsgid {json.dumps(source)}\nmsgstr ""\n'
    return polib.pofile(translation(tmp_path, "a.pot", catalog, using=using))[0].msgstr


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Mail file{'@'}file.org a file", "Mail file{'@'}file.org a doc"),
        ('A $t(file, {"a": "file (x)"}) file', 'A $t(file, {"a": "file (x)"}) doc'),
        ("Mail file{'@'}{host} a file", "Mail file{'@'}{host} a doc"),
        ("See @:menu.open-file or :min-:file, a file", "See @:menu.open-file or :min-:file, a doc"),
        ("{{PLURAL|one=a file|files}}", "{{PLURAL|one=a doc|docs}}"),
        ("$1 {{PLURAL:$1|one file|$1 files|0=no file}}", "$1 {{PLURAL:$1|one doc|$1 docs|0=no doc}}"),
    ],
)
def test_json(tmp_path, source, expected):
    assert in_json(tmp_path, {"a": source}, replacing("file", "doc")) == {"a": expected}


@pytest.mark.parametrize("name", ["$$$file$", "$$file$", "$file@a$", "$2file$"])
def test_any_name_that_a_browser_fills_in_is_copied(tmp_path, name):
    source = {"a": {"message": f"A file for {name}", "placeholders": {name.strip("$"): {"content": "$1"}}}}
    assert in_json(tmp_path, source, replacing("file", "doc"))["a"]["message"] == f"A doc for {name}"


def test_the_pattern_of_a_date_is_copied(tmp_path):
    found = in_json(tmp_path, {"a": "MMMM yyyy", "b": "yyyy means a year"}, replacing("yyyy", "jjjj"))
    assert found == {"a": "MMMM yyyy", "b": "jjjj means a year"}
    assert in_json(tmp_path, {"a": "MMM D [at] LT"}, replacing("MMM", "JJJ")) == {"a": "MMM D [at] LT"}


@pytest.mark.parametrize(
    "pattern",
    [
        "F j, Y",
        "g:i a",
        "Y-m-d",
        "h a",
        "[Today at] LT",
        "hh:mm tt",
        "h:mm AP",
        "h:mm ap",
        "EEEE — d MMMM",
        "yyyy-MM-dd'T'HH:mm:ss.SSSZ",
    ],
)
def test_other_patterns_of_dates_are_copied(tmp_path, pattern):
    with load(
        lambda texts: [text.swapcase() if "X1" not in text else text for text in texts], languages=("en", "de")
    ) as engine:
        assert in_json(tmp_path, {"a": pattern, "b": "N/A"}, engine) == {"a": pattern, "b": "n/a"}


def test_the_intervals_of_i18next_are_copied(tmp_path):
    found = in_json(tmp_path, {"a": "(1)[an inf];(2-inf)[many infs];"}, replacing("inf", "doc"))
    assert found == {"a": "(1)[an doc];(2-inf)[many docs];"}


def test_percent_signs_in_androids_addresses_are_no_new_arguments(tmp_path):
    text = '<![CDATA[<a href="/a%20b">file</a> or <a href="/c%20d">that</a>]]>'
    source = f'<resources><string name="a">{text}</string></resources>'
    assert text.replace("file", "doc") in translation(tmp_path, "strings.xml", source, using=replacing("file", "doc"))


def test_a_fault_of_the_source_does_not_keep_it_from_being_translated(tmp_path):
    source = '<resources><string name="a">file %d of %d</string></resources>'
    assert ">doc %d of %d<" in translation(tmp_path, "strings.xml", source, using=replacing("file", "doc"))


@pytest.mark.parametrize(
    ("flag", "source", "word", "expected"),
    [
        ("qt-format", "A %1ms file", "doc", "A %1ms doc"),
        ("java-printf-format", "A %(d file", "doc", "A %(d doc"),
        ("java-format", "{0,choice,1#a file|1<{0} files}", "l'a|b", "{0,choice,1#a l’a｜b|1<{0} l’a｜bs}"),
        ("no-wrap", "B<file-2> or \\fIa file\\fR", "doc", "B<file-2> or \\fIa doc\\fR"),
        ("no-wrap", "The file F</etc/file>", "doc", "The doc F</etc/file>"),
        ("no-wrap", "Use I<a file>, C<file> or B<file>(1) E<lt>", "doc", "Use I<a doc>, C<file> or B<file>(1) E<lt>"),
    ],
)
def test_po(tmp_path, flag, source, word, expected):
    assert in_po(tmp_path, flag, source, replacing("file", word)) == expected


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", {"a": "One doc", "a_plural": "{{count}} docs"}),
        ("ja", {"a_0": "{{count}} docs"}),
        ("pl", {"a_0": "One doc", "a_1": "{{count}} docs", "a_2": "{{count}} docs"}),
    ],
)
def test_the_older_plurals_of_i18next_get_the_keys_that_it_reads(tmp_path, language, expected):
    source = {"a": "One file", "a_plural": "{{count}} files"}
    assert in_json(tmp_path, source, replacing("file", "doc", language)) == expected


def test_keys_that_may_be_labels_stay_beside_the_numbered_forms(tmp_path):
    found = in_json(tmp_path, {"a": "A file", "a_plural": "The files"}, replacing("file", "doc", "pl"))
    assert found == {"a": "A doc", "a_plural": "The docs", "a_0": "A doc", "a_1": "The docs", "a_2": "The docs"}


def test_a_library_with_other_arguments_gets_no_numbered_forms(tmp_path):
    source = {"a": "A file", "a_plural": "The files", "b": "Hi {name}"}
    assert in_json(tmp_path, source, replacing("file", "doc", "pl")).keys() == source.keys()


@pytest.mark.parametrize("spelled", [str, escape])
def test_the_codes_of_po4a_are_known_outside_po(spelled):
    with replacing("file", "doc") as engine:
        found = engine.translate(spelled("Use I<a file>, C<file> or B<file>(1)")).text
    assert found == spelled("Use I<a doc>, C<file> or B<file>(1)")


def test_a_percent_sign_is_doubled_in_each_form_of_an_android_plural(tmp_path):
    items = '<item quantity="one">One file</item><item quantity="other">%d files</item>'
    source = f'<resources><plurals name="p">{items}</plurals></resources>'
    found = translation(tmp_path, "strings.xml", source, using=replacing("file", "5% doc"))
    assert re.findall(r"5%+", found) == ["5%%", "5%%"]


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("It is {n} percent", "Yüzde %X1", "Yüzde %{n}"),
        ("It is {n} dollars", "Es sind $X1", "Es sind ${n}"),
        ("It is cheap", "Ein $Preis | gut }", "Ein $Preis | gut }"),
        ("It is {n}", "Es ist X1 }", "Es ist {n} ｝"),
    ],
)
def test_an_outside_engines_signs_stay_text(tmp_path, source, answer, expected):
    script = saved(tmp_path, f"import sys\nfor _ in sys.stdin: print({answer!r} if _.strip() else '')", "engine.py")
    with load(f"command:{sys.executable} -X utf8 {script}", languages=("en", "de")) as engine:
        assert engine.translate(source).text == expected


def test_plural_units_are_known_in_xliff_2(tmp_path):
    unit = '<unit id="{}"><segment><source>{}</source><target>{}</target></segment></unit>'.format
    units = unit("a", "%d file", "Eine Datei") + unit("b", "%d files", "%d Dateien")
    path = saved(tmp_path, xliff2(f'<group id="g" type="po:x-gettext-plurals">{units}</group>'))
    assert [each.result.problems for each in check_files(path)] == [(), ()]
