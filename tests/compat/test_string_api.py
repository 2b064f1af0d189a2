import pytest

from mtrain_markup import InputError, Masker, Reinserter

SOURCE = "Leider <i/> war <g/> dies von kurzer Dauer ."
TRANSLATION = "unfortunately , this was a short time ."
SEGMENTATION = {(0, 2): (0, 3), (3, 6): (4, 7)}
ALIGNMENT = {0: [0], 1: [3], 2: [2], 3: [4], 4: [5], 5: [6], 6: [7]}


def test_identity_masks_are_numbered_by_name():
    masked, mapping = Masker("identity").mask_segment('An <a href="x y"> a@example.org </a> senden')
    assert masked == "An __xml_0__ __email_0__ __xml_1__ senden"
    assert mapping == [("__xml_0__", '<a href="x y">'), ("__email_0__", "a@example.org"), ("__xml_1__", "</a>")]


def test_alignment_unmasking_follows_the_links_and_leaves_the_mapping_alone():
    masker = Masker("alignment")
    masked, mapping = masker.mask_segment("<i/> vor <g/>")
    for _ in range(2):
        assert masker.unmask_segment(masked, "__xml__ after __xml__", mapping, {0: [2], 2: [0]}) == "<g/> after <i/>"


@pytest.mark.parametrize(("uncertain", "expected"), [("aggressive", "a house <i/>"), ("conservative", "a house")])
def test_a_lost_mask(uncertain, expected):
    masker = Masker("identity", uncertain=uncertain)
    masked, mapping = masker.mask_segment("ein <i/> Haus")
    assert masker.unmask_segment(masked, "a house __xml_7__", mapping) == expected


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("segmentation", "<i/> <g/> unfortunately , this was a short time ."),
        ("alignment", "unfortunately , <g/> this <i/> was a short time ."),
        ("hybrid", "unfortunately , <i/> <g/> this was a short time ."),
        ("full", "unfortunately , <i/> <g/> this was a short time ."),
    ],
)
def test_reinsertion(strategy, expected):
    assert Reinserter(strategy).reinsert_markup(SOURCE, TRANSLATION, SEGMENTATION, ALIGNMENT) == expected


def test_a_link_outside_the_sentence_is_refused():
    with pytest.raises(InputError, match="0-9"):
        Reinserter("alignment").reinsert_markup("a <x/> b", "c d", None, {0: [9]})
