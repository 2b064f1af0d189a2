"""Seeded mutations of valid input. FUZZ_SCALE=50 runs fifty times as many."""

import os
import random
import re
import shutil

import pytest
from lxml import etree

from mtrain_markup import EngineError, InputError
from mtrain_markup.engines.phrase_based.base import Request
from mtrain_markup.engines.phrase_based.embedded.decoder import EmbeddedDecoder
from mtrain_markup.formats.documents import read_document
from mtrain_markup.formats.input import Input
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Placement
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.tree import build_tree
from mtrain_markup.workflows.documents import tag_document, translate_document
from tests.formats.documents import SDL, saved, seg, tmx, unit1, unit2, xliff1, xliff2
from tests.support import CASES, FIXTURES, GUARANTEEING, ChaoticDecoder, is_well_formed, tag_bag, translator

SCALE = int(os.environ.get("FUZZ_SCALE", "1"))

MARKUP = [
    "<",
    ">",
    "</",
    "/>",
    '"',
    "'",
    "=",
    "&",
    ";",
    "&#",
    "&amp;",
    "&#x0;",
    "&lt;",
    "]]>",
    "<![CDATA[",
    "<!--",
    "-->",
]
MARKUP += [
    "<?",
    "?>",
    "<b>",
    "</b>",
    "<br>",
    '<ph id="1">',
    "</ph>",
    '<bx id="1"/>',
    '<ex id="1"/>',
    '<a translate="no">',
]
MARKUP += [
    "</a>",
    " ",
    "\t",
    "\r",
    "\0",
    "\u0301",
    "\u00ad",
    "\u200d",
    "\u2028",
    "ß",
    "İ",
    "語",
    "😀",
    "%s",
    "{0}",
    "|||",
]
MARKUP += ["__xml__", "@-@", "-", ".", "http://a.b/", "&lt;i&gt;", "&lt;/i&gt;", "&amp;nbsp;", "&#10;", "\n"]
MODEL = [
    " ||| ",
    "|||",
    "\n",
    "\t",
    " ",
    "\0",
    "nan",
    "inf",
    "-inf",
    "1e999",
    "1e38",
    "-1e38",
    "-1",
    "0",
    "9" * 20,
    "0-0",
]
MODEL += ["99-99", "=", "[", "]", "#", "<s>", "</s>", "<unk>", "\\data\\", "\\end\\", "\\2-grams:", "ngram 7=1", "\xff"]
MODEL += [
    "path=",
    "path=.",
    "[feature]",
    "[weight]",
    "[stack]\n1\n",
    "name=LM0",
    "Distortion\n",
    "x" * 300,
    "das " * 300,
]


def mutated(text, pieces, dice):
    for _ in range(dice.choice([1, 1, 2, 5])):
        edges = [match.start() for match in re.finditer(r"\b|\W|$", text)]
        first = dice.randrange(len(edges))
        start, end = edges[first], edges[min(len(edges) - 1, first + dice.choice([0, 0, 1, 2, 9]))]
        other = dice.choice(edges)
        new = dice.choice(["", text[start:end] * 2, text[other : other + 20], *dice.choices(pieces, k=4)])
        text = text[:start] + new + text[end:]
    return text


def segments(count, seed):
    dice = random.Random(seed)
    return (mutated(dice.choice(CASES)["source"], MARKUP, dice) for _ in range(count * SCALE))


def test_any_segment_parses_and_comes_back():
    for line in segments(2000, 1):
        for bare in (False, True):
            segment = parse(line, bare_native_code=bare)
            assert segment.render() == line
            for index, tag in enumerate(segment.tags):
                assert tag.partner is None or segment.tags[tag.partner].partner == index, line
            in_tree = sorted(index for element in build_tree(segment).descendants() for index in element.tags)
            assert in_tree == list(range(len(segment.tags))), line


@pytest.mark.parametrize("strategy", GUARANTEEING)
def test_any_segment_is_translated_with_all_its_tags(strategy):
    for number, line in enumerate(segments(200, strategy)):
        (result,) = translator(ChaoticDecoder(number), strategy).translate_all([line])
        if result.error and "would damage" in result.error:  # Stray brackets can pair up anew when words move.
            assert not is_well_formed(line) and result.text == line, (number, line)
            continue
        assert not result.error or result.text == line == translator(ChaoticDecoder(0), strategy).translate(line).text
        assert sorted(placed.tag for placed in result.tags) == sorted(tag_bag(line).elements()), line
        if is_well_formed(line):
            assert is_well_formed(result.text), (number, line)
            # A lone &lt;i&gt; reads as a tag or as a placeholder, by its neighbours. Either way it must arrive.
            assert not tag_bag(result.text) - tag_bag(line), (number, line)
            for markup in tag_bag(line) - tag_bag(result.text):
                assert markup.startswith("&lt;") and result.text.count(markup) == line.count(markup), (number, line)


