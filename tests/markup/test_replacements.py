"""A segment with replacements is the one that parsing its text would give."""

import pytest

from mtrain_markup.markup.editing import of_tag, of_text
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.replacements import Replacement, replaced

OTHER = parse("<i>{name}</i> <img/>")


def text(segment, old, *new, **more):
    start = segment.text.index(old)
    return Replacement(of_text(segment, start, start + len(old)), *new, **more)


def tag(segment, index, origin):
    return Replacement(of_tag(segment, index), tag=OTHER.tags[origin], origin=origin)


@pytest.mark.parametrize(
    ("before", "replacements", "after"),
    [
        ("Pay <b>$5</b> to %s", lambda s: [text(s, "5", "1200")], "Pay <b>$1200</b> to %s"),
        ("<b>%s</b> or %d", lambda s: [text(s, "%s", "{name}", OTHER.spans[0])], "<b>{name}</b> or %d"),
        ("See %s <b>now</b>", lambda s: [text(s, "%s", tag=OTHER.tags[2], origin=2)], "See <img/> <b>now</b>"),
        ("<u>a</u> <b>b</b>", lambda s: [tag(s, 3, 1), tag(s, 2, 0)], "<u>a</u> <i>b</i>"),
        ("<u>a</u> <b>b</b>", lambda s: [Replacement(of_tag(s, at)) for at in (0, 1)], "a <b>b</b>"),
        (
            "{n, plural, one {7 cats} other {# cats 9}}",
            lambda s: [text(s, "7", "77"), text(s, "9", "999")],
            "{n, plural, one {77 cats} other {# cats 999}}",
        ),
    ],
)
def test_tags_spans_and_choices_follow(before, replacements, after):
    segment = parse(before)
    assert replaced(segment, replacements(segment)) == parse(after)
