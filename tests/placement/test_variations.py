import random
from collections import Counter

from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement.training.augmentation.terms import tagged_terms
from mtrain_markup.placement.training.augmentation.word_replacement import WordReplacer


def test_a_disguise_keeps_offsets_capitals_common_words_and_copies():
    common = Counter({f"{a}{b}x": 9 for a in "abcdefghijklmno" for b in "abcdefghij"})
    replacer = WordReplacer(
        [common + Counter(["vogel", "blume", "linux"]), common + Counter(["bird", "tree", "linux"])]
    )
    pair = parse("abx <b>Vogel</b> Linux 12"), parse("<b>bird</b> abx Linux 12")
    seen = set()
    for seed in range(60):
        source, target = (side.render().split() for side in replacer.replace_words(pair, random.Random(seed)))
        assert (source[0], source[2:]) == (target[1], target[2:]) and source[::3] == ["abx", "12"]
        seen |= {source[1], target[0]}
    assert seen == {f"<b>{word}</b>" for word in ("Vogel", "Blume", "Linux", "bird", "tree")}


def test_the_longest_term_that_occurs_once_on_each_side_is_tagged():
    terms = {"Hard Drive": "Festplatte", "Drive": "Laufwerk", "Folder": "Ordner"}
    rest = " before you go on to install the whole system on it"
    pairs = [
        (f"Format the hard drive{rest}", "Formatieren Sie die Festplatte, kein Laufwerk"),
        (f"Choose a folder{rest}", "Wählen Sie einen Unterordner"),
        (f"Choose a folder in a folder{rest}", "Wählen Sie einen Ordner"),
    ]
    found = tagged_terms(enumerate(tuple(map(parse, pair)) for pair in pairs), terms, random.Random(1))
    assert [(number, source.render(), target.render()) for number, (source, target) in found] == [
        (0, f"Format the <term>hard drive</term>{rest}", "Formatieren Sie die <term>Festplatte</term>, kein Laufwerk")
    ]
