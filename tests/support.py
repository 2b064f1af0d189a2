"""Engines and checks that let the markup layer be tested without a model."""

import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from lxml import etree

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.engines.phrase_based.base import Decoder, DecoderOutput
from mtrain_markup.engines.phrase_based.engine import PhraseBasedEngine
from mtrain_markup.engines.phrase_based.preparation import Preparer
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.engines.phrase_based.target_text import TargetWriter
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.pipeline import Options, Pipeline
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.text.tokenizing import Tokenizer
from mtrain_markup.workflows.translate import Translator

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
SAMPLE = ROOT / "corpora" / "sample"
CASES = [json.loads(line) for line in (FIXTURES / "segments.jsonl").read_bytes().split(b"\n") if line]
GUARANTEEING = [name for name in STRATEGIES if name not in ("strip", "pass-through")]


class ScriptedDecoder(Decoder):
    """Answers in Moses's notation, such as `open the |0-1| file |2-2| ||| 0-0 2-2`; without a script, copies."""

    def __init__(self, script=None):
        self.script = script
        self.requests = []

    def translate(self, request):
        self.requests.append(request)
        if self.script is None:
            return word_by_word(request, lambda word: [word], lambda phrases: None)
        text, _, links = self.script.partition("|||")
        words, phrases = [], []
        for item in text.split():
            if len(item) > 2 and item[0] == item[-1] == "|":
                first, last = map(int, item[1:-1].split("-"))
                phrases.append(Phrase(first, last + 1, phrases[-1].target_end if phrases else 0, len(words)))
            else:
                words.append(item)
        alignment = tuple(tuple(map(int, link.split("-"))) for link in links.split())
        return DecoderOutput(tuple(words), alignment, tuple(phrases))

    def close(self):
        pass


class ChaoticDecoder(ScriptedDecoder):
    """Reorders, loses, repeats and invents words and masks, and links them at random."""

    def __init__(self, seed, keeps_first_word=False):
        self.random, self.keeps_first_word = random.Random(seed), keeps_first_word

    def translate(self, request):
        kept = next((word for word in request.words if word.isalnum()), None) if self.keeps_first_word else None
        junk = ["house", "the", ".", "(", ")", "&", "<", ">", '"', "]", "@-@", "__xml__", "__xml_0__", "__url__"]

        def translate_word(word):
            if word == kept:
                return [word]
            return [self.random.choice([word, word, self.random.choice(junk)]) for _ in range(self.random.randrange(3))]

        result = word_by_word(request, translate_word, self.random.shuffle)
        links = {link for link in result.alignment if self.random.random() < 0.8}
        forced = {word for start, end, _ in request.forced for word in range(start, end)}
        free = [phrase for phrase in result.phrases if phrase.source_start not in forced]
        targets = [word for phrase in free for word in range(phrase.target_start, phrase.target_end)]
        for _ in range(len(targets) // 3):
            links.add((self.random.choice(free).source_start, self.random.choice(targets)))
        return DecoderOutput(result.words, tuple(sorted(links)), result.phrases)


def word_by_word(request, translate_word, reorder):
    forced = {start: (end, words) for start, end, words in request.forced}
    pieces, position = [], 0
    while position < len(request.words):
        end, output = forced.get(position) or (position + 1, translate_word(request.words[position]))
        pieces.append((position, end, output))
        position = end
    pieces = _reordered(pieces, request, reorder)
    words, links, phrases = [], [], []
    for start, end, output in pieces:
        if start not in forced:
            links += [(start, len(words) + index) for index in range(len(output))]
        phrases.append(Phrase(start, end, len(words), len(words) + len(output)))
        words += output
    return DecoderOutput(tuple(words), tuple(links), tuple(phrases))


def _reordered(pieces, request, reorder):
    """As a decoder would: nothing passes a wall, and a zone with a wall in it moves as one."""
    if not request.walls:
        reorder(pieces)
        return pieces
    zones = [zone for zone in request.zones if any(zone[0] < wall < zone[1] for wall in request.walls)]
    bound = {gap for start, end in zones for gap in range(start + 1, end)}
    stretches = [[]]
    for piece in pieces:
        if piece[0] in bound:
            stretches[-1][-1].append(piece)
        else:
            stretches += [[]] * (piece[0] in request.walls)
            stretches[-1].append([piece])
    for stretch in stretches:
        reorder(stretch)
    return [piece for stretch in stretches for group in stretch for piece in group]


def translator(
    engine, strategy="hybrid-reinsertion", protection=None, force_masks=False, target="en", source="de", **handling
):
    chosen = STRATEGIES[strategy](Handling(**handling), force_masks)
    preparer = Preparer(Tokenizer(source, protection or Protection()), chosen)
    phrase_based = PhraseBasedEngine(engine, preparer, TargetWriter(target), (source, target))
    return Translator(Pipeline(phrase_based, Options(chosen.handling)))


def with_options(made, **changes):
    return Translator(Pipeline(made.pipeline.engine, replace(made.pipeline.options, **changes)))


def tag_bag(text):
    return Counter(tag.markup for tag in parse(text).tags)


def is_well_formed(text):
    try:
        etree.fromstring(f"<r>{text}</r>")
    except etree.XMLSyntaxError:
        return False
    return True
