"""Matches in each format: how they are written and marked, and what is taken from a reviewed file."""

import json
import re

import pytest
from lxml import etree

import mtrain_markup
from tests.formats.documents import SDL, saved, targets, tmx, unit1, unit2, xliff1, xliff2
from tests.memory.support import corpus, kinds, with_memory

LANGUAGES = "de", "en"
PAIR = "Kopieren Sie <b>3</b> neue Dateien.", "Copy <b>3</b> new files &amp; stop."
EXACT, ADAPTED, NEAR = (
    f'Kopieren Sie <g id="1">{n}</g> {w} Dateien.' for n, w in ((3, "neue"), (4, "neue"), (3, "alte"))
)
MEMOQ = 'xmlns:mq="MQXliff"'
PHRASE = 'xmlns:m="http://www.memsource.com/mxlf/2.0"'
PO_HEADER = (
    'msgid ""\nmsgstr "Language: ru\\nContent-Type: text/plain; charset=UTF-8\\nPlural-Forms: nplurals=3; '
    'plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;\\n"\n\n'
)


def translated(folder, text, name="in.xlf", memories=None, languages=LANGUAGES, **options):
    output = folder / f"out-{name}"
    with with_memory(*memories or [corpus(folder, PAIR, languages=languages)], languages=languages) as translator:
        summary = mtrain_markup.translate_document(translator, saved(folder, text, name), output, **options)
    return output.read_text("utf-8"), [each.result for each in summary.results]


def trados(source):
    segments = (
        f'<seg-source><mrk mtype="seg" mid="1">{source}</mrk></seg-source><target><mrk mtype="seg" mid="1"/></target>'
    )
    return xliff1(unit1(source, segments + '<sdl:seg-defs><sdl:seg id="1"/></sdl:seg-defs>'), SDL)


def plain(source):
    return xliff1(unit1(source))


def version2(source):
    return xliff2(unit2(source.replace("<g", "<pc").replace("</g", "</pc")))


def memoq(source):
    return xliff1(unit1(source, details=' mq:status="NotStarted"'), MEMOQ)


def phrase(source):
    return xliff1(unit1(source, details=' m:confirmed="0" m:score="0.0"'), PHRASE)


@pytest.mark.parametrize(
    ("document", "exact", "adapted"),
    [
        (plain, ['state-qualifier="exact-match"'], ['state-qualifier="fuzzy-match"']),
        (version2, ['subState="mtrain-markup:match"'], ['subState="mtrain-markup:adapted-match"']),
        (trados, ['origin="tm"', 'percent="100"'], ['origin="tm"', 'percent="99"']),
        (memoq, ['mq:percent="100"'], ['mq:percent="99"']),
        (phrase, ['m:trans-origin="tm"', 'm:score="1.0"'], ['m:trans-origin="tm"', 'm:score="0.99"']),
    ],
)
def test_a_match_is_marked_in_the_files_own_way_and_is_no_reviewed_work(tmp_path, document, exact, adapted):
    for source, marks, number in ((EXACT, exact, 3), (ADAPTED, adapted, 4)):
        text, _ = translated(tmp_path, document(source))
        assert [mark for mark in marks if mark not in text] == []
        assert re.search(rf'Copy <(g|pc) id="1">{number}</\1> new files &amp; stop\.', text)
    output, memory = tmp_path / "out-in.xlf", tmp_path / "memory.sqlite"
    with pytest.raises(mtrain_markup.InputError, match="awaiting review"):
        mtrain_markup.remember(memory, output, languages=LANGUAGES)
    assert mtrain_markup.remember(memory, output, languages=LANGUAGES, unreviewed=True).new == 1


@pytest.mark.parametrize(
    ("document", "name", "score"), [(plain, "alt-trans", "match-quality"), (version2, "match", "similarity")]
)
def test_a_near_match_is_offered_once_with_the_units_own_codes(tmp_path, document, name, score):
    first, _ = translated(tmp_path, document(NEAR), near_matches=True)
    again, (result,) = translated(tmp_path, first, overwrite=True, near_matches=True)
    (offer,) = etree.fromstring(again).iter(f"{{*}}{name}")
    assert (offer.get(score), result.origin) == ("80", "engine")
    assert "".join(offer.find("{*}target").itertext()) == "Copy 3 new files & stop."
    assert [code.get("id") for code in offer.find("{*}target")] == ["1"]


def test_a_reviewed_file_is_remembered_and_its_drafts_are_not(tmp_path):
    states = {"Haus": "final", "Hund": "needs-review-translation", "Katze": "translated"}
    units = "".join(unit1(word, f'<target state="{state}">{word.upper()}!</target>') for word, state in states.items())
    summary = mtrain_markup.remember(tmp_path / "m.sqlite", saved(tmp_path, xliff1(units)), languages=LANGUAGES)
    assert (summary.new, summary.unreviewed) == (2, 1)
    text, _ = translated(tmp_path, xliff1("".join(map(unit1, states))), memories=[tmp_path / "m.sqlite"])
    assert targets(text) == ["HAUS!", "MT Hund", "KATZE!"]


