"""A second run updates the XLIFF file that the first one wrote, and rejected translations are not reused."""

import pytest

import mtrain_markup
from mtrain_markup import InputError, check_files
from tests.formats.documents import SDL, saved, seg, targets, translated, unit1, xliff1, xliff2


def version1(*units, **options):
    def unit(name, source, target=""):
        target = target and f'<target state="final">{target}</target>'
        return f'\n  <trans-unit id="{name}"><source>{source}</source>{target}</trans-unit>'

    return xliff1("".join(each if isinstance(each, str) else unit(*each) for each in units), **options)


def version2(*units):
    def unit(name, source, target=""):
        state, target = (' state="final"', f"<target>{target}</target>") if target else ("", "")
        return f'\n  <unit id="{name}"><segment{state}><source>{source}</source>{target}</segment></unit>'

    return xliff2("".join(each if isinstance(each, str) else unit(*each) for each in units))


either_version = pytest.mark.parametrize("xliff", [version1, version2])


def updated(folder, source, existing, **options):
    saved(folder, existing, "out.xlf")
    text = translated(folder, source, **options)
    assert translated(folder, source) == text
    return text, [(each.unit, each.result.text) for each in check_files(folder / "out.xlf")]


@either_version
def test_a_reviewed_file_stays_byte_for_byte(tmp_path, xliff):
    existing = xliff(("a", "&#72;aus <ph ctype='&#120;' id='1'></ph>", "HOME"), ("b", "Hund", "HOUND"))
    source = xliff(("a", 'Haus <ph id="1" ctype="x"/>'), ("b", "Hund"))
    assert updated(tmp_path, source, existing)[0] == existing


@either_version
def test_new_units_and_groups_arrive_in_their_places_and_old_ones_stay(tmp_path, xliff):
    source = xliff(("n", "Katze"), ("a", "Haus"), '<group id="g">', ("m", "Hund"), "</group>")
    _, found = updated(tmp_path, source, xliff(("a", "Haus", "HOME"), ("z", "Preis", "COST")))
    assert [(name, text.lower()) for name, text in found] == [("n", "cat"), ("a", "home"), ("m", "dog"), ("z", "cost")]


@either_version
def test_a_changed_source_is_translated_anew_and_the_old_translation_stays_as_a_note(tmp_path, xliff):
    text, _ = updated(tmp_path, xliff(("a", "Hund")), xliff(("a", "Haus", "HÖME &amp; co")))
    text, found = updated(tmp_path, xliff(("a", "Katze")), text)
    assert found[0][1].lower() == "cat"
    assert "The source was “Haus”, and its translation “HÖME &amp; co”." in text


@either_version
def test_translations_follow_their_sources_when_ids_shift(tmp_path, xliff):
    existing = xliff((1, "Haus", "HÖME"), (2, "Hund", "HOUND"))
    text, found = updated(tmp_path, xliff((1, "Katze"), (2, "Haus"), (3, "Hund")), existing)
    assert found[1:] == [("2", "HÖME"), ("3", "HOUND")] and "The source was" not in text
    text, found = updated(tmp_path, xliff((1, "Hund")), existing)
    assert found == [("1", "HOUND")] and "its translation “HÖME”" in text


def test_overwrite_starts_anew(tmp_path):
    assert "HOME" not in updated(tmp_path, version1(("a", "Haus")), version1(("a", "Haus", "HOME")), overwrite=True)[0]


def _with_skeleton(document, skeleton):
    return document.replace("<body>", f"<header><skl><internal-file>{skeleton}</internal-file></skl></header><body>")


@pytest.mark.parametrize(
    ("existing", "cause"),
    [
        (version1(("z", "Preis", "COST")), "no unit in common"),
        (version2(("a", "Haus", "HOME")), "another version of XLIFF"),
        (_with_skeleton(version1(("a", "Haus", "HOME")), "old"), "skeleton"),
        ("REVIEWED", "is not XLIFF"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_updated_is_left(tmp_path, existing, cause):
    output = saved(tmp_path, existing, "out.xlf")
    with pytest.raises(InputError, match=cause):
        translated(tmp_path, version1(("a", "Haus"), ("b", "Hund")))
    assert output.read_text() == existing


_REJECTED = {
    "1.2": xliff1(unit1("Haus", '<target state="translated" state-qualifier="rejected-grammar">NO</target>')),
    "own state": xliff1(unit1("Haus", '<target state="x-rejected">NO</target>')),
    "2": version2(("a", "Haus", "NO")).replace('"final"', '"translated" subState="tool:rejected"'),
    "memoQ": xliff1(unit1("Haus", "<target>NO</target>", ' mq:status="Rejected"'), 'xmlns:mq="MQXliff"'),
    "Trados": xliff1(
        unit1(
            "Haus",
            f"<seg-source>{seg(1, 'Haus')}</seg-source><target>{seg(1, 'NO')}</target>"
            '<sdl:seg-defs><sdl:seg id="1" conf="RejectedSignOff"/></sdl:seg-defs>',
        ),
        SDL,
    ),
}


@pytest.mark.parametrize("dialect", _REJECTED)
def test_a_rejected_translation_is_not_remembered(tmp_path, dialect):
    with pytest.raises(InputError, match="1 marked as rejected"):
        mtrain_markup.remember(
            tmp_path / "m.sqlite", saved(tmp_path, _REJECTED[dialect]), languages=("de", "en"), unreviewed=True
        )


def test_a_rejected_match_does_not_take_the_engines_place(tmp_path):
    match = '<alt-trans match-quality="100"><target state-qualifier="rejected-inaccurate">NO</target></alt-trans>'
    assert targets(translated(tmp_path, xliff1(unit1("Haus", match))))[0].lower() == "house"


def test_a_renamed_document_a_new_lock_and_a_reviewers_note_are_all_respected(tmp_path):
    existing = version1(("a", "Haus", "HOME"), ("b", "Hund"), ("c", "Preis", "COST"))
    existing = existing.replace("COST</target>", "COST</target><note>Asked the client</note>")
    source = version1(("a", "Haus"), ("b", "Hund"), ("c", "Euro")).replace('original="a"', 'original="renamed"')
    text, found = updated(tmp_path, source.replace('id="b"', 'id="b" translate="no"'), existing)
    assert found == [("a", "HOME"), ("c", "€")] and "Asked the client" in text


def test_an_empty_pair_that_a_tool_saves_as_one_tag_is_no_change(tmp_path):
    existing = version1(("a", '<g id="1">Haus<g id="2"/></g>', '<g id="1">HOME<g id="2"/></g>'))
    assert updated(tmp_path, version1(("a", '<g id="1">Haus<g id="2"></g></g>')), existing)[0] == existing
