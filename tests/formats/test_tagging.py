import re

import pytest
from lxml import etree

from mtrain_markup import InputError
from mtrain_markup.formats.documents import read_bilingual
from tests.formats.documents import SDL, example, saved, seg, tagged, targets, tmx, unit1, unit2, xliff1, xliff2

BOLD = '<bpt i="1" x="1">&lt;b></bpt>{}<ept i="1">&lt;/b></ept>'


def test_a_memory_gets_its_tags_and_nothing_else(tmp_path):
    def memory(target):
        return tmx({"DE-de": BOLD.format("Haus") + " rot", "en": target}, {"de-DE": "Hund", "en": "dog"})

    jobs = []
    answer = "red " + BOLD.format("house")
    assert tagged(tmp_path, memory("red house"), answer, jobs=jobs) == memory(answer)
    (job,) = jobs
    assert (job.source_language, job.target_language) == ("de-DE", "en")
    assert [(source.text, target.render()) for source, target in job.pairs] == [("Haus rot", "red house")]
    assert [(source.text, target.text) for source, target in job.others] == [("Hund", "dog")]


@pytest.mark.parametrize(
    "document",
    [
        tmx({"de": BOLD.format("Haus"), "en": '<bpt x="1" i="7">&lt;strong></bpt>house<ept i="7">&lt;/strong></ept>'}),
        tmx({"de": "<ph>%s</ph> Haus <ut>de</ut>", "en": "house <ut>en</ut> <ph>%1$s</ph>"}),
        xliff1(unit1('<g id="1">Haus</g><!-- c -->', "<target><g  id='1' ctype='bold'>house</g><x id='9'/></target>")),
        xliff1(unit1('<g id="1">Haus</g>', "<target>house</target>", ' translate="no"')),
        xliff1(unit1('<g id="1">Haus</g>', "<target/>")),
        xliff1(unit1('<mrk mtype="x-sdl-location" mid="a"/>Haus', "<target>house</target>")),
        xliff2(unit2('<mrk id="m1" type="term">Haus</mrk>', '<target><mrk id="m2" type="term">house</mrk></target>')),
        xliff2(unit2('<pc id="1">Haus</pc>', '<target><sc id="1"/>house<ec startRef="1"/></target>')),
        xliff2(
            '<unit id="1"><segment><source>Haus<ph id="1"/></source><target>house</target></segment>'
            '<segment><source>Hund</source><target><ph id="1"/>dog</target></segment></unit>'
        ),
    ],
)
def test_complete_locked_and_untranslated_targets_are_left_alone(tmp_path, document):
    jobs = []
    assert tagged(tmp_path, document, jobs=jobs) == document
    assert not jobs


@pytest.mark.parametrize(
    ("target", "answer", "expected"),
    [
        ('a <g id="1">b c</g> d', '<g id="1">a</g> b c <g id="2">d</g>', 'a <g id="1">b c</g> <g id="2">d</g>'),
        ('<g id="2">a</g> b', '<g id="1"><g id="2">a</g></g> b', '<g id="1"><g id="2">a</g></g> b'),
        ('<g id="1">a</g> b', '<g id="1"><g id="2">a</g></g> b', '<g id="1"><g id="2">a</g></g> b'),
        (
            'a <g id="1">b c</g> d e f',
            '<g id="1">a</g> b <g id="2">c d e</g> f',
            'a <g id="1">b c</g><g id="2"> d e</g> f',
        ),
    ],
)
def test_tags_that_a_translator_placed_stay(tmp_path, target, answer, expected):
    assert targets(tagged(tmp_path, xliff1(unit1(answer, f"<target>{target}</target>")), answer)) == [expected]


def test_half_a_pair_is_completed(tmp_path):
    answer = '<bx id="1"/>a<ex id="1"/> b c'
    result = tagged(tmp_path, xliff1(unit1(answer, '<target>a b <bx id="1"/>c</target>')), answer)
    assert targets(result) == ['a b <bx id="1"/>c<ex id="1"/>']
    assert "Check the place" in result


def test_no_code_is_put_into_a_fixed_sequence(tmp_path):
    one, two = '<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>'
    document = xliff2(unit2(f'{one}{two}a <ph id="3"/>b c', f"<target>{one}a b {two}c</target>"))
    assert targets(tagged(tmp_path, document, f'{one}{two}a b<ph id="3"/> c')) == [f'{one}a b {two}<ph id="3"/>c']


