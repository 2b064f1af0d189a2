"""The unsupervised methods, on links that the test supplies."""

import pytest

from mtrain_markup import InputError, Tagger
from mtrain_markup.alignment.pharaoh import parse_links
from mtrain_markup.alignment.token_offsets import locate


def tagged(method, source, translation, links):
    (result,) = Tagger(method=method).transfer_all([source], [translation], [parse_links(links)])
    return result.text


@pytest.mark.parametrize(
    ("method", "expected"),
    [("min-max", "<b>one two three four</b> five"), ("inside-outside", "<b>one</b> two three four five")],
)
def test_a_stray_link_stretches_only_min_max(method, expected):
    assert tagged(method, "<b>eins</b> zwei drei fünf", "one two three four five", "0-0 0-3 1-1 2-2 3-4") == expected


@pytest.mark.parametrize(
    ("translation", "expected"),
    [
        ("run grep now", "run <b>grep</b> now"),
        ("run grep grep", "<b>run</b> grep grep"),
        ("run egrep now", "<b>run</b> egrep now"),
    ],
    ids=["once", "twice", "inside a word"],
)
def test_perfect_match_overrules_links_only_for_a_single_whole_copy(translation, expected):
    assert tagged("perfect-match", "<b>grep</b> jetzt starten", translation, "0-0 1-2") == expected


@pytest.mark.parametrize("method", ["min-max", "inside-outside", "perfect-match"])
@pytest.mark.parametrize(
    ("source", "translation", "links", "expected"),
    [
        ("die <b>Datei</b>.", "the file.", "0-0 1-1", "the <b>file</b>."),
        ("<a>Datei</a> <b>öffnen</b>", "open file", "0-1 1-0", "<b>open</b> <a>file</a>"),
        ("<a>rote <b>Datei</b></a> hier", "here red file", "0-1 1-2 1-0 2-0", None),
        ("<b>ganz und gar</b>", "all of it", "0-1", "<b>all of it</b>"),
        ("Klicke <x/> an", "Click  now", "0-0", "Click <x/> now"),
        ("eins<br/> zwei", "one two", "0-0 1-1", "one<br/> two"),
        ("<b>A &amp; O</b> hier", "here A &amp; Z", "0-1 1-2 2-3 3-0", "here <b>A &amp; Z</b>"),
    ],
)
def test_places(method, source, translation, links, expected):
    text = tagged(method, source, translation, links)
    if expected:
        assert text == expected
    else:  # whatever the stray link does, the child stays inside its parent
        assert text.index("<a>") < text.index("<b>") < text.index("</b>") < text.index("</a>")


def test_a_link_beyond_the_words_is_refused():
    with pytest.raises(InputError, match=r"Alignment 1: the link 0-2 does not fit"):
        tagged("min-max", "<b>eins</b>", "one two", "0-2")


@pytest.mark.parametrize(
    ("tokens", "text", "expected"),
    [
        ("▁datei name ▁ .", "Dateiname .", ["Datei", "name", "", "."]),
        ("da@@ tei &apos; e @-@ mail", "Datei' E-Mail", ["Da", "tei", "'", "E", "-", "Mail"]),
        ("a &amp; café", "A &amp; cafe\u0301", ["A", "&amp;", "cafe\u0301"]),
        ("ファイル を", "ファイルを", ["ファイル", "を"]),
    ],
)
def test_another_tools_tokens_are_found_in_the_text(tokens, text, expected):
    assert [text[start:end] for _, start, end in locate(tokens.split(), text)] == expected
