"""What holds for every aligner."""

import pytest

from mtrain_markup.alignment.pharaoh import parse_links


def test_agrees_with_recorded_fast_align(align, corpus, recorded):
    def numbered(alignments):
        return {(line, link) for line, links in enumerate(alignments) for link in links}

    found = numbered(align(*corpus))
    expected = numbered(map(parse_links, recorded("aligned.grow-diag-final-and")))
    assert 2 * len(found & expected) / (len(found) + len(expected)) > 0.93


def test_links_are_source_first_sorted_and_in_range(align, corpus):
    for source, target, links in zip(*corpus, align(*corpus), strict=True):
        assert list(links) == sorted(set(links))
        assert all(0 <= i < len(source) and 0 <= j < len(target) for i, j in links)


def test_learns_crossing_links(align, corpus):
    sources, targets = corpus
    links = align([*sources, ["haus", "buch", "ist"]], [*targets, ["book", "house", "is"]])[-1]
    assert links == ((0, 1), (1, 0), (2, 2))


def test_is_repeatable_and_silent(align, corpus, capfd):
    assert align(*corpus) == align(*corpus)
    assert capfd.readouterr() == ("", "")


def test_empty_sides_have_no_links_and_spoil_nothing(align, corpus):
    sources, targets = corpus
    alignments = align([[], ["haus"], *sources], [["house"], [], *targets])
    assert alignments == [(), (), *align(*corpus)]


def test_smallest_corpora(align):
    assert align([], []) == []
    assert align([["haus"]], [["house"]]) == [((0, 0),)]


@pytest.mark.parametrize("word", ["|||", "NULL", "<eps>", "UNKNOWN_WORD", "家"])
def test_no_word_is_reserved(align, corpus, word):
    sources = [[word if old == "haus" else old for old in words] for words in corpus[0]]
    assert align(sources, corpus[1]) == align(*corpus)
