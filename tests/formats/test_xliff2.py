import re

import pytest

from tests.formats.documents import MT2, Dictionary, targets, translated, unit2, xliff2
from tests.support import ChaoticDecoder, is_well_formed, translator

FIRST, NEXT = (f'canCopy="no" canDelete="no" canReorder="{order}"' for order in ("firstNo", "no"))


def parts(*contents, details=""):
    segments = "".join(
        part if part.startswith(("<segment", "<ign")) else f"<segment><source>{part}</source></segment>"
        for part in contents
    )
    return xliff2(f'<unit id="1"{details}>{segments}</unit>')


def ids(target):
    return re.findall(r'id="(\w+)"', target)


def test_only_targets_and_states_are_new(tmp_path):
    document = (
        '<unit id="1"><notes><note>n</note></notes><originalData><data id="d">Haus</data></originalData>'
        '<segment{}><source xml:space="preserve"><ph id="1" dataRef="d"/>Haus</source>{}</segment>'
        "<ignorable><source> </source></ignorable>"
        '<segment state="final"><source>Hund</source><target>hound</target></segment></unit>'
    )
    target = '<target xml:space="preserve"><ph id="1" dataRef="d"/>house</target>'
    result = translated(tmp_path, xliff2(document.format("", ""), 'srcLang="de"'))
    assert result == xliff2(document.format(f" {MT2}", target))


def test_a_code_that_ends_in_an_ignorable_ends_in_the_target_too(tmp_path):
    result = translated(
        tmp_path, parts('<sc id="1"/>Haus', '<ignorable><source>Hund<ec startRef="1"/></source></ignorable>')
    )
    assert targets(result) == ['<sc id="1"/>house', 'Hund<ec startRef="1"/>']


def test_translate_annotations_reach_across_segments(tmp_path):
    contents = ['Haus <sm id="m" translate="no"/>Hund', "Katze", 'Katze<em startRef="m"/> Haus']
    assert targets(translated(tmp_path, parts(*contents))) == [
        'house <sm id="m" translate="no"/>Hund',
        'Katze<em startRef="m"/> house',
    ]


def test_an_annotation_overrules_its_unit(tmp_path):
    result = translated(
        tmp_path, parts("Haus", 'Hund <mrk id="m" translate="yes">Katze</mrk>', details=' translate="no"')
    )
    assert targets(result) == ['Hund <mrk id="m" translate="yes">cat</mrk>']


def test_a_new_target_takes_the_free_place_in_the_order(tmp_path):
    result = translated(
        tmp_path, parts('<segment><source>Haus</source><target order="2">home</target></segment>', "Hund")
    )
    assert '<target order="1">dog</target>' in result


def test_a_code_that_was_moved_to_another_segment_is_not_repeated(tmp_path):
    done = '<segment><source>Haus</source><target>home<ph id="1"/></target></segment>'
    assert targets(translated(tmp_path, parts(done, 'Hund<ph id="1"/>'))) == ['home<ph id="1"/>', "dog"]


@pytest.mark.parametrize(("hints", "order"), [(("", ""), ["2", "1"]), ((FIRST, NEXT), ["1", "2"])])
def test_codes_follow_their_words_unless_they_must_not_be_reordered(tmp_path, hints, order):
    source = '<pc id="1" {}>Haus</pc> und <pc id="2" {}>Hund</pc>'.format(*hints)
    result = translated(tmp_path, xliff2(unit2(source)), translator(Dictionary(reverse=True)))
    assert ids(targets(result)[0]) == order
    assert ('<unit id="1"><notes><note category="mtrain-markup"' in result) == (order == ["1", "2"])


def test_a_fixed_sequence_may_move_as_a_whole(tmp_path):
    source = f'<pc id="1" {FIRST}>Haus<ph id="2" {NEXT}/></pc> und <pc id="3">Hund</pc>'
    result = translated(tmp_path, xliff2(unit2(source)), translator(Dictionary(reverse=True)))
    assert ids(targets(result)[0]) == ["3", "1", "2"]


@pytest.mark.parametrize("options", [{"strategy": "strip"}, {"uncertain": "conservative", "threshold": 1}])
def test_codes_that_must_stay_are_never_dropped(tmp_path, options):
    source = (
        'Haus<ph id="1"/> und <pc id="2" canDelete="no">Hund</pc> und<cp hex="0001"/> <sc id="3" isolated="yes"/>Katze'
    )
    (target,) = targets(translated(tmp_path, xliff2(unit2(source)), translator(Dictionary(), **options)))
    assert re.findall(r"</?(\w+)", target) == ["pc", "pc", "cp", "sc"]


@pytest.mark.parametrize("handling", ["aggressive", "conservative"])
def test_hints_hold_whatever_the_engine_does(tmp_path, handling):
    source = (
        f'a <pc id="0">b</pc> <pc id="1" {FIRST}>c <ph id="2" {NEXT}/> d</pc> e <ph id="3" {NEXT}/> '
        f'<pc id="4">f <sc id="5" {FIRST}/>g</pc> h<ec startRef="5" {NEXT}/> i'
    )
    chaotic = translator(ChaoticDecoder(1), uncertain=handling, threshold=0.8)
    found = targets(translated(tmp_path, xliff2(unit2(source) * 200), chaotic))
    assert len(found) == 200
    for target in found:
        order = "".join(re.findall(r'(?:id|startRef)="(\d)"', target))
        assert "123" in order and "55" in order and is_well_formed(target)


def test_a_code_in_a_new_plural_branch_is_a_copy_with_an_id_of_its_own(tmp_path):
    source = '{n, plural, one {Haus} other {<ph id="1" dataRef="d" equiv="N"/> <sc id="2"/>Haus<ec startRef="2"/>}}'
    spanish = translator(Dictionary(), target="es")  # it has `many`
    (target,) = targets(translated(tmp_path, xliff2(unit2(source), 'srcLang="de" trgLang="es"'), spanish))
    assert re.findall(r"<[^>]*>", target) == [
        *re.findall(r"<[^>]*>", source),
        '<ph id="1-2" equiv="N" copyOf="1"/>',
        '<sc id="2-2" copyOf="2"/>',
        '<ec startRef="2-2"/>',
    ]


def test_the_last_outdated_note_takes_its_container_along(tmp_path):
    result = translated(tmp_path, xliff2(unit2('Haus <ph id="1"/> Hund')), translator(Dictionary(), threshold=1))
    assert "<notes>" in result
    assert "<notes" not in translated(tmp_path, result, overwrite=True)
