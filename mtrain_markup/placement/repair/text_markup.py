"""Repairs of what stands in the text: ICU's keywords, arguments, copied text and characters that need escaping."""

import re
from collections.abc import Collection, Sequence

from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.prose import find_parted_escapes
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.protection import COPIED_ELEMENT, Protection
from mtrain_markup.markup.segment import Argument, Choice, Segment, Span
from mtrain_markup.placement.repair.revision import DOUBTFUL, LIKELY, RESPELLED, Correction, TaggedOffsets
from mtrain_markup.scripts import has_caseless_letter

_ICU_HEAD = re.compile(r"\{\s*([^\s{},]{1,100})\s*[,，、]\s*([^\s{},，、]{1,30})\s*[,，、](?=[^{}]{1,100}\{)")
_PLURAL_SELECTOR = re.compile(r"zero|one|two|few|many|other|=\d+")
_BARE_AMPERSAND = re.compile(r"&(?!#?\w+;)")
_BARE_BRACKET = re.compile(r"<(?=\s*\d|=|\s+[^/>]*$)")
_BARE_PERCENT = re.compile(r"(?<=[\d)sdf])[ \xa0\u202f]?(%)(?=$|[\s.,;:!?)])")
_NUMBER_AFTER = re.compile(r" ?(\d+)")
_ADDRESS = re.compile(r"""://[^\s"'<>]+""")
_ENCODED = re.compile(r"%%|(%)[0-9A-F]{2}")
_EDGES = re.compile(r"(?P<start>\n*)(?P<text>.*?)(?P<end>\n*)", re.DOTALL)


def parted_escapes(source: Segment, target: Segment) -> list[Correction]:
    """`& lt;` becomes `&lt;`, which a later step may find to be part of a tag."""
    layout, edits = TaggedOffsets(target), []
    for match in find_parted_escapes(source, target):
        start, end = layout.of_text(*match.span())
        # Some tools number what they protect, and `& nbsp; 1;` would leave that number behind.
        number = _NUMBER_AFTER.match(target.text, match.end())
        if end - start == len(match.group()) and not (number and number[1] not in source.text):  # no tag stands in it
            edits.append(Correction(start, end, match.group().replace(" ", ""), RESPELLED))
    return edits


def icu_heads(source: Segment, target: Segment) -> list[Correction]:
    """The `count, plural` of each argument is restored, and so is a last brace that was lost."""
    written, original = target.render(), source.render()
    ours, theirs = list(_ICU_HEAD.finditer(original)), list(_ICU_HEAD.finditer(written))
    if not source.choices or len(ours) != len(theirs):
        return []
    by_name = {head[1]: head for head in ours}
    unused = iter([head for head in ours if head[1] not in {other[1] for other in theirs}])
    edits = []
    for head in theirs:
        own = by_name.get(head[1]) or next(unused, head)
        if own.groups() != head.groups() or head.group().count(",") < 2:
            edits.append(Correction(*head.span(), own.group(), RESPELLED))
    if written.count("{") == written.count("}") + 1 and original.endswith("}}") and not written.endswith("}}"):
        edits.append(Correction(len(written), len(written), "}", LIKELY))
    return edits


def icu_selectors(source: Segment, target: Segment) -> list[Correction]:
    """Unknown selectors become those that the target lacks, if they are as many."""
    originals, layout, edits = {choice.argument: choice for choice in source.choices}, TaggedOffsets(target), []
    for choice in target.choices:
        if (original := originals.get(choice.argument)) is None:
            continue
        known = [branch.selector for branch in original.branches]
        lacking = [each for each in known if each not in {branch.selector for branch in choice.branches}]
        unknown = [
            branch
            for branch in choice.branches
            if branch.selector not in known
            and (choice.kind == "select" or not _PLURAL_SELECTOR.fullmatch(branch.selector))
        ]
        for branch, selector in zip(unknown, lacking, strict=True) if len(unknown) == len(lacking) else ():
            start = target.text.rfind(branch.selector, 0, branch.start)
            confidence = DOUBTFUL if choice.kind == "select" and len(unknown) > 1 else LIKELY  # by their order alone
            edits.append(Correction(*layout.of_text(start, start + len(branch.selector)), selector, confidence))
    return edits


def with_branches_of(source: Segment, target: Segment) -> str:
    """The source, tagged, with the target's branches. One that only the target has is a copy of `other`."""
    written, layout = source.render(), TaggedOffsets(source)
    theirs = {choice.argument: choice for choice in target.choices}

    def at(offset: int) -> int:
        """The place in the tagged text after the tags that stand at the offset."""
        return layout.of_text(offset, offset)[0]

    def variant(start: int, end: int) -> str:
        text, done = "", layout.of_text(start, start)[1]
        for choice in source.choices:
            if start <= choice.start and choice.end <= end and choice.argument in theirs:
                text += written[done : at(choice.start)] + branches(choice, theirs[choice.argument])
                start, done = choice.end, at(choice.end - 1) + 1
        return text + written[done : at(end)]

    def branches(choice: Choice, other: Choice) -> str:
        own = {branch.selector: branch for branch in choice.branches}
        text = f"{{{choice.argument}, {choice.kind},"
        for selector, _, _ in other.branches:
            branch = own.get(selector) or own.get("other") or choice.branches[-1]
            text += f" {selector} {{{variant(branch.start, branch.end)}}}"
        return text + "}"

    return variant(0, len(source.text))


def _positional(segment: Segment) -> list[Mark]:
    keys = ((mark, mark.key) for mark in marks_of(segment))
    return [mark for mark, key in keys if isinstance(key, Argument) and key.family == "%" and key.is_positional]


