"""The text of one paragraph, heading or cell."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

from mtrain_markup.errors import InputError
from mtrain_markup.formats.html.attributes import Attribute, WithAttributes, readable_attributes
from mtrain_markup.formats.html.inline import as_in_a_page, with_boundaries
from mtrain_markup.formats.markdown import accidents, emphasis
from mtrain_markup.formats.markdown.block_parser import parse_blocks
from mtrain_markup.formats.markdown.constructs import InlineMarkup, OwnText
from mtrain_markup.formats.markdown.dialect_markup import masked
from mtrain_markup.formats.markdown.dialects import UNKNOWN, common, shortcodes
from mtrain_markup.formats.markdown.dialects.base import COMMONMARK, Dialect
from mtrain_markup.formats.markdown.dialects.parameters import AS_REFERENCES, WITH_BACKSLASHES, readable_parameters
from mtrain_markup.formats.markdown.scanner import Range
from mtrain_markup.formats.markdown.tokens import References, markup_in
from mtrain_markup.formats.notation import with_copies
from mtrain_markup.markup.assembling import edited
from mtrain_markup.markup.checking.kinds import quoted
from mtrain_markup.markup.checking.references import reference_differences, without_references
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.segment import XML, Pair, Segment, Span, Tag
from mtrain_markup.markup.syntaxes import formulas, markdown, sphinx_roles, xml
from mtrain_markup.markup.syntaxes.base import Found
from mtrain_markup.markup.target import Target

_SPECIAL = re.compile(r"[*_`\[\]<~\\]")
_BAR = re.compile(r"(?<!\\)\|")
_TAGS, _CODE = ("_open", "_close", "html_inline"), ("code_inline", "autolink", "text_special", "hardbreak")
_BANG = re.compile("!")
_WITH_STOP = re.compile(r"(?P<marks>[*_~]{1,2})(?P<words>.+?)(?P<stop>[ .,:;!?。、，：；！？]{0,4})(?P=marks)")
_EMPHASIS_REMEDY = "use asterisks inside a word, and put punctuation and spaces outside them"
_BLOCK_MARKER = re.compile(r"\d*([!-/:-@\[-`{-~])")
_OF_COMMONMARK = ("em", "strong", "s", "link", "image")
_LINK_TITLE = re.compile(r"""\]\(\s*\S+\s+(?P<value>"(?!:)(?:[^"\\]|\\.)+"|'(?!:)(?:[^'\\]|\\.)+')\s*\)""", re.A)
_ATTRIBUTES_AT_END = re.compile(rf"{common.ATTRIBUTES} \Z", re.VERBOSE)
_FRAGMENT = re.compile(r"\A(\]\((?:[^\s:#()]*\.mdx?)?#)[^\s()]+")
_WORD_IN_BRACKETS = re.compile(r"\[[a-z]{2,}\]")
_TEMPLATE_CODE = re.compile(r"\{\{[^{}]{1,200}\}\}|\{%[^{}]{1,200}%\}")
_CLOSING_HASH = re.compile(r"(?:^|(?<=\s))#(?=#*$)")


