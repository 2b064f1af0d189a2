"""The paragraphs, headings and cells of a Markdown file, its HTML and its front matter, as slots."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from markdown_it.token import Token

from mtrain_markup.formats import left_prose
from mtrain_markup.formats.front_matter import end_of_front_matter, read_front_matter, settings_of_page
from mtrain_markup.formats.html.attributes import PARAMETER
from mtrain_markup.formats.html.page import read_fragment
from mtrain_markup.formats.html.tokens import tokens_of
from mtrain_markup.formats.left_prose import LeftProse
from mtrain_markup.formats.markdown import headings
from mtrain_markup.formats.markdown.accidents import TASK_BOX
from mtrain_markup.formats.markdown.block_parser import CONSTRUCT, parse_blocks
from mtrain_markup.formats.markdown.constructs import BlockSyntax, Construct, OwnText
from mtrain_markup.formats.markdown.dialects import UNKNOWN, dialect_with, shortcodes
from mtrain_markup.formats.markdown.dialects.base import Dialect
from mtrain_markup.formats.markdown.dialects.common import DEFINITION, WORDS_AS_FORMULA
from mtrain_markup.formats.markdown.dialects.parameters import settings_in, values_in
from mtrain_markup.formats.markdown.dialects.python_markdown import BAR_IN_CODE
from mtrain_markup.formats.markdown.headings import Heading
from mtrain_markup.formats.markdown.inline import MarkdownNotation
from mtrain_markup.formats.markdown.paragraphs import (
    LETTERED_ITEM,
    cells_of,
    is_lettered_list,
    parted_at_keys,
    runs_of,
    slot_of,
    wrapped_slot,
)
from mtrain_markup.formats.markdown.scanner import Range
from mtrain_markup.formats.monolingual.layout import Slot
from mtrain_markup.formats.rst_notation import RstNotation
from mtrain_markup.formats.text_file import LINE_END, TextFile
from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.syntaxes.formulas import has_bracketed_formula, may_have_word_as_formula

_LONE_TAG = re.compile(r"\s*</?[A-Za-z][^<>]*>\s*")
_DEFINED_TITLE = re.compile(r"""\s(["'])((?:(?!\1)[^\\]|\\.)+)\1\s*\Z""")
_WRAP = re.compile(r"[ \t]*(?:\r\n?|\n)[ \t>]*")
_CODE_TITLE = re.compile(r"""\b(?:title|caption)=(?:"(?P<words>[^"]+)"|'([^']+)')|\s\[([^\[\]]+)\]""")
_IN_CODE_TITLE = re.compile(r"\w[./\\_]\w|\s--?\w|^\W|[=$<{]|\w\(")  # a file, a command or a call
_REMARK_ON_FILE = re.compile(r"\S{0,200}\w[./]\w\S{0,200} \((?P<words>[^() ]+ [^()]+)\)")
_MATH_SETTING = re.compile(r"^[ \t]*(?:use_?)?(?:math|mathjax|katex) *[:=] *true", re.MULTILINE | re.IGNORECASE)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_ANCHOR_AT_END = re.compile(r'(?<=.)<a id="[^"<>]*"></a>\Z')
_LONGEST_SUFFIX = 500
_RST = RstNotation()
_OF_CODE = "it is the title of a block of code"
_IN_UNKNOWN_BLOCK = "it stands in a block that is not known as prose"
_MAY_BE_FORMULA = "it may be a formula"
_OF_TERM = "it is a term of a glossary, to which roles refer by its words"
_IN_SYNTAX = "it stands in an expression, or in a parameter that is not known as text"


class Keyword(NamedTuple):
    """Its `settings` are what else a translation must repeat of the construct, such as type="tip".

    Its `values` look like code, such as value="apple", so a translator will hardly mean to change them.
    """

    offset: int
    name: str
    settings: tuple[str, ...] = ()
    values: tuple[str, ...] = ()


@dataclass(eq=False)
class MarkdownPage:
    """`keywords` are those of its constructs, `labels` the ids that these set, and `code` the ranges of its code."""

    file: TextFile
    dialect: Dialect
    slots: list[Slot] = field(default_factory=list)
    left: list[LeftProse] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    keywords: list[Keyword] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    code: list[Range] = field(default_factory=list)


def parse_page(file: TextFile, dialect: Dialect, language: str | None = None) -> MarkdownPage:
    """A page of an unknown generator may show its dialect by its own syntax."""
    reader = _BlockReader(file, dialect, language)
    if dialect is UNKNOWN and (shown := dialect_with(reader.syntaxes())) is not UNKNOWN:
        reader = _BlockReader(file, shown, language)
    return reader.read()


class _BlockReader:
    def __init__(self, file: TextFile, dialect: Dialect, language: str | None) -> None:
        self._file, self._text, self._language = file, file.text, language
        self._page, self._start = MarkdownPage(file, dialect), end_of_front_matter(file.text)
        parsed = "\n" * (file.line_at(self._start) - 1) + LINE_END.sub("\n", file.text[self._start :])
        self._parsed = TextFile(file.name, parsed)
        self._tokens, references = parse_blocks(parsed, dialect)
        references = {**{label: {"href": "", "title": ""} for label in dialect.shared_labels}, **references}
        doubts = may_have_word_as_formula(parsed)
        if dialect.has_formulas or _MATH_SETTING.search(file.text, 0, self._start) or has_bracketed_formula(parsed):
            dialect, doubts = replace(dialect, inline=(WORDS_AS_FORMULA, *dialect.inline)), False
        self._notations = {
            block: MarkdownNotation(
                references, block, dialect, language=language, is_in_page=True, doubts_formulas=doubts
            )
            for block in ("paragraph", "heading", "cell")
        }
        self._done = 0  # of a table's row

    def syntaxes(self) -> list[BlockSyntax]:
        return [token.meta["syntax"] for token in self._tokens if token.type == CONSTRUCT]

    def read(self) -> MarkdownPage:
        page, kept = self._page, self._kept_ranges()
        page.slots, page.left = read_front_matter(self._text, self._start, page.dialect.title_keys)
        if self._start:
            page.keywords.append(Keyword(0, "the front matter", values=settings_of_page(self._text[: self._start])))
        for slot in self._all_slots():
            around = bisect_right(kept, (slot.start, len(self._text))) - 1
            if around < 0 or kept[around][1] <= slot.start:
                page.slots.append(slot)
        return page

    def _kept_ranges(self) -> list[Range]:
        """A <div translate="no"> in one block of HTML holds for the Markdown up to its end tag."""
        blocks = [token for token in self._tokens if token.type == "html_block"]
        if not any("translate" in token.content for token in blocks):
            return []
        html = self._only([line for token in blocks for line in self._lines(token)], 0)
        return [(each.start, each.end) for each in tokens_of(html) if each.kind == "text" and each.is_kept]

    def _all_slots(self) -> Iterator[Slot]:
        containers, tokens = [], self._tokens
        for index, token in enumerate(tokens):
            if token.type in ("list_item_open", "blockquote_open"):
                containers.append(token.tag)
            elif token.type in ("list_item_close", "blockquote_close"):
                containers.pop()
            elif token.type == "html_block":
                yield from self._html(token)
            elif token.type == CONSTRUCT:
                yield from self._construct(token.meta["construct"], self._at(token.meta["start"]))
                self._keywords(token.meta["construct"], token.meta["start"], tokens[index + 1 : index + 3])
            elif token.type == "footnote_reference_open" and token.map:
                self._page.keywords.append(Keyword(self._line(token.map[0])[0], f"[^{token.meta['label']}]:"))
            elif token.type in ("fence", "code_block"):
                yield from self._code(token)
            elif token.type == "definition":
                yield from self._link_title(token)
            elif token.type == "inline" and token.content:
                if (opening := tokens[index - 1]).type == "paragraph_open":
                    yield from self._paragraph(token, " ".join(containers) or "p", self._has_terms(index))
                elif opening.type == "heading_open":
                    yield from self._heading(token, opening)
                else:
                    yield from self._cell(token, opening.tag)

    def _at(self, position: int) -> int:
        """The offset in the file of a position in the parsed text, whose line ends may be shorter."""
        line = self._parsed.line_at(position) - 1
        return max(self._file.line_starts[line], self._start) + position - self._parsed.line_starts[line]

    def _range(self, token: Token) -> Range:
        assert token.map
        return self._line(token.map[0])[0], self._line(token.map[1] - 1)[1]

    def _line(self, number: int) -> Range:
        starts = self._file.line_starts
        written = self._text[starts[number] : starts[number + 1] if number + 1 < len(starts) else None]
        return starts[number], starts[number] + len(written.rstrip("\r\n"))

    def _lines(self, token: Token) -> list[Range]:
        """The token's lines, each without what its containers put before it, and without the white space around it."""
        assert token.map
        lines = []
        for number, line in enumerate(token.content.removesuffix("\n").split("\n"), token.map[0]):
            own = line.strip(" \t")
            start = self._text.rindex(own, *self._line(number))
            lines.append((start, start + len(own)))
        return lines

    def _only(self, lines: Sequence[Range], start: int) -> str:
        """The text from `start` on, with spaces for whatever stands between these lines."""
        pieces = []
        for first, last in lines:
            pieces += [re.sub(r"[^\r\n\t]", " ", self._text[start:first]), self._text[first:last]]
            start = last
        return "".join(pieces)

    def _html(self, token: Token) -> Iterator[Slot]:
        lines = self._lines(token)
        # It is this tag's standing alone that makes the block one of HTML.
        is_alone = _LONE_TAG.fullmatch(self._text, *lines[0])
        html, offset = self._only(lines, lines[0][0]), lines[0][0]
        is_quoted = html != self._text[offset : offset + len(html)]
        slots, left = read_fragment(html, lines[0][1] - offset if is_alone else 0, self._language)
        texts = _outside(slots, shortcodes.texts_in_html(html))
        starts = {text.start - 1 for text in texts}  # Prose that is left starts at its quotation mark.
        self._page.left += (each._replace(offset=offset + each.offset) for each in left if each.offset not in starts)
        for slot in sorted(list[Slot | OwnText]((*slots, *texts)), key=attrgetter("start")):
            if isinstance(slot, OwnText):
                yield from self._own_text(slot._replace(start=offset + slot.start, end=offset + slot.end))
                continue
            spell = (lambda text, spell=slot.spell: LINE_END.sub(" ", spell(text))) if is_quoted else slot.spell
            own = replace(slot, start=offset + slot.start, end=offset + slot.end, spell=spell)
            yield self._html_heading(own) if self._page.dialect is UNKNOWN and own.kind in _HEADINGS else own

    def _html_heading(self, slot: Slot) -> Slot:
        """GitHub gives an id to a heading in HTML too. An anchor that keeps it is no part of the text."""
        content = _ANCHOR_AT_END.sub("", slot.content)
        end = slot.end - len(slot.content) + len(content)
        self._add_heading(int(slot.kind[1]), content, (slot.start, end), slot.end)
        return replace(slot, content=content, end=end)

    def _construct(self, construct: Construct, start: int) -> Iterator[Slot]:
        page, end = self._page, self._at(construct.end)
        page.labels += [construct.label] if construct.label else []
        texts = [text._replace(start=self._at(text.start), end=self._at(text.end)) for text in construct.texts]
        for text in texts:
            yield from self._own_text(text)
        if construct.is_tab and page.dialect.tab_slug and texts:
            self._add_heading(headings.TAB, self._text[texts[0].start : texts[0].end], texts[0][:2], texts[0].end)
        page.left += (LeftProse(self._at(at), self._parsed.text[at:last], _OF_TERM) for at, last in construct.terms)
        if construct.unread:
            for first, last in _between(texts, *map(self._at, construct.unread)):
                page.left += left_prose.in_lines(self._text, first, last, _IN_UNKNOWN_BLOCK)
        elif not construct.is_code:
            for first, last in _between(texts, start, end):
                # The quotation marks around a text must not seem to open another.
                page.left += left_prose.in_strings(self._text, first + (first > start), last - (last < end), _IN_SYNTAX)
        elif not texts:
            page.code.append((start, end))

    def _keywords(self, construct: Construct, start: int, following: Sequence[Token]) -> None:
        syntax = self._parsed.text[start : construct.end]
        settings = [] if construct.is_code else list(settings_in(syntax))
        values = construct.values if construct.is_code or construct.values else list(values_in(syntax))
        if construct.indent > 0 and following[-1].type != "body_close":
            settings.append("its indented body")
        for index, name in enumerate(construct.keywords):
            parts = () if index else (tuple(settings), tuple(values))
            self._page.keywords.append(Keyword(self._at(start), name, *parts))

    def _own_text(self, text: OwnText) -> Iterator[Slot]:
        content = _WRAP.sub(" ", self._text[text.start : text.end])
        if text.notation == "markdown":
            slot = slot_of(content, text.start, text.end, self._notations["cell"], text.kind)
        else:
            slot = Slot(text.start, text.end, content, _RST if text.notation == "rst" else PARAMETER, str, text.kind)
        if any(map(str.isalpha, content)):
            spell = partial(_on_one_line, slot.spell, text.escapes)
            yield replace(slot, spell=partial(_quoted_unless_a_word, spell) if text.is_unquoted else spell)

    def _code(self, token: Token) -> Iterator[Slot]:
        start, end = self._range(token)
        self._page.code.append((start, end))
        if token.type == "fence":
            yield from self._code_title(*(self._line(token.map[0]) if token.map else (start, start)))
        elif all(map(left_prose.is_sentence, token.content.split("\n\n"))):
            self._page.left += islice(left_prose.in_lines(self._text, start, end, "its indentation makes it code"), 1)

    def _code_title(self, start: int, end: int) -> Iterator[Slot]:
        """One word is mostly a file's name. Only a site's generator shows a title at all."""
        title = _CODE_TITLE.search(self._text, start, end)
        if not title or " " not in (words := title[title.lastindex or 0]):
            return
        remark = _REMARK_ON_FILE.fullmatch(self._text, *title.span("words")) if title["words"] else None
        shown = remark or title
        if shown["words"] and self._page.dialect.is_known and not _IN_CODE_TITLE.search(shown["words"]):
            yield from self._own_text(OwnText(*shown.span("words"), "title", "plain", (('"', "”"), ("`", "’"))))
        elif left_prose.looks_like_prose(words):
            self._page.left.append(LeftProse(title.start(), short(words), _OF_CODE))

    def _link_title(self, token: Token) -> Iterator[Slot]:
        """A definition such as [//]: # "…" is a comment."""
        title = _DEFINED_TITLE.search(self._text, *self._range(token)) if token.meta["title"] else None
        if title and token.meta["url"] not in ("#", ""):
            escapes = ((title[1], "\\" + title[1]),)
            yield from self._own_text(OwnText(*title.span(2), "title", "plain", escapes))

    def _has_terms(self, index: int) -> bool:
        """Whether the paragraph stands before a definition, so that each of its lines is a term."""
        following = self._tokens[index + 2 : index + 3]
        return any(token.meta.get("syntax") is DEFINITION for token in following)

    def _paragraph(self, token: Token, kind: str, has_terms: bool) -> Iterator[Slot]:
        lines = self._lines(token)
        if (cells := cells_of(self._text, lines)) is not None:
            yield from (slot for cell in cells for slot in self._slot([cell], "td", "cell"))
            return
        if box := TASK_BOX.match(self._text, *lines[0]):
            lines[0] = box.end(), lines[0][1]
        key = LETTERED_ITEM if is_lettered_list(self._text, lines) else self._page.dialect.field_key
        for part in parted_at_keys(self._text, lines, key):
            for run in runs_of(self._text, part, has_terms=has_terms):
                yield from self._slot(run, kind, "paragraph")

    def _heading(self, token: Token, opening: Token) -> Iterator[Slot]:
        if opening.markup.startswith("#"):
            assert token.map
            first, last = self._line(token.map[0])
            start = self._text.index(token.content, self._text.index(opening.markup, first) + len(opening.markup), last)
            lines = [(start, start + len(token.content))]
        else:
            lines = self._lines(token)
        if len(lines) > 1 and not self._page.dialect.has_wrapped_headings:  # Joined, they would become a heading.
            yield from (slot for part in (lines[:1], lines[1:]) for slot in self._slot(part, "p", "paragraph"))
            return
        start, end = lines[-1]
        suffix = headings.SUFFIX.search(self._text, max(start, end - _LONGEST_SUFFIX), end)
        assert suffix
        lines[-1] = start, start + len(self._text[start : suffix.start()].rstrip())
        for slot in self._slot(lines, opening.tag, "heading"):
            self._add_heading(int(opening.tag[1]), slot.content, (slot.start, slot.end), end)
            yield slot

    def _add_heading(self, level: int, content: str, place: Range, end_of_suffix: int) -> None:
        words = headings.words_of(content, self._notations["heading"].markup_in(content))
        written, suffix = self._text[slice(*place)], self._text[place[1] : end_of_suffix]
        self._page.headings.append(Heading(level, place[1], words, written, suffix))

    def _cell(self, token: Token, kind: str) -> Iterator[Slot]:
        assert token.map
        first, last = self._line(token.map[0])
        written = token.content.replace("|", "\\|").replace(BAR_IN_CODE, "|")
        start = self._text.index(written, max(first, self._done), last)
        self._done = start + len(written)
        yield from self._slot([(start, self._done)], kind, "cell")

    def _slot(self, lines: Sequence[Range], kind: str, block: str) -> Iterator[Slot]:
        if not lines or lines[0][0] == lines[-1][1]:
            return
        notation = self._notations[block]
        slot = wrapped_slot(self._text, lines, notation, kind)
        if "{" in slot.content or "<" in slot.content:
            for start, end in notation.untranslated_syntax(slot.content):
                found = left_prose.in_strings(slot.content, start, end, _IN_SYNTAX)
                self._page.left += (each._replace(offset=min(slot.start + each.offset, slot.end)) for each in found)
        for word in notation.doubtful_formulas(slot.content):
            self._page.left.append(LeftProse(min(slot.start + word.start(), slot.end), word[0], _MAY_BE_FORMULA))
        yield slot


def _outside(slots: Sequence[Slot], texts: Iterable[OwnText]) -> list[OwnText]:
    ends = [slot.end for slot in slots]
    return [
        text for text in texts if (at := bisect_right(ends, text.start)) == len(ends) or slots[at].start >= text.end
    ]


def _between(texts: Sequence[OwnText], start: int, end: int) -> Iterator[Range]:
    """The parts of a range that are none of these texts."""
    edges = [start, *(edge for text in texts if start <= text.start < end for edge in text[:2]), end]
    return zip(edges[::2], edges[1::2], strict=True)


def _quoted_unless_a_word(spell: Callable[[str], str], text: str) -> str:
    text = spell(text)
    return text if text.isalpha() else f'"{text}"'


def _on_one_line(spell: Callable[[str], str], escapes: Sequence[tuple[str, str]], text: str) -> str:
    text = LINE_END.sub(" ", spell(text))
    for old, new in escapes:
        text = new.join(re.split(rf"(?<!\\){re.escape(old)}", text))
    return text