def retyped_arguments(
    source: Segment, target: Segment, *, may_guess: bool, foreign: Collection[str] = ()
) -> list[Correction]:
    """A program fills in positional arguments in order, so each has the type of the source's in that position.

    Among several, another type may be all that shows another order. That is likely in Chinese, Hindi and the like.
    People mix up %s and %d. Any other that is `foreign`, as another source's is, has mostly come with that one's words.
    """
    ours, theirs, layout = _positional(source), _positional(target), TaggedOffsets(target)
    is_guess = len(ours) > 1 and not may_guess and has_caseless_letter(target.text)
    if len(ours) != len(theirs) or source.choices or _types(ours) == _types(theirs) or is_guess:
        return []
    retyped = [(own, mark) for own, mark in zip(ours, theirs, strict=True) if own.key != mark.key]
    if any(mark.written in foreign and not _is_slip(own.written, mark.written) for own, mark in retyped):
        return []
    return [Correction(*place, own.written, LIKELY) for own, mark in retyped if (place := layout.of_mark(mark))]


def _is_slip(own: str, other: str) -> bool:
    return own.lower() == other.lower() or {own[-1], other[-1]} == {"s", "d"}


def _types(marks: Sequence[Mark]) -> list[str]:
    return sorted(str(mark.key) for mark in marks)


def numbers_arguments(segment: Segment) -> bool:
    """Whether the segment shows that its program knows %1$s, which Python's and Microsoft's printf do not."""
    keys = (mark.key for mark in (marks_of(segment) if "%" in segment.text else ()))
    arguments = (key for key in keys if isinstance(key, Argument) and key.family == "%")
    return any((each.name or "").isdigit() or each.type == "@" for each in arguments)


def numbered(argument: str, number: int | str | None) -> str:
    """A positional argument of printf with a number: `%s` becomes `%2$s`."""
    return f"%{number}${argument[1:]}"


def numbered_arguments(source: Segment, target: Segment) -> list[Correction]:
    """`%d … %s` for the source's `%s … %d` becomes `%2$d … %1$s`."""
    ours, theirs, layout = _positional(source), _positional(target), TaggedOffsets(target)
    is_swapped = _types(ours) == _types(theirs) and [mark.key for mark in ours] != [mark.key for mark in theirs]
    if not is_swapped or source.choices:
        return []
    unused, edits = list(enumerate(ours, 1)), []
    for mark in theirs:
        if "*" in mark.written or not (place := layout.of_mark(mark)):
            return []
        number, own = next(each for each in unused if each[1].key == mark.key)
        unused.remove((number, own))
        edits.append(Correction(*place, numbered(mark.written, number), LIKELY))
    return edits


def changed_copies(source: Segment, target: Segment, protection: Protection) -> list[Correction]:
    """Copied text is restored, if each copy that the target lacks has a changed one in its place."""
    ours, theirs = _copies(source, protection), _copies(target, protection)
    lacking, changed = (
        [own[text] for text in own if text not in other] for own, other in ((ours, theirs), (theirs, ours))
    )
    if [span.name for span in lacking] != [span.name for span in changed]:
        return []
    edits = []
    for own, span in zip(lacking, changed, strict=True):
        start, end = TaggedOffsets(target).of_text(span.start, span.end)
        if end - start == span.end - span.start:  # no tag stands in it
            edits.append(Correction(start, end, source.written(own), RESPELLED if len(lacking) == 1 else LIKELY))
    return edits


def _copies(segment: Segment, protection: Protection) -> dict[str, Span]:
    raw = tuple(span for span in segment.spans if span.name == COPIED_ELEMENT)
    spans = protection.protect(Segment(segment.text, segment.tags, raw)).spans
    return {" ".join(decode(segment.written(span)).split()): span for span in spans}


def stray_characters(source: Segment, target: Segment, *, parses_xml: bool) -> list[Correction]:
    """The prose's &, < and % are escaped as the source would have them."""
    is_xml = any(mark.is_xml and mark.is_certain for mark in marks_of(source)) or "&amp;" in source.text
    escapes = [(_BARE_AMPERSAND, "&amp;"), (_BARE_BRACKET, "&lt;")] if is_xml and parses_xml else []
    layout = TaggedOffsets(target)
    edits = [
        Correction(*layout.of_text(*match.span()), escaped)
        for bare, escaped in escapes
        if not bare.search(source.text)
        for match in bare.finditer(target.text)
    ]
    is_format = any(isinstance(mark.key, Argument) and mark.key.family == "%" for mark in marks_of(source))
    if (is_format or "%%" in source.text) and not _BARE_PERCENT.search(source.text):
        edits += (Correction(*layout.of_text(*match.span(1)), "%%") for match in _BARE_PERCENT.finditer(target.text))
        written = target.render()
        encoded = (
            each for address in _ADDRESS.finditer(written) for each in _ENCODED.finditer(written, *address.span())
        )
        edits += (Correction(*each.span(1), "%%") for each in encoded if each[1])
    return edits


def edge_line_breaks(source: Segment, target: Segment) -> list[Correction]:
    """The line breaks at either end become the source's, if only one side has any.

    One that stood for the source's space becomes that space, since a program joins such a text to another.
    """
    ours, theirs = (_EDGES.fullmatch(each.render()) for each in (source, target))
    assert ours and theirs
    return [
        Correction(*theirs.span(edge), ours[edge] or " " * (has(ours["text"], " ") and not has(theirs["text"], " ")))
        for edge, has in (("start", str.startswith), ("end", str.endswith))
        if bool(ours[edge]) != bool(theirs[edge])
    ]