@dataclass(frozen=True, eq=False)
class MarkdownNotation(WithAttributes):
    """`block` is `paragraph`, `heading` or `cell`. Only a hard break has a line feed.

    If it `is_in_page`, the page as a whole judges its links to headings.
    If it `doubts_formulas`, one word in escaped brackets may be a formula, which only a person can tell.
    """

    references: References
    block: str
    dialect: Dialect = UNKNOWN
    is_in_page: bool = False
    doubts_formulas: bool = False

    def markup_in(self, content: str) -> list[InlineMarkup]:
        return markup_in(content, self.references, self.dialect.inline)

    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        pieces = self.markup_in(content)
        html = [piece[1:] for piece in pieces if piece.type == "html_inline"]
        ends, removed = [end for _, end in html], [0, *accumulate(end - start for start, end in html)]
        certain = []
        for each in _found(pieces, content):
            shift = removed[bisect_right(ends, each.start)]
            certain.append(each._replace(start=each.start - shift, end=each.end - shift))
        # What the parser takes for text may still be a link to a site generator, as in [a]({{ site.url }}).
        segment = read_text(xml.with_tags_at(content, html), {*syntaxes, markdown.NAME}, certain=certain)
        # Markdown has no shortcode such as [gallery], so that is a word in brackets.
        spans = tuple(span for span in segment.spans if not _is_word_in_brackets(segment, span))
        return as_in_a_page(with_boundaries(replace(segment, spans=spans), set(_pictures_apart(segment))))

    def for_engine(self, source: Segment) -> Segment:
        source = super().for_engine(source)
        return with_copies(source, formulas.ONE_WORD) if self.doubts_formulas else source

    def doubtful_formulas(self, content: str) -> Iterator[re.Match[str]]:
        if self.doubts_formulas and "\\(" in content:
            markup = [piece for piece in self.markup_in(content) if piece.type != "text_special"]
            yield from formulas.ONE_WORD.finditer(masked(content, markup))

    def texts_in(self, tag: Tag) -> list[Attribute]:
        return _texts_in(tag.markup) if tag.syntax in (XML, markdown.NAME, shortcodes.PAIR, "span") else []

    def untranslated_syntax(self, content: str) -> Iterator[tuple[int, int]]:
        """The ranges of expressions, and of the parameters that are not known as text."""
        pieces = self.markup_in(content)
        yield from (each.span() for each in _TEMPLATE_CODE.finditer(masked(content, pieces)))
        for kind, start, end in pieces:
            if kind in ("value", "attributes", f"{shortcodes.PAIR}_open") or (
                kind == "html_inline" and content[start + 1].isupper()
            ):
                edges = [0, *(edge for each in _texts_in(content[start:end]) for edge in each[1:3]), end - start]
                yield from ((start + first, start + last) for first, last in zip(edges[::2], edges[1::2], strict=True))

    def escaped(self, result: Target, source: Segment) -> Target:
        """Special characters are escaped only where they would be markup, since a backslash is ugly."""
        has_html = any(tag.syntax == XML for tag in source.tags)  # Beside that, & stays escaped.
        result, original = (
            emphasis.tightened(result if has_html else super().escaped(result, source)),
            source.render(),
        )
        has_new_code = Counter(self._markup(result.render(), _CODE)) - Counter(self._markup(original, _CODE))
        if has_new_code or not self._is_read_as_meant(result, source):
            result = _with_backslashes(result, source)
        result = sphinx_roles.with_targets(accidents.escaped(result, source, self.dialect), source)
        if self.block == "paragraph":
            result = accidents.without_constructs(result, source, self.dialect)
        return result if "|" in source.text else with_prose_replaced(result, source, _BAR, _with_backslash)

    def finished(self, result: Target, source: Segment) -> Target:
        if not self._is_read_as_meant(result, source):
            result = emphasis.flanked(emphasis.tightened(result))
            if not self._is_read_as_meant(result, source):
                raise InputError("Markdown would read the translation's markup otherwise than it is meant")
        return self.within_block(result, source)

    def comparable(self, source: Segment, target: Segment) -> Pair:
        return super().comparable(self._essence(source), self._essence(target))

    def _essence(self, segment: Segment) -> Segment:
        """The segment without what a translator may change in its markup."""
        segment = without_references(segment)
        tags = (replace(tag, markup=_FRAGMENT.sub(r"\1", tag.markup)) for tag in segment.tags)
        spans = (span for span in segment.spans if not formulas.has_words(segment.written(span)))
        return replace(segment, tags=tuple(tags) if self.is_in_page else segment.tags, spans=tuple(spans))

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        yield from reference_differences(source, target)
        if not emphasis.has_marks(target):
            return
        pieces = self.markup_in(content := target.render())
        if (theirs := emphasis.unread(content, pieces)) and len(theirs) > len(self._unread_emphases(source)):
            shown = quoted(content[slice(*theirs[0])])
            yield f"Markdown reads no emphasis in {shown}, and shows its marks; {_EMPHASIS_REMEDY}"
        elif theirs := self._unclosed_emphases(source, content, pieces):
            shown = quoted(content[slice(*theirs[0])])
            yield f"Markdown takes the end of {shown} for the start of another emphasis; {_EMPHASIS_REMEDY}"

    def remedies(self, source: Segment, target: Segment) -> Iterator[tuple[int, int, str]]:
        """Emphasis that is not read gets asterisks, and a stop or a space at its end is put after it."""
        if not emphasis.has_marks(target):
            return
        pieces = self.markup_in(content := target.render())
        unread = [] if self._unread_emphases(source) else emphasis.unread(content, pieces)
        for start, end in unread or self._unclosed_emphases(source, content, pieces):
            parts = _WITH_STOP.fullmatch(content, start, end)
            if parts and any(emphasis.MARKS.fullmatch(tag.markup) for tag in source.tags):
                marks = parts["marks"].replace("_", "*")
                yield start, end, marks + parts["words"] + marks + parts["stop"]

    def _unread_emphases(self, segment: Segment) -> list[Range]:
        content = segment.render()
        return emphasis.unread(content, self.markup_in(content)) if emphasis.has_marks(segment) else []

    def _unclosed_emphases(self, source: Segment, content: str, pieces: Sequence[InlineMarkup]) -> list[Range]:
        """Where an end is read as a start, as in **「a」**と**b**. A source may nest its emphases on purpose."""
        if not (theirs := list(emphasis.up_to_inner(content, pieces))):
            return []
        original = source.render()
        return theirs if len(theirs) > len(list(emphasis.up_to_inner(original, self.markup_in(original)))) else []

    def _markup(self, content: str, types: tuple[str, ...]) -> Iterator[str]:
        return _written(content, self.markup_in(content), types)

    def _is_read_as_meant(self, result: Target, source: Segment) -> bool:
        """Whether the tags that were placed are markup to the parser, and the words have formed none.

        Some are text to it in the source too, such as a link whose label is defined in another file.
        """
        pieces = self.markup_in(content := result.render())
        if self._unclosed_emphases(source, content, pieces):
            return False
        placed = emphasis.counted(tag.markup for tag in result.segment.tags)
        found = emphasis.counted(_written(content, pieces, _TAGS))
        if found - placed or not (lost := placed - found):
            return not found - placed
        read = emphasis.counted(self._markup(source.render(), _TAGS))
        unread = emphasis.counted(tag.markup for tag in source.tags) - read
        return (lost - unread).keys().isdisjoint(read)

    def within_block(self, result: Target, source: Segment) -> Target:
        """No line may start another block, as 1. or # would."""
        if self.block == "cell":
            return result
        if self.block == "heading":
            result = with_prose_replaced(result, source, _CLOSING_HASH, _with_backslash)
        text, edits = result.segment.text, []
        if _is_paragraph(result.render()) or not _is_paragraph(source.render()):
            return result
        for line in re.finditer("^", text, re.MULTILINE):
            if marker := _BLOCK_MARKER.match(text, line.start()):
                edits.append((*marker.span(1), Target.plain(f"\\{marker[1]}")))
        result = edited(result, edits)
        if not _is_paragraph(result.render()):
            raise InputError("Markdown would read the translation as another kind of block")
        return result