def test_a_pair_number_that_the_target_uses_is_not_used_again(tmp_path):
    italic = '<bpt i="{0}" x="2">I</bpt>b<ept i="{0}">/I</ept>'
    answer = f"{BOLD.format('a')} {italic.format(2)}"
    result = tagged(tmp_path, tmx({"de": answer, "en": f"a {italic.format(1)}"}), answer)
    assert re.findall(r' i="(\d)"', result.partition('"en"')[2]) == ["3", "3", "1", "1"]


def test_codes_that_are_numbered_anew_are_told_apart_by_their_type(tmp_path):
    bold, italic = (
        '<bpt i="{}" type="bold">{{}}</bpt>Tools<ept i="{}">{{}}</ept>',
        '<bpt i="{}" type="italic">{{}}</bpt>Settings<ept i="{}">{{}}</ept>',
    )
    result = tagged(
        tmp_path, example("memoq-partial.tmx"), f"Choose {bold.format(1, 1)} and then {italic.format(2, 2)}."
    )
    assert f"<seg>Choose {bold.format(3, 3)} and then {italic.format(1, 1)}.</seg>" in result


def test_a_pair_is_added_to_each_of_the_targets_plural_branches(tmp_path):
    def message(branch, *selectors):
        return '<x id="0"/>{n, plural,' + "".join(f" {each} {{{branch}}}" for each in selectors) + "}"

    with_pair = '# <g id="1">a</g>'
    document = xliff1(unit1(message(with_pair, "other"), f"<target>{message('# a', 'few', 'other')}</target>"))
    answer = message(with_pair, "few", "other")
    assert targets(tagged(tmp_path, document, answer)) == [answer]


def test_doubts_are_flagged_in_each_format(tmp_path):
    def doubted(document, answer):
        return etree.fromstring(tagged(tmp_path, document, answer, confidence=0.1))

    memory = doubted(tmx({"de": "Haus<ph>x</ph>", "en": "house"}), "house<ph>x</ph>")
    assert memory.find("body/tu")[0].text == "mtrain-markup: Check the place of <ph>x</ph>."
    one = doubted(xliff1(unit1('Haus<x id="1"/>', '<target state="final">house</target>')), 'house<x id="1"/>')
    assert dict(one.find(".//{*}target").attrib) == {"state": "needs-review-translation"}
    assert one.findtext(".//{*}note") == 'mtrain-markup: Check the place of <x id="1"/>.'
    two = doubted(xliff2(unit2('Haus<ph id="1"/>', "<target>house</target>")), 'house<ph id="1"/>')
    assert two.find(".//{*}segment").get("subState") == "mtrain-markup:check-tags"
    assert two.findtext(".//{*}notes/{*}note") == 'mtrain-markup: Check the place of <ph id="1"/>.'


def test_trados_gets_a_comment_and_keeps_the_origin(tmp_path):
    source = 'Haus<x id="1"/>'
    definitions = '<sdl:seg-defs><sdl:seg id="1" conf="Translated" origin="tm"/></sdl:seg-defs>'
    rest = f"<seg-source>{seg(1, source)}</seg-source><target>{seg(1, 'house')}</target>{definitions}"
    root = etree.fromstring(tagged(tmp_path, xliff1(unit1(source, rest), SDL), 'house<x id="1"/>', confidence=0.1))
    assert dict(root.find(".//{*}seg").attrib) == {"id": "1", "conf": "Draft", "origin": "tm"}
    name = root.find(".//{*}trans-unit/{*}cmt").get("id")
    assert "Check the place" in root[0].findtext(f"{{*}}cmt-defs/{{*}}cmt-def[@id='{name}']/Comments/Comment")


def test_an_answer_that_changes_the_text_is_not_written(tmp_path):
    document = xliff1(unit1('Haus<x id="1"/>', "<target>house</target>"))
    assert tagged(tmp_path, document, 'home<x id="1"/>') == document


def test_a_memory_of_three_languages_needs_a_choice(tmp_path):
    path = saved(tmp_path, tmx({"de": "Haus<ph>x</ph>", "en": "house", "fr": "maison"}))
    with pytest.raises(InputError, match="Choose two of de, en, fr with --langs"):
        read_bilingual(path)
    (pair,) = read_bilingual(path, ("de", "FR")).pairs
    assert (pair.id, pair.source.text, pair.target.text) == ("1", "Haus", "maison")
