"""How a paragraph of reStructuredText is spelled, and what docutils would not read in it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator
from dataclasses import replace

from mtrain_markup.formats.notation import Notation, with_copies, with_harmless_braces
from mtrain_markup.markup.checking.kinds import problem, quoted, short
from mtrain_markup.markup.checking.references import reference_differences, without_references
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.escaping import prose_of, with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.markup.syntaxes import formulas, rst, sphinx_roles
from mtrain_markup.markup.target import Target

_SPECIAL = re.compile(r"[*`|]|(?<=[^\W_])_(?!\w)")
_LEFT_OVER = re.compile(r"`+|(?<![\w*])\*{1,2}(?=[^\s*])|\*\*(?=[^\s*])|(?<=[^\W\d_])\*{1,2}(?![\w*])")
_GLUED_EMPHASIS = re.compile(r"\*[^\W\d_][^*]{0,200}(?<!\s)\*")
_UNCLOSED_ADDRESS = re.compile(r"<[^<>`]{1,1000}`_|`[^<>`]{1,1000}>`_")
_GLUED_ADDRESS = re.compile(r"[^\s`<]{1,30}<[^<>`]+>`_")
_SPELLED = re.compile(
    r"""``[^`]{1,1000}`` | (?::[A-Za-z][A-Za-z:-]{0,60}:)? `[^`\s][^`]{0,1000}(?<!\s)` _{0,2}
      | (\*\*?) [^*\s][^*]{0,1000} (?<!\s) \1""",
    re.VERBOSE,
)
_STRUCTURE = re.compile(r"\s?::\Z|-->")  # before a literal block, and between the items of a menu
_LIST_MARKER = re.compile(r"\A(?:[-+•]|\(?(?:\d+|[A-Za-z#])[.)]|\.\.)(?= )")
_NO_SPACE = "\\ "  # It parts markup from a word, and shows as nothing.


class RstNotation(Notation):
    def read(self, content: str, syntaxes: Collection[str]) -> Segment:
        found = list(rst.find(content))
        return with_harmless_braces(read_text(Segment(content), {*syntaxes, formulas.SWITCH}, certain=found))

    def for_engine(self, source: Segment) -> Segment:
        return with_copies(source, _STRUCTURE, "boundary")

    def escaped(self, result: Target, source: Segment) -> Target:
        result = super().escaped(result, source)
        if not _SPECIAL.search(prose_of(Target.of(source), source)):
            result = with_prose_replaced(result, source, _SPECIAL, lambda match: f"\\{match[0]}")
        if not _LIST_MARKER.match(source.render()) and _LIST_MARKER.match(result.render()):
            result = with_prose_replaced(result, source, _LIST_MARKER, lambda match: f"\\{match[0]}")
        # An inline target's words are also its id, and no other spelling keeps that.
        targets = (each for each in map(source.written, source.spans) if each.startswith("_`"))
        advice = (
            problem("untranslated", f"{short(each)} is left untranslated, since links name it") for each in targets
        )
        return sphinx_roles.with_targets(result, source).with_problems(advice)

    def finished(self, result: Target, source: Segment) -> Target:
        """Markup that touches a word, as it does in Chinese, is parted from it."""
        segment = result.segment
        starts, ends = _edges(segment, source)
        text, opening, closing = segment.text, set(starts), set(ends)
        before = {at for at in starts if at and (at in closing or not rst.MAY_PRECEDE.match(text[at - 1]))}
        after = {at for at in ends if at < len(text) and at not in opening and not rst.MAY_FOLLOW.match(text[at])}
        if not (places := sorted(before | after)):
            return result
        parts = (text[start:end] for start, end in zip([0, *places], [*places, len(text)], strict=True))
        placements = [
            replace(placed, offset=tag.offset + len(_NO_SPACE) * count(places, tag.offset))
            for tag, placed in zip(segment.tags, result.tags, strict=False)
            for count in [bisect_right if tag.kind == "open" else bisect_left]
        ]
        return result.rewritten(_NO_SPACE.join(parts), [*placements, *result.dropped])

    def comparable(self, source: Segment, target: Segment) -> Pair:
        ours, theirs = _addresses(source), _addresses(target)
        if len(ours) == len(theirs) and sorted(ours.values()) != sorted(theirs.values()):
            return _with_only_links(source, ours), _with_only_links(target, theirs)
        return without_references(source), without_references(target)

    def refusals(self, source: Segment, target: Segment) -> Iterator[str]:
        ours, theirs = _left_over(source), _left_over(target)
        if len(theirs) > len(ours):
            place = quoted(target.render()[max(0, theirs[0] - 10) : theirs[0] + 30])
            yield f"docutils reads no markup in {place}; close it, and part it from a word by a space or by '\\ '"
        elif (glued := _GLUED_ADDRESS.search(target.render())) and not _GLUED_ADDRESS.search(source.render()):
            yield f"docutils reads no address in {quoted(glued[0])}; put a space before its <"
        elif (unclosed := _UNCLOSED_ADDRESS.search(target.render())) and not _UNCLOSED_ADDRESS.search(source.render()):
            yield f"docutils reads no address in {quoted(unclosed[0])}; put it between < and >"
        else:
            yield from reference_differences(source, target)

    def remedies(self, source: Segment, target: Segment) -> Iterator[tuple[int, int, str]]:
        """Markup that touches a word is parted from it."""
        written, has_bare_marks = target.render(), bool(_left_over(source))  # as 2*3*4 has
        for match in () if has_bare_marks else _SPELLED.finditer(written):
            before, after = written[match.start() - 1 : match.start()], written[match.end() : match.end() + 1]
            opening = _NO_SPACE if before and not rst.MAY_PRECEDE.match(before) else ""
            closing = _NO_SPACE if after and not rst.MAY_FOLLOW.match(after) else ""
            if opening or closing:
                yield *match.span(), opening + match[0] + closing


def _addresses(segment: Segment) -> dict[int, str]:
    """The URL of each link, by the index of its closing tag."""
    return {index: address for index, tag in enumerate(segment.tags) if (address := rst.address_in(tag.markup))}


def _with_only_links(segment: Segment, closings: Collection[int]) -> Segment:
    """Of the references, only these links stay, so that their addresses are compared as any link's are."""
    kept = {*closings, *(segment.tags[index].partner for index in closings)}
    return only_tags(segment, lambda index: index in kept or segment.tags[index].syntax != sphinx_roles.NAME).segment


def _edges(target: Segment, source: Segment) -> tuple[list[int], list[int]]:
    """Where the target's markup starts, and where it ends."""
    starts = [tag.offset for tag in target.tags if tag.kind == "open" and tag.syntax in (rst.NAME, sphinx_roles.NAME)]
    ends = [tag.offset for tag in target.tags if tag.kind == "close" and tag.syntax in (rst.NAME, sphinx_roles.NAME)]
    copies = {source.written(span) for span in source.spans if span.name in ("code", sphinx_roles.NAME)}
    if copies := {each for each in copies if each.endswith(("`", "_", "|"))}:
        for match in re.finditer("|".join(map(re.escape, sorted(copies, key=len, reverse=True))), target.text):
            starts.append(match.start())
            ends.append(match.end())
    return starts, ends


def _left_over(segment: Segment) -> list[int]:
    """The offsets of the backticks and asterisks that docutils does not read as markup."""
    written = segment.render()
    prose = list(written)
    for each in rst.find(written):
        prose[each.start : each.end] = " " * (each.end - each.start)
    rest = "".join(prose)
    return [match.start() for match in [*_LEFT_OVER.finditer(rest)] or _GLUED_EMPHASIS.finditer(rest)]