class _ShortcodeParameter(Attribute):
    def spelled(self, text: str) -> str:
        if not self.quote and text.isalpha():
            return text
        quote, text = self.quote or '"', text if "&amp;" in self.value else text.replace("&amp;", "&")
        return quote + re.sub(rf"(?<!\\){quote}", lambda _: WITH_BACKSLASHES[quote], text) + quote


class _LinkTitle(Attribute):
    def spelled(self, text: str) -> str:
        """A quotation mark that has a backslash already is left, since that would make text of a reference."""
        spelled = AS_REFERENCES[self.quote]
        return self.quote + re.sub(rf"(\\.)|{self.quote}", lambda match: match[1] or spelled, text) + self.quote


def _texts_in(markup: str) -> list[Attribute]:
    """The texts in a tag of HTML, in a shortcode, or in a link's title and list of attributes."""
    if markup.startswith("<"):
        return readable_attributes(markup)
    if markup.startswith(("{{", "{%")):
        return [_attribute(_ShortcodeParameter, markup, each) for each in shortcodes.texts_in(markup)]
    title = _LINK_TITLE.match(markup)
    texts = [_attribute(_LinkTitle, markup, OwnText(title.start(1) + 1, title.end(1) - 1))] if title else []
    if _ATTRIBUTES_AT_END.search(markup):
        parameters = readable_parameters(markup, markup.rfind("{"), len(markup), AS_REFERENCES)
        texts += (_attribute(Attribute, markup, each) for each in parameters)
    return texts


