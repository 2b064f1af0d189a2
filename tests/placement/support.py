"""Random tagged text, and the measures that every transfer method is held to."""

from collections import Counter

from hypothesis import strategies as st

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.markup.tree import build_tree

WORDS = st.sampled_from(
    ["Datei", "file", "öffnen", " ", " ", ".", "&amp;", "%s", "ファイル", "e\u0301", "-", "(", "\t"]
)
TEXT = st.lists(WORDS, max_size=8).map("".join)
TREES = st.recursive(
    st.one_of(TEXT, st.just("<x/>")),
    lambda inner: st.one_of(
        st.lists(inner, max_size=4).map("".join), st.builds("<{0}>{1}</{0}>".format, st.sampled_from("abc"), inner)
    ),
    max_leaves=10,
)


def nesting(text):
    segment = xml.read(text)

    def shape(element):
        return [segment.tags[tag].markup for tag in element.tags], sorted(map(shape, element.children))

    return shape(build_tree(segment))


def accuracy(tagger, pairs):
    results = tagger.transfer_all([source for source, _ in pairs], [parse(target).text for _, target in pairs])
    places = [Counter((tag.markup, tag.offset) for tag in parse(target).tags) for _, target in pairs]
    found = [Counter((tag.tag, tag.offset) for tag in result.tags) for result in results]
    return sum((a & b).total() for a, b in zip(places, found, strict=True)) / sum(each.total() for each in places)
