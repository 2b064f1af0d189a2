"""Large and unclosed input takes work in proportion to its size, or is refused."""

import tracemalloc

import pytest
from markdown_it.parser_inline import ParserInline

from mtrain_markup import InputError
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.markdown.tokens import markup_in
from mtrain_markup.formats.po.catalog import Catalog
from mtrain_markup.markup.limits import MOST_SPANS, check_limits
from mtrain_markup.markup.parsing import parse


@pytest.mark.parametrize("opening", ["[a ", "![a "])
def test_no_label_is_sought_after_the_last_closing_bracket(monkeypatch, opening):
    monkeypatch.delattr(ParserInline, "skipToken")  # the parser's search for the end of a label
    assert [each.type for each in markup_in(opening * 50 + "*b*", {})] == ["em_open", "em_close"]


def test_a_long_po_string_takes_memory_in_proportion():
    data = b'msgid "%s"\nmsgstr ""\n' % (b"Open the file now. " * 10_000)
    tracemalloc.start()
    try:
        Catalog.read(Input(data, "a.po"))
        assert tracemalloc.get_traced_memory()[1] < 40 * len(data)
    finally:
        tracemalloc.stop()


def test_a_segment_with_too_many_braces_is_refused():
    with pytest.raises(InputError, match=f"limit of {MOST_SPANS}"):
        check_limits(parse("{{ " * MOST_SPANS))
