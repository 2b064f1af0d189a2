from mtrain_markup.alignment.in_process import InProcessAligner


def test_threads_do_not_change_links(corpus):
    sources, targets = (side * 40 for side in corpus)
    assert InProcessAligner(threads=2).align(sources, targets) == InProcessAligner().align(sources, targets)


def test_a_very_long_pair_leaves_its_neighbours_in_place(corpus):
    sources, targets = corpus
    alignments = InProcessAligner().align([["haus"], *sources], [["house"] * 1100, *targets])
    assert alignments[0][0] == (0, 0)
    assert alignments[1] == ((0, 0), (1, 1), (2, 2), (3, 3), (4, 4))
