import codecs
import gzip

import pytest
from lxml import etree

import mtrain_markup
from mtrain_markup.workflows.documents import translate_document
from tests.formats.documents import MT, SDL, Dictionary, saved, seg, targets, translated, unit1, xliff1
from tests.support import translator

TWO = f'<seg-source><g id="1">{seg(1, "Hund.")}</g> {seg(2, "Katze.")}</seg-source>'


def test_only_the_target_is_new(tmp_path):
    document = (
        "<?xml version='1.0'?>\r\n<!DOCTYPE x:xliff SYSTEM 'absent.dtd' [<!ENTITY name 'Acme'>]><!-- kept -->\r\n"
        "<x:xliff  version='1.2' xmlns:x='urn:oasis:names:tc:xliff:document:1.2' xmlns:my='urn:my'>"
        "<x:file source-language='DE_at' target-language='en-GB'><x:body><?keep this?>\r\n"
        "<x:trans-unit id='a>b' my:key = 'v'>\r\n"
        "  <x:source xml:lang='de'>&name; <x:g id='1' >Haus</x:g > &#x26; <x:ph id='2'>Hund</x:ph></x:source>{}\r\n"
        "  <x:note>Haus</x:note><my:target/>\r\n"
        "</x:trans-unit></x:body></x:file></x:xliff>\r\n"
    )
    content = "&name; <x:g id='1' >house</x:g > &#x26; <x:ph id='2'>Hund</x:ph>"
    target = f'\r\n  <x:target xml:lang="en-GB" {MT}>{content}</x:target>'
    assert translated(tmp_path, document.format("")) == document.format(target)


@pytest.mark.parametrize(
    "target",
    [
        "",
        "<target/>",
        "<target> </target>",
        '<target><g id="1"/></target>',
        '<target state="new"><g id="1">Haus</g></target>',
    ],
)
def test_missing_empty_and_prepared_targets_are_filled(tmp_path, target):
    source = '<g id="1">Haus</g>'
    expected = xliff1(unit1(source, f'<target {MT}><g id="1">house</g></target>'))
    assert translated(tmp_path, xliff1(unit1(source, target))) == expected


def test_a_translation_stays_unless_it_is_overwritten(tmp_path):
    document = xliff1(unit1("Haus", '<target state="final">home</target>', ' approved="yes"'))
    assert translated(tmp_path, document) == document
    expected = xliff1(unit1("Haus", f"<target {MT}>house</target>", ' approved="no"'))
    assert translated(tmp_path, document, overwrite=True) == expected


@pytest.mark.parametrize(
    "body",
    [
        unit1("Haus", details=' translate="no"'),
        f'<group translate="no"><group>{unit1("Haus")}</group></group>',
        unit1("Haus", "<target/>", ' mq:locked="locked"'),
        unit1("Haus", '<target equiv-trans="no"/>'),
        unit1("Haus", f'<seg-source><mrk mtype="protected">{seg(1, "Haus")}</mrk></seg-source>'),
        unit1(""),
    ],
)
def test_what_must_not_be_translated_is_not(tmp_path, body):
    document = xliff1(body, 'xmlns:mq="MQXliff"')
    assert translated(tmp_path, document, overwrite=True) == document


def test_a_unit_overrules_its_group_and_alternatives_are_no_targets(tmp_path):
    unit = unit1("Haus", "<alt-trans><target>home</target></alt-trans>", ' translate="yes"')
    assert targets(translated(tmp_path, xliff1(f'<group translate="no">{unit}</group>'))) == ["house", "home"]


@pytest.mark.parametrize(
    ("target", "first", "second"),
    [
        ("", "dog.", "cat."),
        (f'<target><g id="1">{seg(1, "Hound.")}</g> <mrk mtype="seg" mid="2"/></target>', "Hound.", "cat."),
        (f'<target><g id="1">{seg(1, "Hound.")}</g></target>', "Hound.", "cat."),
        (f"<target>{seg(2, 'Puss.')}</target>", "dog.", "Puss."),
    ],
)
def test_segments_are_filled_one_by_one(tmp_path, target, first, second):
    result = translated(tmp_path, xliff1(unit1('<g id="1">Hund.</g> Katze.', TWO + target)))
    assert targets(result) == [f'<g id="1">{seg(1, first)}</g> {seg(2, second)}']


def test_text_between_a_targets_segments_is_not_lost(tmp_path):
    result = translated(tmp_path, xliff1(unit1("Hund. Katze.", f"{TWO}<target>Oh, {seg(1, 'hound.')}</target>")))
    assert targets(result) == [f"Oh, {seg(1, 'hound.')} {seg(2, 'cat.')}"]


def test_a_translation_without_segments_is_one_translation(tmp_path):
    document = xliff1(unit1("Hund. Katze.", f"{TWO}<target>Both.</target>"))
    assert translated(tmp_path, document) == document
    assert targets(translated(tmp_path, document, overwrite=True)) == [
        f'<g id="1">{seg(1, "dog.")}</g> {seg(2, "cat.")}'
    ]


def test_trados_segments_get_their_own_status_and_locks(tmp_path):
    def document(first, marks, status):
        target = f'<target{marks}><g id="1">{seg(1, first)}</g> {seg(2, "")}</target>'
        definitions = f'<sdl:seg-defs><sdl:seg id="1" {status}/><sdl:seg id="2" locked="true"/></sdl:seg-defs>'
        return xliff1(unit1("Hund. Katze.", TWO + target + definitions), SDL)

    before = document("Hound.", "", 'conf="Translated" origin="tm" percent="100"')
    after = document("dog.", f" {MT}", 'conf="Draft" origin="mt" origin-system="mtrain-markup"')
    assert translated(tmp_path, before, overwrite=True) == after


