"""Opening a placeholder such as {{PLURAL:$1|file|files}}, so that each of its variants is translated."""

import re
from dataclasses import replace

from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.escaping import with_prose_replaced
from mtrain_markup.markup.parsing import read_text
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Choice, Segment, Span
from mtrain_markup.markup.syntaxes import variants
from mtrain_markup.markup.target import Target
from mtrain_markup.text.plurals import added_categories, numbers_of

# Neither syntax has an escape that holds at every depth, so these become characters that look alike.
_RESERVED = {"'": "’", "|": "｜", "{": "｛", "}": "｝", "=": "＝", "#": "＃", "<": "＜"}
_IS_RESERVED = re.compile(r"''|['|{}=#<]")


def with_variants_opened(segment: Segment) -> Segment:
    """The segment with a choice for each placeholder that has variants."""
    spans, choices = list[Span](), list(segment.choices)
    for span in segment.spans:
        branches = variants.branches_of(segment.written(span)) if span.role == "value" else ()
        if not branches:
            spans.append(span)
            continue
        done = span.start
        choice = Choice(0, span.end - span.start, "", variants.VARIANTS, tuple(branches)).moved(span.start.__add__)
        for _, start, end in choice.branches:
            inner = read_text(Segment(segment.text[start:end]))
            spans.append(Span(done, start, "boundary", variants.VARIANTS))
            # A tag that is spelled as text has no offset in this text, so such a variant is copied.
            spans += (
                [Span(start, end, "copied", "code")]
                if inner.tags
                else [each.moved(start.__add__) for each in inner.spans]
            )
            done = end
        spans.append(Span(done, span.end, "boundary", variants.VARIANTS))
        choices.append(choice)
    if len(choices) == len(segment.choices):
        return segment
    return replace(segment, spans=tuple(spans), choices=tuple(sorted(choices)))


def as_variant(target: Target, source: Segment) -> Target:
    """A variant's translation, with no character that would end it."""
    return with_prose_replaced(target, source, _IS_RESERVED, lambda match: _RESERVED[match.group()[0]])


def lacking_variants(placeholder: str, languages: tuple[str, str]) -> list[Problem]:
    """A warning if the target's language counts in more ways than the source's, whose variants the translation has."""
    added = [each for each in added_categories(*languages, ordinal=False) if len(numbers_of(each, languages[1])) > 1]
    if not variants.is_plural(placeholder) or set(added) <= {"one"}:
        return []
    return [
        problem("plural-form", f"{short(placeholder)} has the source's variants. Add those that the language needs.")
    ]
