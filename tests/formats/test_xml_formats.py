"""What XLIFF and TMX must both do as documents."""

import gzip

import pytest

from mtrain_markup import InputError
from mtrain_markup.formats.base import Change
from mtrain_markup.formats.documents import read_document
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import FORMATS, format_of
from mtrain_markup.markup.target import Target
from tests.faults.commands import run
from tests.formats.documents import proposal, saved, tmx, unit1, unit2, xliff1, xliff2

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\r\n<!-- kept -->\r\n'

# Each has "Tür" within a pair of tags, translated as "door" without them, and then "Hund" as "dog".
SAMPLES = {
    "XLIFF": [
        DECLARATION
        + xliff1(unit1('<g id="1">Tür</g>', "<target>door</target>") + unit1("Hund", "<target>dog</target>")),
        DECLARATION
        + xliff2(unit2('<pc id="1">Tür</pc>', "<target>door</target>") + unit2("Hund", "<target>dog</target>")),
    ],
    "TMX": [DECLARATION + tmx({"de": '<hi x="1">Tür</hi>', "en": "door"}, {"de": "Hund", "en": "dog"})],
}


@pytest.fixture(
    params=[(each, sample) for each in FORMATS for sample in SAMPLES.get(each.name, ())], ids=lambda p: p[0].name
)
def case(request):
    form, sample = request.param
    return form, sample.encode()


def opened(form, data, languages=None, name="the document"):
    return form.open(Input(data, name), None, OpenOptions(languages))


def around(text, source):
    opening, closing = source.tags
    return proposal(source, opening.markup + text + closing.markup)


def test_without_changes_every_byte_comes_back(case):
    form, data = case
    document = opened(form, data)
    found = [(entry.source.text, entry.target.text, entry.languages) for entry in document.entries()]
    assert found == [("Tür", "door", ("de", "en")), ("Hund", "dog", ("de", "en"))]
    assert document.write({}) == data


def test_a_translation_is_read_back_and_its_neighbour_stays(case):
    form, data = case
    document = opened(form, data)
    entry, _ = document.entries(replaced=True)
    (task,) = document.translation_tasks([entry])
    change = Change(task.finish(around("gate €", task.source)).render(), is_machine=True, doubt="Check <this> & that.")
    changed, other = opened(form, document.write({entry: change})).entries()
    assert (changed.source, changed.target.render()) == (entry.source, around("gate €", entry.source).render())
    assert other.target.render() == "dog"


def test_tags_are_added_once(case):
    form, data = case
    document = opened(form, data)
    entry, other = document.entries()
    task = document.tagging_task(entry)
    assert document.tagging_task(other) is None
    again = opened(
        form, document.write({entry: Change(task.finish(around("door", task.source)).render(), is_machine=False)})
    )
    tagged, _ = again.entries()
    assert (tagged.target.text, len(tagged.target.tags), again.tagging_task(tagged)) == ("door", 2, None)


@pytest.mark.parametrize("text", ["a < b & c", "</target>", '"\\', "\x00"])
def test_no_result_can_damage_the_file(case, text):
    form, data = case
    document = opened(form, data)
    _, entry = document.entries(replaced=True)
    (task,) = document.translation_tasks([entry])
    try:
        change = Change(task.finish(Target.plain(text)).render(), is_machine=True)
    except InputError:
        return
    assert [each.target.render() for each in opened(form, document.write({entry: change})).entries()] == ["door", text]


def test_each_suffix_names_its_format(tmp_path, case):
    form, data = case
    for suffix in form.suffixes:
        assert format_of(Input(saved(tmp_path, "text", f"A{suffix.upper()}"))) is form
        assert len(read_document(Input(saved(tmp_path, gzip.compress(data), f"a{suffix}.gz"))).entries()) == 2


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: b"Exported today\n" + data, "line 2"),
        (lambda data: 2 * "\ufeff".encode() + data, "two byte order marks"),
        (lambda data: data[:-10], "ends too early"),
        (lambda data: b"", "empty"),
        (lambda data: b"One segment\na line\n", "one segment a line"),
    ],
)
def test_a_file_that_is_not_what_its_name_says_is_refused(tmp_path, sample_engine, capsys, case, damage, cause):
    form, data = case
    path = saved(tmp_path, damage(data), f"a{form.suffixes[0]}")
    commands = [("transfer", path, "-o", path), ("evaluate", path), ("train", path, "de", "en", "-o", tmp_path / "e")]
    for arguments in commands + [("translate", sample_engine, "-i", path, "-o", path)] * (form.kind != "memory"):
        assert run(*arguments) == 2
        message = capsys.readouterr().err
        assert str(path) in message and cause in message
    assert path.read_bytes() == damage(data)
