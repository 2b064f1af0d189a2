"""Plural forms outside ICU: those parted by |, as in Laravel and Vue I18n, and those with a unit each."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain

from mtrain_markup.markup.checking.marks import Mark, marks_of
from mtrain_markup.markup.checking.matching import compare
from mtrain_markup.markup.editing import between, excerpt, of_text
from mtrain_markup.markup.segment import Argument, Segment, Span
from mtrain_markup.markup.syntaxes import icu

_MOST_FORMS = 10
_LONGEST_COMPARED = 300  # letters
_LEAST_LIKENESS = 0.5  # of "person" and "people"
_COUNT = re.compile(r"n|\d+|.*(?:count|num|total|amount|quantity).*", re.IGNORECASE)
_PLURAL_NOUN = re.compile(r" (?:[a-z]+(?<!ed) )??[A-Za-z]+s\b")  # as in {n} files and {n} new files
_NAME = re.compile(r"[%$]?\{*-? ?\$?L?(\w+) ?(?:,[^{}]*)?\}*[%$]?")  # in {{count}}, %{count}, $COUNT$ or %1


def differ_in_number(source: Segment, target: Segment) -> bool:
    """Whether both are plural forms, and one language has more of them. The items of a menu are not worded alike."""
    if "|" not in source.text and "|" not in target.text:
        return False
    ours, theirs = _count(source), _count(target)
    if ours == theirs or max(ours, theirs) > _MOST_FORMS or source.choices or target.choices:
        return False
    one, other = map(_letters, divided(source if ours > 1 else target)[-2:])
    return bool(one) and SequenceMatcher(None, one, other, autojunk=False).ratio() >= _LEAST_LIKENESS


def divided(segment: Segment) -> list[Segment]:
    bars = [of_text(segment, span.start, span.end) for span in segment.spans if span.name == "bar"]
    return [excerpt(segment, stretch).segment for stretch in between(segment, bars)]


def _count(segment: Segment) -> int:
    return 1 + sum(span.name == "bar" for span in segment.spans)


def _letters(form: Segment) -> str:
    taken = {offset for span in form.spans for offset in range(span.start, span.end)}
    letters = (each for offset, each in enumerate(form.text) if offset not in taken and each.isalpha())
    return "".join(letters).lower()[:_LONGEST_COMPARED]


def hides_number(form: Segment, general: Segment) -> bool:
    """Whether a plural form has fewer values than the general one, as "One file" has beside "%d files"."""
    return _count_values(form) < _count_values(general)


def lacks_number(form: Segment, general: Segment) -> bool:
    """Whether what the form hides is a number."""
    if count_numbers(form) >= count_numbers(general) or not hides_number(form, general):
        return False
    # Between a digit and letters, as in 5%dx, a directive is not read as one, though a program fills it in.
    ours, theirs = general.render(), form.render()
    return any(theirs.count(mark.written) < ours.count(mark.written) for mark in marks_of(general))


def _count_values(segment: Segment) -> int:
    """A placeholder with a name counts once, however often it stands."""
    keys = [mark.key for mark in marks_of(segment) if mark.is_placeholder]
    keys += [span.argument for span in segment.spans if span.name == icu.NUMBER_SIGN]
    positional = [key for key in keys if isinstance(key, Argument) and key.is_positional]
    named = {key.name if isinstance(key, Argument) else key for key in keys if key not in positional}
    return len(positional) + len(named) + sum(tag.role == "value" for tag in segment.tags)


def without_number(ours: list[Mark], theirs: list[Mark]) -> tuple[list[Mark], list[Mark]]:
    """Either side may say "one file" where the other shows the number."""
    comparison = compare(ours, theirs)
    unmatched = comparison.missing + comparison.surplus
    if len(unmatched) != 1 or not _is_number(unmatched[0], ours if comparison.missing else theirs):
        return ours, theirs
    if comparison.surplus and any(mark.key == unmatched[0].key for mark in ours):  # a second %d has no argument
        return ours, theirs
    return [mark for mark in ours if mark not in unmatched], [mark for mark in theirs if mark not in unmatched]


def number_in(general: Segment, sources: Sequence[Segment]) -> str | None:
    """The name of the argument that a plural counts. Its name tells it, or else an English plural after it."""
    named = {name: span for span in general.spans if (name := _name_of(general, span))}

    def is_before_plural(span: Span) -> bool:
        noun = _PLURAL_NOUN.match(general.text, span.end)
        return bool(noun and any(noun[0] not in each.text for each in sources))

    by_name = (name for name in named if not name.isdigit() and _COUNT.fullmatch(name))
    return next(chain(by_name, (name for name, span in named.items() if is_before_plural(span))), None)


def without_value(segment: Segment, name: str) -> Segment:
    """The segment in which the placeholders of this name are text, or the same object if it has none."""
    kept = tuple(span for span in segment.spans if _name_of(segment, span) != name)
    return segment if len(kept) == len(segment.spans) else replace(segment, spans=kept)


def _name_of(segment: Segment, span: Span) -> str | None:
    if span.argument:
        return span.argument.name
    return found[1] if span.name == "placeholder" and (found := _NAME.fullmatch(segment.written(span))) else None


def without_borrowed(theirs: list[Mark], ours: list[Mark], message: Segment) -> list[Mark]:
    """A program gives all forms the same named arguments, so a form may show one that only another has."""
    named = {mark.key for mark in marks_of(message) if mark.is_placeholder}
    named -= {key for key in named if isinstance(key, Argument) and key.is_positional}
    borrowed = named.difference(mark.key for mark in ours)
    return [mark for mark in theirs if mark.key not in borrowed]


def _is_number(mark: Mark, among: list[Mark]) -> bool:
    """An unnumbered argument can only be left out if no other follows it."""
    key, arguments = mark.key, [each for each in among if isinstance(each.key, Argument)]
    if not isinstance(key, Argument):
        name = _NAME.fullmatch(mark.written) if mark.is_placeholder and mark.is_certain else None
        return bool(name and _COUNT.fullmatch(name[1]))
    if not (key.name or mark is arguments[-1]):
        return False
    if key.type.endswith(("d", "u")):
        return True
    return bool(_COUNT.fullmatch(key.name)) if key.name else len(arguments) == 1 and key.type != "@"


def count_numbers(segment: Segment) -> int:
    marks = marks_of(segment)
    return sum(_is_number(mark, marks) for mark in marks)