@pytest.mark.parametrize("name", ["moses.ini", "phrase-table", "reordering-table", "lm.arpa"])
def test_a_damaged_model_is_refused_or_works(tmp_path, name):
    model = shutil.copytree(FIXTURES / "moses-tiny", tmp_path / "model")
    lines, dice = (model / name).read_text(encoding="latin-1").splitlines(keepends=True), random.Random(name)
    relevant = [index for index, line in enumerate(lines) if "haus" in line or "house" in line or index < 40]
    refusals = 0
    for _ in range(60 * SCALE):
        index = dice.choice(relevant)
        text = "".join([*lines[:index], mutated(lines[index], MODEL, dice), *lines[index + 1 :]])
        (model / name).write_text(text, encoding="latin-1")
        try:
            result = EmbeddedDecoder(model / "moses.ini").translate(Request(("das", "haus", "ist", "klein", ".")))
        except EngineError:
            refusals += 1
            continue
        assert sum(phrase.source_end - phrase.source_start for phrase in result.phrases) == 5
        assert all(source < 5 and target < len(result.words) for source, target in result.alignment)
    assert 0 < refusals < 60 * SCALE


CONTENT = (
    'Haus <g id="1">und\n<x id="2"/> Hund</g> '
    '<bpt id="3">b</bpt>&lt;b&gt;rot&lt;/b&gt;<ept id="3">e</ept> <![CDATA[&]]>'
)
PARTLY = '<target state="final">a <g id="1">b c</g> d</target>'
SEGMENTED = f"<seg-source>{seg(1, CONTENT)} {seg(2, 'Katze')}</seg-source><target>{seg(1, 'a b')}{seg(2, '')}</target>"
ANNOTATED = (
    '<sm id="m" translate="no"/>a<em startRef="m"/> <pc id="1" canReorder="firstNo">b <ph id="2" canReorder="no"/></pc>'
)
DOCUMENTS = [
    xliff1(
        unit1(CONTENT) + unit1(CONTENT, PARTLY + "<note>n</note>") + unit1("<![CDATA[<b>Haus</b>\nrot]]>", "<target/>")
    ),
    xliff1(unit1("a", SEGMENTED + '<sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2"/></sdl:seg-defs>'), SDL),
    xliff2(unit2(ANNOTATED) + unit2(ANNOTATED, '<target order="1">c <ph id="2"/> d</target>')),
    tmx(
        {"de": '<bpt i="1" x="1"/>a<ept i="1"/> <ut>u</ut><hi>b</hi><ph/>', "en": 'c <bpt i="1" x="2"/>d<ept i="1"/> e'}
    ),
]


def restructured(document, dice):
    """Still XML, but with elements and attributes lost, repeated or in odd places."""
    root = etree.fromstring(document, etree.XMLParser(strip_cdata=False))
    for _ in range(dice.randrange(4)):
        nodes = list(root.iter())[1:] or [etree.SubElement(root, "a")]
        node, other = dice.choice(nodes), dice.choice(nodes)
        action = dice.randrange(4)
        if action == 0:
            node.getparent().remove(node)
        elif action == 1:
            node.attrib.clear()
        else:
            dice.choice([other.append, other.addnext, node.addnext])(
                etree.fromstring(etree.tostring(node, with_tail=False))
            )
    return etree.tostring(root, encoding="unicode")


def units_of(path):
    return {entry.unit for entry in read_document(Input(path)).entries()}


def test_any_document_is_refused_or_stays_well_formed(tmp_path):
    def place(job):
        for source, target in job.pairs:
            offsets = sorted(dice.choice([0, len(target.text), target.text.rfind(" ") + 1]) for _ in source.tags)
            tags = enumerate(zip(source.tags, offsets, strict=True))
            yield Target.placed(target, [Placement(tag.markup, at, 0.1, "placed", index) for index, (tag, at) in tags])

    dice, output = random.Random(1), tmp_path / "out"
    for number in range(300 * SCALE):
        document = restructured(dice.choice(DOCUMENTS), dice)
        path = saved(tmp_path, mutated(document, MARKUP, dice) if number % 3 == 0 else document)
        engine = translator(ChaoticDecoder(number), uncertain=dice.choice(["aggressive", "conservative"]))
        try:
            if number % 2:
                tag_document(path, output, place)
            else:
                translate_document(engine, path, output, overwrite=number % 4 == 0)
        except InputError:
            continue
        assert units_of(output) == units_of(path)
