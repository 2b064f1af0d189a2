"""Sphinx's roles and links in a translation. Each may gain or lose its shown text, but it keeps its name and target."""

import re
from collections import Counter
from collections.abc import Iterator

from mtrain_markup.markup.checking.kinds import short
from mtrain_markup.markup.editing import only_tags
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import sphinx_roles

_ROLE = re.compile(r"(?::([\w.:+-]+):|\{([\w.:+-]+)\})`+(.*?)`+|`(.*)`:([\w.:+-]+):", re.DOTALL)
# Sphinx looks up what these hold. A term may be translated, since the glossary's is too.
_WITH_TARGET = re.compile(r".*:.*|ref|doc|numref|eq|any|download|func|meth|class|mod|attr|data|exc|obj|const|keyword")


def without_references(segment: Segment) -> Segment:
    """The segment without the tags that `reference_differences` compares."""
    return only_tags(segment, lambda index: segment.tags[index].syntax != sphinx_roles.NAME).segment


def reference_differences(source: Segment, target: Segment) -> Iterator[str]:
    ours, theirs = _references(source), _references(target)
    lost, added = _surplus(ours, theirs), _surplus(theirs, ours)
    for old, new in zip(lost, added, strict=False):
        yield f"Sphinx needs {short(old)}, which has become {short(new)}"
    yield from (f"Sphinx needs {short(old)}, which is missing" for old in lost[len(added) :])
    yield from (f"Sphinx does not expect {short(new)}, which is not in the source" for new in added[len(lost) :])


def _references(segment: Segment) -> list[tuple[str, str]]:
    """Each as what must stay of it, and as it is written."""
    written = [segment.written(span) for span in segment.spans if span.name == sphinx_roles.NAME]
    for tag in segment.tags:
        if tag.syntax == sphinx_roles.NAME and tag.kind == "open" and tag.partner is not None:
            closing = segment.tags[tag.partner]
            written.append(tag.markup + segment.text[tag.offset : closing.offset] + closing.markup)
    return [(_identity(each), each) for each in written if not each.endswith("`") or _ROLE.fullmatch(each)]


def _identity(written: str) -> str:
    if role := _ROLE.fullmatch(written):
        name, content = role[1] or role[2] or role[5], role[3] or role[4] or ""
        target = content.rpartition("<")[2].rstrip(">").lstrip("~!").removesuffix("()").rpartition(".")[2]
        return f"{name} {' '.join(target.lower().split())}" if _WITH_TARGET.fullmatch(name) else name
    return written if written.startswith(("|", "[")) else "link"


def _surplus(ours: list[tuple[str, str]], theirs: list[tuple[str, str]]) -> list[str]:
    counts, same, surplus = Counter(identity for identity, _ in theirs), set(theirs), []
    for identity, written in sorted(ours, key=lambda each: each not in same):
        counts[identity] -= 1
        if counts[identity] < 0:
            surplus.append(written)
    return surplus
