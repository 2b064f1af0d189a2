"""From an encoder's cosines to tags, with a dictionary in the encoder's place."""

import random
import re
import string

import numpy as np
import pytest

from mtrain_markup.alignment.similarity import Similarity
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.evidence import Lexicon, split_pair
from mtrain_markup.placement.finishing.finish import Handling, finish
from mtrain_markup.placement.methods import UNSUPERVISED
from mtrain_markup.placement.model import PlacementModel, method_named
from mtrain_markup.placement.placer import Placer
from mtrain_markup.placement.proposer import Proposer
from mtrain_markup.text.subwords import Subwords

PIECE = re.compile(r"[A-Za-zäöü]+|\S")
DICTIONARY = {"open": "öffnen 開", "file": "Datei 文 件", "red": "rote", "the": "die", "now": "jetzt", "tab": "Reiter"}


def compare(pairs):
    """Any other word is translated by reading it backwards."""
    found = []
    for pair in pairs:
        ours, theirs = (list(PIECE.finditer(text)) for text in pair)
        cosines = [[0.9 if b[0] in DICTIONARY.get(a[0], a[0][::-1]).split() else 0.3 for b in theirs] for a in ours]
        ranges = (np.array([match.span() for match in side]) for side in (ours, theirs))
        found.append(Similarity(*ranges, np.array(cosines, np.float16)))
    return found


def tagged(source, translation, method="inside-outside", encoder=compare):
    model = PlacementModel(("en", "de"), method, Lexicon(Subwords(b"")))
    placed = Proposer(model, method_named(method, model), encoder).propose(
        *split_pair(parse(source), parse(translation), model.lexicon.subwords), None
    )
    return finish(placed.bitext, placed.proposals, Handling(), fixed_text=True).render()


@pytest.mark.parametrize("method", UNSUPERVISED)
def test_the_encoder_alone_finds_words_that_moved(method):
    pair = "<a>open</a> the red <b>file</b> now", "jetzt die rote Datei öffnen"
    expected = "jetzt die rote <b>Datei</b> <a>öffnen</a>"
    assert tagged(*pair, method) == expected != tagged(*pair, method, encoder=None)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("open the <b>file</b> now", "jetzt die „<b>Datei</b>“ öffnen"),
        ("open the <b>file</b> tab", "die <b>Datei</b>-Reiter öffnen"),
        ("open <b>file (red)</b> now", "jetzt <b>Datei (rote)</b> öffnen"),
        ("open the <b>file</b> tab", "die <b>Datei</b> (Reiter) öffnen"),
        ("now <b>open</b> file", "jetzt 文件を<b>開く</b>"),
        ("now open <b>file</b>", "jetzt<b>[文件]</b>を開く"),
        ('now open "<b>file</b>"', "jetzt「<b>文件</b>」を開く"),
        ("now open <b>file</b>", "jetzt 開「<b>文件</b>」"),
        ("open <b>file</b>", "開<b>文件</b>"),
        ("open the <b>file</b> file now", "jetzt die <b>Datei</b> Datei öffnen"),
    ],
)
def test_spans_end_at_natural_places(source, expected):
    assert tagged(source, parse(expected).text) == expected


def test_a_long_pair_is_cut_where_the_encoder_sees_a_seam():
    chance, source, expected = random.Random(1), "", ""
    for _ in range(150):
        words = ["".join(chance.sample(string.ascii_lowercase, 5)) for _ in range(5)]
        source += "<a>{}</a> {} {} <b>{}</b> {}. ".format(*words)
        expected += "{4} {1} {2} <b>{3}</b> <a>{0}</a>. ".format(*(word[::-1] for word in words))
    assert tagged(source, parse(expected).text) == expected


def test_without_a_model_the_encoder_reads_only_the_pairs_that_are_in_doubt():
    read = []

    def recording(pairs):
        read.extend(source for source, _ in pairs)
        return compare(pairs)

    sources = ["Run <b>tool7</b> first.", "quenz <i>wumf</i> zirk blorp", "No tags."]
    targets = ["Starte tool7 zuerst.", "prolb kriz zneuq fmuw", "Keine Tags."]
    pairs = [(parse(source), parse(target)) for source, target in zip(sources, targets, strict=True)]
    placed = [each.render() for each in Placer(compare=recording).place_all(pairs, Handling())]
    assert placed == ["Starte <b>tool7</b> zuerst.", "prolb kriz zneuq <i>fmuw</i>", "Keine Tags."]
    assert read == ["quenz wumf zirk blorp"]
