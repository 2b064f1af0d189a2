"""The white space that comes or goes when markup is mended."""

import pytest

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.spacing.changes import after_removal, out_of_pairs, respaced
from mtrain_markup.markup.spacing.edges import at_edges


@pytest.mark.parametrize(
    ("tagged", "plain"),
    [
        ("a <x/> b", "a b"),
        ("<x/> a", "a"),
        ("a <x/>.", "a."),
        ("a <x/>", "a"),
        ("a<x/>b", "ab"),
        ("Menü<br/>öffnen", "Menü öffnen"),
        ("ფაილი<br/>გახსნა", "ფაილი გახსნა"),
        ("打开<br/>文件", "打开文件"),
        ("a<br/>, b", "a, b"),
        ("¿<br/>Qué", "¿Qué"),
    ],
)
def test_removed_tags_join_no_words_and_leave_no_second_space(tagged, plain):
    segment = parse(tagged)
    assert respaced(segment, after_removal(segment, segment.tags)).text == plain


@pytest.mark.parametrize(
    ("padded", "tight"),
    [
        ("a <b> b </b> c", "a <b>b</b> c"),
        ("a<b> b </b>c", "a <b>b</b> c"),
        ("(<b> <i> b </i> </b>)", "(<b><i>b</i></b>)"),
    ],
)
def test_padding_leaves_a_pair(padded, tight):
    segment = parse(padded)
    assert respaced(segment, out_of_pairs(segment, range(len(segment.tags)))).render() == tight


def test_a_match_follows_the_ends_of_its_new_source():
    match = parse(" <b> Datei</b>")
    assert respaced(match, at_edges(match, parse(" File"), parse("File&nbsp;"))).render() == "<b> Datei</b>&nbsp;"
