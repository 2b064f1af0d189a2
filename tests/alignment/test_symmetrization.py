import pytest

from mtrain_markup.alignment.pharaoh import format_links, parse_links
from mtrain_markup.alignment.symmetrization import grow_diag_final_and
from mtrain_markup.errors import InputError


def merged(forward, reverse):
    return format_links(grow_diag_final_and(parse_links(forward), parse_links(reverse)))


def test_equals_atools(recorded):
    found = list(map(merged, recorded("forward.align"), recorded("reverse.align")))
    assert found == recorded("aligned.grow-diag-final-and")


@pytest.mark.parametrize(
    ("forward", "reverse", "expected"),
    [
        ("", "", ""),
        ("0-0 0-1 0-2", "0-2", "0-0 0-1 0-2"),  # grows until nothing changes
        ("0-0 0-3", "0-0", "0-0"),  # far away, and one of its words is taken
        ("0-0 3-3", "0-0 5-3", "0-0 3-3"),  # the forward link comes first
    ],
)
def test_rules(forward, reverse, expected):
    assert merged(forward, reverse) == expected


@pytest.mark.parametrize("line", ["3", "1-", "a-1", "1--2"])
def test_malformed_links_are_refused(line):
    with pytest.raises(InputError, match="expected a link"):
        parse_links(line)
