from tests.alignment.conftest import for_training


def test_threads_do_not_change_links(corpus):
    sources, targets = (side * 40 for side in corpus)
    assert for_training(sources, targets, threads=2) == for_training(sources, targets)


def test_a_very_long_pair_leaves_its_neighbours_in_place(corpus):
    sources, targets = corpus
    alignments = for_training([["haus"], *sources], [["house"] * 1100, *targets])
    assert alignments[0][0] == (0, 0)
    assert alignments[1] == ((0, 0), (1, 1), (2, 2), (3, 3), (4, 4))