def test_a_tmx_with_native_code_serves_other_formats(tmp_path):
    bold = '<bpt i="1">&lt;b&gt;</bpt>{}<ept i="1">&lt;/b&gt;</ept>'.format
    units = {"de": f"Jetzt {bold('speichern')}", "en": f"{bold('Save')} now"}, {"de": "Mein Shop", "en": "Mein Shop"}
    memory = saved(tmp_path, tmx(*units), "memory.tmx")
    text, _ = translated(tmp_path, "Jetzt **speichern**\n\nMein Shop\n", "in.md", [memory])
    assert text == "**Save** now\n\nMein Shop\n"


@pytest.mark.parametrize(
    ("name", "frame", "source", "target"),
    [
        ("in.html", "<p>{}</p>", "Nimm <em>3</em> Dateien.", 'Don\'t take <em>3</em> files &amp; "go".'),
        ("in.md", "# {}\n", "Nimm *3* Dateien.", 'Don\'t take *3* files & "go".'),
        ("in.json", '{{"a": "{}"}}', "Nimm 3 Dateien.", 'Don\'t take 3 files & \\"go\\".'),
        (
            "strings.xml",
            '<resources><string name="a">{}</string></resources>',
            "Nimm <i>3</i> Dateien.",
            'Don\\\'t take <i>3</i> files &amp; \\"go\\".',
        ),
    ],
)
def test_a_match_is_escaped_as_its_new_format_wants(tmp_path, name, frame, source, target):
    memory = corpus(tmp_path, ("Nimm <b>3</b> Dateien.", 'Don\'t take <b>3</b> files &amp; "go".'), languages=LANGUAGES)
    text, (result,) = translated(tmp_path, frame.format(source), name, [memory])
    assert (text, result.origin, result.problems) == (frame.format(target), "memory", ())


def test_each_context_and_plural_form_of_a_po_file_gets_its_own_translation(tmp_path):
    messages = (
        'msgid "Home"\nmsgstr "Домой"\n\nmsgctxt "key"\nmsgid "Home"\nmsgstr "Начало"\n\n'
        'msgid "File Transfer Protocol"\nmsgstr "File Transfer Protocol"\n\n'
        'msgid "%d file"\nmsgid_plural "%d files"\nmsgstr[0] "%d файл"\nmsgstr[1] "%d файла"\nmsgstr[2] "файлы"\n'
    )
    memory = saved(tmp_path, PO_HEADER + messages, "memory.po")
    template = PO_HEADER + re.sub(r'(msgstr\S*) ".*"', r'\1 ""', messages)
    text, results = translated(tmp_path, template, "in.po", [memory], ("en", "ru"))
    assert text.replace("# mtrain-markup: From the translation memory.\n#, fuzzy\n", "") == PO_HEADER + messages
    assert {(result.score, result.problems) for result in results} == {(100, ())}


def test_a_key_keeps_its_translation_until_it_or_the_bare_source_is_corrected(tmp_path):
    def remember(**translations):
        saved(tmp_path, json.dumps(dict.fromkeys(translations, "Offen")), "de.json")
        mtrain_markup.remember(memory, saved(tmp_path, json.dumps(translations), "en.json"), languages=LANGUAGES)

    def outcome():
        source = json.dumps(dict.fromkeys(("door", "bill", "new"), "Offen"))
        _, results = translated(tmp_path, source, "in.json", [memory], overwrite=True)
        return [(result.text, *kinds(result)) for result in results]

    memory = tmp_path / "memory.sqlite"
    remember(door="Open", bill="Due")
    remember(bill="Unpaid")
    assert outcome() == [("Open",), ("Unpaid",), ("Unpaid", "ambiguous")]
    mtrain_markup.remember(memory, corpus(tmp_path, ("Offen", "Ajar"), languages=LANGUAGES))
    assert outcome() == [("Ajar",)] * 3


def test_a_context_with_decomposed_accents_is_the_same_context(tmp_path):
    messages = 'msgctxt "Tür"\nmsgid "Open"\nmsgstr "{}"\n\nmsgctxt "Menü"\nmsgid "Open"\nmsgstr "{}"\n'
    memory = saved(tmp_path, PO_HEADER + messages.format("Открыто", "Открыть"), "memory.po")
    template = PO_HEADER + messages.format("", "").replace("ü", "u\u0308")
    _, results = translated(tmp_path, template, "in.po", [memory], ("en", "ru"))
    assert [(result.text, result.problems) for result in results] == [("Открыто", ()), ("Открыть", ())]