def _attribute(kind: type[Attribute], markup: str, text: OwnText) -> Attribute:
    quote = "" if text.is_unquoted else markup[text.end]
    return kind(text.kind, text.start - len(quote), text.end + len(quote), quote, markup[text.start : text.end])


def _is_paragraph(content: str) -> bool:
    if content[:1].isalpha() and "\n" not in content:
        return True
    tokens, _ = parse_blocks(content, COMMONMARK)
    return [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]


def _is_word_in_brackets(segment: Segment, span: Span) -> bool:
    return span.name == "placeholder" and bool(_WORD_IN_BRACKETS.fullmatch(segment.text, span.start, span.end))


def _found(pieces: Sequence[InlineMarkup], content: str) -> Iterator[Found]:
    for kind, start, end in pieces:
        family, _, half = kind.rpartition("_")
        if half in ("open", "close"):
            name = markdown.NAME if family in _OF_COMMONMARK else family
            yield Found(start, end, "pair", name, "open" if half == "open" else "close", f"cm {family}")
        elif kind in ("value", "code_inline") and content[end - 1] == "}" and _texts_in(content[start:end]):
            yield Found(start, end, "value", "span", "point")  # Only a tag can have texts of its own.
        elif kind == "value":
            yield Found(start, end, "value", "placeholder")
        elif kind == sphinx_roles.NAME:
            yield Found(start, end, "value", sphinx_roles.NAME)
        elif kind == "boundary":
            yield Found(start, end, "boundary", "construct", "point")
        elif kind == "attributes":
            yield Found(start, end, "boundary" if end == len(content) else "marker", "span", "point")
        elif kind == "hardbreak":
            yield Found(start, end, "boundary", "line-break")
        elif kind == "text_special":
            yield Found(start, end, "copied", "escape")
        elif kind != "html_inline":
            yield Found(start, end, *(("value", "url") if kind == "autolink" else ("copied", "code")))


def _pictures_apart(segment: Segment) -> Iterator[int]:
    """An icon in a sentence is named in it. Any other image's text is one of its own."""
    for index, tag in enumerate(segment.tags):
        if tag.markup == "![" and tag.partner is not None:
            before, after = segment.text[: tag.offset].rstrip(), segment.text[segment.tags[tag.partner].offset :]
            if not (before[-1:].isalpha() and after.strip()):
                yield index


def _with_backslash(match: re.Match[str]) -> str:
    return f"\\{match.group()}"


def _with_backslashes(result: Target, source: Segment) -> Target:
    """Escapes each special character, and a ! that would make an image of a link."""
    result = with_prose_replaced(result, source, _SPECIAL, _with_backslash)
    links = {placed.offset for placed in result.tags if placed.tag == "["}
    return with_prose_replaced(result, source, _BANG, lambda match: "\\!" if match.end() in links else "!")


def _written(content: str, pieces: Sequence[InlineMarkup], types: tuple[str, ...]) -> Iterator[str]:
    return (content[start:end] for kind, start, end in pieces if kind.endswith(types))
