"""What holds for every aligner."""

import pytest

from mtrain_markup.alignment.pharaoh import parse_links
from mtrain_markup.errors import InputError


def test_agrees_with_recorded_fast_align(aligner, corpus, recorded):
    def numbered(alignments):
        return {(line, link) for line, links in enumerate(alignments) for link in links}

    found = numbered(aligner.align(*corpus))
    expected = numbered(map(parse_links, recorded("aligned.grow-diag-final-and")))
    assert 2 * len(found & expected) / (len(found) + len(expected)) > 0.93


def test_links_are_source_first_sorted_and_in_range(aligner, corpus):
    for source, target, links in zip(*corpus, aligner.align(*corpus), strict=True):
        assert list(links) == sorted(set(links))
        assert all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links)


def test_learns_crossing_links(aligner, corpus):
    sources, targets = corpus
    links = aligner.align([*sources, ["haus", "buch", "ist"]], [*targets, ["book", "house", "is"]])[-1]
    assert links == ((0, 1), (1, 0), (2, 2))


def test_is_repeatable_and_silent(aligner, corpus, capfd):
    assert aligner.align(*corpus) == aligner.align(*corpus)
    assert capfd.readouterr() == ("", "")


def test_empty_sides_have_no_links_and_spoil_nothing(aligner, corpus):
    sources, targets = corpus
    alignments = aligner.align([[], ["haus"], *sources], [["house"], [], *targets])
    assert alignments == [(), (), *aligner.align(*corpus)]


def test_smallest_corpora(aligner):
    assert aligner.align([], []) == []
    assert aligner.align([["haus"]], [["house"]]) == [((0, 0),)]


@pytest.mark.parametrize("word", ["|||", "NULL", "<eps>", "UNKNOWN_WORD", "家"])
def test_no_word_is_reserved(aligner, corpus, word):
    sources = [[word if old == "haus" else old for old in words] for words in corpus[0]]
    assert aligner.align(sources, corpus[1]) == aligner.align(*corpus)


def test_unequal_sides_are_refused(aligner):
    with pytest.raises(InputError, match="2 source with 1 target"):
        aligner.align([["a"], ["b"]], [["a"]])
