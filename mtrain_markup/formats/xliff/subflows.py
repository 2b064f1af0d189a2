"""The text in <sub>, which stands inside native code, as a picture's description does."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from mtrain_markup.formats.xml.content import has_text
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import XML, Segment
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.markup.target import Target
from mtrain_markup.markup.xml_tags import local_name

_QUOTES = {'="': ('"', "&amp;quot;"), "=&quot;": ('"', "&amp;quot;"), "='": ("'", "&amp;#39;")}


class Subflow(NamedTuple):
    """The content of a <sub>, and where it starts in the markup of the segment's tag with this index."""

    tag: int
    start: int
    content: str


def find_subflows(source: Segment) -> list[Subflow]:
    """Those with text, unless their code is in text that must be copied."""
    found = [
        Subflow(index, start, content)
        for index, tag in enumerate(source.tags)
        if tag.syntax == XML and "sub>" in tag.markup and local_name(tag) in ("ph", "bpt", "ept", "it")
        for start, content in _contents(tag.markup)
        if has_text(content)
    ]
    copied = Protection().element_contents(source) if found else []
    return [each for each in found if not any(span.start < source.tags[each.tag].offset < span.end for span in copied)]


def _contents(code: str) -> Iterator[tuple[int, str]]:
    skipped = code.index(">") + 1
    inside = xml.read(code[skipped : code.rindex("</")], bare_native_code=True)
    start = 0
    for tag in inside.tags:
        if local_name(tag) == "sub" and tag.kind == "open":
            start = skipped + tag.offset + len(tag.markup)
        elif local_name(tag) == "sub" and tag.kind == "close":
            yield start, code[start : skipped + tag.offset]
        skipped += len(tag.markup)


def with_subflows(result: Target, subflows: Sequence[Subflow], translations: Sequence[Target]) -> Target:
    """The result with the finished translation of each subflow in its code."""
    if not subflows:
        return result
    placements = []
    for placed in result.tags:
        markup = placed.tag
        for subflow, translation in reversed(list(zip(subflows, translations, strict=True))):
            # In a memory's match, the code may have its translation already.
            if subflow.tag == placed.source_index and placed.tag.startswith(f"{subflow.content}</", subflow.start):
                before, after = markup[: subflow.start], markup[subflow.start + len(subflow.content) :]
                markup = before + _quoted(translation, before[: before.rindex("<")]) + after
        placements.append(replace(placed, tag=markup))
    problems = [problem for each in (result, *translations) for problem in each.problems]
    return replace(result.with_tags(placements), problems=tuple(problems))


def doubt_copied_subflows(source: Segment, present: Collection[int], result: Target) -> Target:
    """A code that is added to a finished translation brings its subflows in the source's language."""
    added = {placed.source_index for placed in result.tags if placed.offset is not None} - set(present)
    problems = (
        Problem("untranslated", "warning", f"Translate '{subflow.content}' in the <sub> of an added code.")
        for subflow in find_subflows(source)
        if subflow.tag in added
    )
    return replace(result, problems=(*result.problems, *problems))


def _quoted(translation: Target, native_code_before: str) -> str:
    """In the value of an HTML attribute, its quotation mark would end it."""
    for opening, (mark, reference) in _QUOTES.items():
        if native_code_before.endswith(opening) and not translation.tags:
            return translation.render().replace(mark, reference)
    return translation.render()
