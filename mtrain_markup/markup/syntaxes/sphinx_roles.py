"""What Sphinx's roles show, be they spelled :role:`…` as in reStructuredText, or {role}`…` as in MyST."""

import re
from dataclasses import replace

from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.target import Target

NAME = "role"

# All that these hold is words for the reader.
_OF_WORDS = re.compile(r"guilabel|menuselection|dfn|emphasis|strong|title(?:-reference)?|term|bdg(?:-(?!link|ref).*)?")
# In these, angle brackets are part of the code.
_OF_CODE = re.compile(r"code|literal|math|samp|file|kbd|command|regexp|raw.*|.*html.*|eval.*|glue.*")
# These show their text as code, so all but several plain words is a name or a call.
_OF_OBJECTS = re.compile(r"(?:\w+:)*(?:func|meth|class|mod|attr|data|exc|obj|const|type|option|envvar|member|macro)")
_WORDS = re.compile(r"[\w'’.-]+(?:,?\s+[\w'’.-]+)+")
_TARGET = re.compile(r"\s*<[^<>]+>\Z")
_EXPLANATION = re.compile(r"\((.+)\)\Z", re.DOTALL)


def shown_range(role: str, content: str) -> tuple[int, int] | None:
    """Where a role's content has words to translate, as `the guide <intro>` has before its target."""
    if _OF_CODE.fullmatch(role):
        return None
    if role == "abbr":
        return match.span(1) if (match := _EXPLANATION.search(content)) else None
    if content.endswith(">") and (target := _TARGET.search(content, len(content[: content.rfind("<")].rstrip()))):
        is_name = _OF_OBJECTS.fullmatch(role) and not _WORDS.fullmatch(content, 0, target.start())
        return (0, target.start()) if target.start() and not is_name else None
    return (0, len(content)) if _OF_WORDS.fullmatch(role) else None


def with_targets(result: Target, source: Segment) -> Target:
    """A term and a named link are found by their words. Once those change, the old ones become their target."""
    closings = {}
    for tag in source.tags:
        if tag.syntax == NAME and tag.kind == "open" and tag.partner is not None:
            closing = source.tags[tag.partner]
            words = " ".join(source.text[tag.offset : closing.offset].split())
            if "term" in tag.markup and "<" not in closing.markup:
                closings[tag.partner] = words, f" <{words}>{closing.markup}"
            elif closing.markup == "`_":
                closings[tag.partner] = words, f" <{words}_>`_"
    tags, text = list(result.tags), result.segment.text
    for index, tag in enumerate(result.segment.tags):
        if (origin := result.origins[index]) in closings and tag.partner is not None:
            words, closing_with_target = closings[origin]
            if text[result.segment.tags[tag.partner].offset : tag.offset] != words:
                tags[index] = replace(tags[index], tag=closing_with_target)
    return result.respelled(tags)