def test_memoq_units_get_their_own_status(tmp_path):
    root = 'xmlns:mq="MQXliff"'
    before = xliff1(unit1("Haus", "<target></target>", ' mq:status="NotStarted"'), root)
    assert translated(tmp_path, before) == xliff1(
        unit1("Haus", f"<target {MT}>house</target>", ' mq:status="PreTranslated"'), root
    )


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("<![CDATA[<p class='a'>Haus &nbsp;& Hund</p>]]>", "<![CDATA[<p class='a'>house &nbsp;& dog</p>]]>"),
        ('<![CDATA[Haus & ]]><g id="1">Hund</g>', 'house &amp; <g id="1">dog</g>'),
        (
            '&lt;a title="Haus und Hund"&gt;Haus&lt;/a&gt;&amp;nbsp;Hund',
            '&lt;a title="Haus und Hund"&gt;house&lt;/a&gt;&amp;nbsp;dog',
        ),
        ("&lt;Haus&gt;", "&lt;house&gt;"),
        ("Haus\nHund&#10;Katze", "house\ndog&#10;cat"),
        ('<mrk mtype="protected">Haus</mrk> Hund', '<mrk mtype="protected">Haus</mrk> dog'),
        (
            '<ph id="1">a<sub>Haus<ph id="2">b</ph></sub></ph> Hund',
            '<ph id="1">a<sub>house<ph id="2">b</ph></sub></ph> dog',
        ),
        ('<x id="1"/>', '<x id="1"/>'),
    ],
)
def test_kinds_of_content(tmp_path, source, target):
    assert targets(translated(tmp_path, xliff1(unit1(source)))) == [target]


@pytest.mark.parametrize(
    ("declared", "bom", "codec", "euro"),
    [
        ("UTF-8", codecs.BOM_UTF8, "utf-8", "€"),
        ("UTF-16", codecs.BOM_UTF16_LE, "utf-16-le", "€"),
        ("UTF-16", codecs.BOM_UTF16_BE, "utf-16-be", "€"),
        ("UTF-16LE", b"", "utf-16-le", "€"),
        ("UTF-16", b"", "utf-8", "€"),
        ("windows-1252", b"", "cp1252", "€"),
        ("ISO-8859-1", b"", "latin-1", "&#8364;"),
        ("Shift_JIS", b"", "shift_jis", "&#8364;"),
    ],
)
def test_the_encoding_stays(tmp_path, declared, bom, codec, euro):
    def document(rest):
        return bom + f'<?xml version="1.0" encoding="{declared}"?><!--§-->{xliff1(unit1("Euro", rest))}'.encode(codec)

    assert translated(tmp_path, document("")) == document(f"<target {MT}>{euro}</target>")


def test_cdata_gives_way_where_the_encoding_needs_a_reference(tmp_path):
    document = f'<?xml version="1.0" encoding="ISO-8859-1"?>{xliff1(unit1("<![CDATA[<b>Haus</b>]]>"))}'
    result = translated(tmp_path, document.encode(), translator(Dictionary(words={"Haus": "дом"})))
    assert etree.fromstring(result).findtext(".//{*}target").lower() == "<b>дом</b>"


def test_gzipped_in_and_out_and_in_place(tmp_path):
    path = saved(tmp_path, gzip.compress(xliff1(unit1("Haus")).encode()), "job.xlf.gz")
    translate_document(translator(Dictionary()), path, path)
    assert targets(gzip.decompress(path.read_bytes()).decode()) == ["house"]


@pytest.mark.parametrize("languages", ['source-language="fr"', 'source-language="de" target-language="es"'])
def test_other_languages_are_refused(tmp_path, languages):
    document = xliff1(unit1("Haus"), languages=languages)
    with pytest.raises(mtrain_markup.InputError, match=r"in\.xlf, line 1: .* from de to en.*--ignore-languages"):
        translated(tmp_path, document)
    assert not (tmp_path / "out.xlf").exists()
    assert targets(translated(tmp_path, document, ignore_languages=True)) == ["house"]


def test_a_missing_target_language_is_filled_in(tmp_path):
    result = translated(tmp_path, xliff1(unit1("Haus"), languages='source-language="de"'))
    assert result == xliff1(unit1("Haus", f"<target {MT}>house</target>"))


def test_a_doubt_becomes_a_note_that_goes_with_its_translation(tmp_path):
    doubting = translator(Dictionary(), threshold=1)
    result = translated(tmp_path, xliff1(unit1('Haus <x id="1"/> Hund', "<my:a xmlns:my='m'/>")), doubting)
    assert (
        '</target><note from="mtrain-markup">mtrain-markup: Check the place of &lt;x id="1"/&gt;.</note><my:a' in result
    )
    assert translated(tmp_path, result, doubting, overwrite=True) == result
    assert "<note" not in translated(tmp_path, result, overwrite=True)


def test_a_failed_segment_is_left_as_it_was(tmp_path, caplog):
    document = xliff1(unit1("kaputt", "<target>old</target>").replace('"1"', '"u7"') + unit1("Haus"))
    assert targets(translated(tmp_path, document, overwrite=True)) == ["old", "house"]
    assert "in.xlf, unit u7 (line 1): no luck. It is left untranslated." in caplog.text
    with pytest.raises(mtrain_markup.InputError, match="unit u7"):
        translated(tmp_path, document, overwrite=True, strict=True)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_new_target_is_indented_like_its_source(tmp_path, line_end):
    document = xliff1(f'<trans-unit id="1">{line_end}  <source>Haus</source>{line_end}</trans-unit>')
    assert f"</source>{line_end}  <target" in translated(tmp_path, document)
