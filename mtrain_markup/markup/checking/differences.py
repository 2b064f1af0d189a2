"""Naming what became of the marks that have no counterpart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Iterator

from mtrain_markup.markup.checking.elements import CodeKey, ElementKey
from mtrain_markup.markup.checking.kinds import changed, problem, short
from mtrain_markup.markup.checking.marks import Mark
from mtrain_markup.markup.checking.matching import Correspondence
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.html import INLINE, LOOKS
from mtrain_markup.markup.result import Problem
from mtrain_markup.markup.segment import Argument, Segment, element_name
from mtrain_markup.markup.syntaxes import printf
from mtrain_markup.markup.syntaxes.variants import MAGIC_WORD

_SPACES_AND_QUOTES = re.compile(r"""[\s"'„“”‘’«»\\]""")
_DIGITS = re.compile(r"\d+")
_VARIABLE = re.compile(r"[:@!#^%|]\w|__\w")
_LINK = re.compile(r"\$t\(|@(?:\.\w+)?:")  # to another message, whose words a translator may as well write out
_DOLLAR_WORD = re.compile(r"\$\w+")
_COLON_WORD = re.compile(r":[^\W\d]\w+")
_PERCENT_WORD = re.compile(r"%[A-Za-z]{3,}")
_FEWEST_DIRECTIVES = 2
_MOST_SOUGHT = 50  # marks; each search reads the whole text


def differences(source: Segment, target: Segment, comparison: Correspondence) -> Iterator[Problem]:
    """Names what became of each unmatched mark, and pairs off those that are damaged but can be recognized."""
    if not comparison.missing and not comparison.surplus:
        return
    _forgive_readings(source, target, comparison)
    _forgive_glued_words(source, target, comparison)
    yield from _repeated(comparison)
    yield from _of_laravel(comparison)
    yield from _misspelled(target, comparison)
    yield from _exchanged(comparison)
    for mark in _leading(comparison.missing):
        if mark.written.startswith("$t(") and target.text.count("$t") > target.text.count("$t("):
            yield problem("mangled", f"{short(mark.written)} has lost its parentheses")
        elif _LINK.match(mark.written):
            yield problem("changed-code", f"{short(mark.written)} is not in the target; see that its words are")
        elif MAGIC_WORD.fullmatch(mark.written):  # it only chooses among words
            yield problem("missing-form", f"{short(mark.written)} is not in the target; see that its words suit all")
        elif mark.is_certain:
            yield problem("missing", f"{_shown(mark, comparison.missing)} is missing")
        elif _VARIABLE.match(mark.written):
            yield problem("changed-code", f"{short(mark.written)} is not in the target")
    known = {mark.key for mark in comparison.source if not mark.is_placeholder}
    # Where a source uses < or % for markup alone, whatever starts with one in the target is taken for markup too.
    initials = {mark.written[0] for mark in comparison.source if mark.is_xml or isinstance(mark.key, Argument)} - {"{"}
    initials -= {mark.written[0] for mark in comparison.source if not mark.is_certain and mark.written != "%%"}
    for mark in _leading(comparison.surplus):
        shown = _shown(mark, comparison.surplus)
        if not mark.is_certain and (mark.written[0] not in initials or _is_word_in_brackets(mark, comparison)):
            continue
        if mark.written == "%%" and mark.key not in known:  # the only way to write "per cent" as a symbol
            continue
        if MAGIC_WORD.fullmatch(mark.written) or _is_quoted_from(source, mark):
            continue
        if mark.key in known and " copyOf=" in mark.written:  # XLIFF 2's way to use a code twice
            continue
        if _LINK.match(mark.written):
            yield problem("changed-code", f"{shown} is not in the source; see that there is such a message")
        elif _DOLLAR_WORD.fullmatch(mark.written) and not any(each.written[0] == "$" for each in comparison.source):
            yield problem("changed-code", f"{shown} is not in the source")
        elif mark.key in known:
            yield problem("doubled", f"{shown} is there more often than in the source")
        elif not (isinstance(mark.key, CodeKey) and mark.key.is_annotation):  # a translator's comment
            yield problem("invented", f"{shown} is not in the source")


def _of_laravel(comparison: Correspondence) -> Iterator[Problem]:
    """A `:name` may be prose, but not where another has taken its place. `:Name` only capitalizes the value."""
    comparison.pair_off(lambda mark: bool(_COLON_WORD.fullmatch(mark.written)) and mark.written.lower())
    for ours, theirs in comparison.pair_off(lambda mark: bool(_COLON_WORD.fullmatch(mark.written))):
        yield _changed("changed-placeholder", ours, theirs)


def _is_quoted_from(source: Segment, mark: Mark) -> bool:
    """Whether it is prose of the source without its spaces, as `{}` is for "the first { } node"."""
    return mark.written[0] == "{" and mark.written not in source.text and mark.written in source.text.replace(" ", "")


def _is_word_in_brackets(mark: Mark, comparison: Correspondence) -> bool:
    """Whether a tag that is never closed, such as <Eingabetaste>, is no element of HTML or of the source."""
    name = element_name(mark.written).lower()
    names = {element_name(each.written).lower() for each in comparison.source if each.is_certain}
    return mark.written[0] == "<" and bool(name) and name not in names and name not in INLINE


def _leading(marks: list[Mark]) -> list[Mark]:
    """A pair is named once."""
    among = set(marks)
    return [mark for mark in marks if not (mark.follows_partner and mark.partner in among)]


def _shown(mark: Mark, among: list[Mark]) -> str:
    if mark.partner and mark.partner in among:
        return f"{short(mark.written)}…{short(mark.partner.written)}"
    return short(mark.written)


def _forgive_readings(source: Segment, target: Segment, comparison: Correspondence) -> None:
    """The same characters can be markup on one side and text on the other, by what stands around them."""
    written = source.render(), target.render()

    def is_on_both_sides(mark: Mark) -> bool:
        # A doubled % does make text of an argument with a name.
        texts = (each.replace("%%", "") for each in written) if mark.written.startswith("%(") else written
        return not (mark.is_xml and mark.is_certain) and len({each.count(mark.written) for each in texts}) == 1

    for marks in (comparison.missing, comparison.surplus):
        # Numbered by their position, arguments can differ though they are spelled alike.
        alike = [mark for mark in marks[:_MOST_SOUGHT] if comparison.keys[mark] == mark.key and is_on_both_sides(mark)]
        marks[:] = [mark for mark in marks if mark not in alike]


def _forgive_glued_words(source: Segment, target: Segment, comparison: Correspondence) -> None:
    """Among directives such as `%s`, `%mmode` is `%m` before a word, and no placeholder with a name."""
    directives = sum(isinstance(mark.key, Argument) and mark.written[0] == "%" for mark in comparison.source)
    if directives < _FEWEST_DIRECTIVES:
        return

    def is_glued(mark: Mark) -> bool:
        directive = mark.written[:2]
        return bool(_PERCENT_WORD.fullmatch(mark.written)) and source.text.count(directive) == target.text.count(
            directive
        )

    for marks in (comparison.missing, comparison.surplus):
        glued = list(filter(is_glued, marks[:_MOST_SOUGHT]))
        marks[:] = [mark for mark in marks if mark not in glued]


def _repeated(comparison: Correspondence) -> Iterator[Problem]:
    """A program fills a named placeholder as often as it is asked to."""
    keys = comparison.keys
    used = {keys[ours] for ours, theirs in comparison.counterparts.items() if _is_named(ours, keys[ours])}
    used -= {keys[mark] for mark in comparison.source if not mark.is_placeholder}
    for marks, how in ((comparison.missing, "less"), (comparison.surplus, "more")):
        yield from (
            problem("repeated", f"{short(mark.written)} is used {how} often than in the source")
            for mark in marks
            if keys[mark] in used and mark.is_certain
        )
        marks[:] = [mark for mark in marks if keys[mark] not in used]


def _is_named(mark: Mark, key: Hashable) -> bool:
    return mark.is_placeholder and not (isinstance(key, Argument) and key.name is None)


def squeezed(text: str) -> str:
    """What is left of markup whatever an engine did to its spaces, quotes, case, width and escaping."""
    return _SPACES_AND_QUOTES.sub("", unicodedata.normalize("NFKC", decode(decode(text)))).lower()


def _misspelled(target: Segment, comparison: Correspondence) -> Iterator[Problem]:
    def spelling(mark: Mark) -> Hashable:
        return not isinstance(mark.key, Argument) and squeezed(mark.written)

    for ours, theirs in comparison.pair_off(
        lambda mark: mark.is_certain and spelling(mark), lambda mark: not mark.follows_partner and spelling(mark)
    ):
        is_escaped = decode(decode(ours.written)) == decode(decode(theirs.written))
        yield _changed("escaped" if is_escaped else "mangled", ours, theirs)
    sought = [mark for mark in comparison.missing[:_MOST_SOUGHT] if mark.is_certain]
    if not sought:
        return
    text = target.text
    for span in reversed([mark.span for mark in comparison.target if mark.span and mark.is_certain][:_MOST_SOUGHT]):
        text = text[: span.start] + text[span.end :]
    plain, unescaped, seen = squeezed(text), decode(decode(text)), Counter[str]()
    for mark in sought:
        form = squeezed(mark.written)
        seen[form] += 1
        if len(form) > 1 and plain.count(form) >= seen[form]:
            comparison.missing.remove(mark)
            if mark.written in unescaped and mark.written not in text:
                yield problem("escaped", f"{short(mark.written)} is escaped, and has become text")
            else:
                yield problem("mangled", f"{short(mark.written)} is misspelled, and has become text")


def _exchanged(comparison: Correspondence) -> Iterator[Problem]:
    def tag(mark: Mark) -> Hashable:
        return mark.is_certain and not mark.is_placeholder and not mark.follows_partner and mark.kind

    def name(mark: Mark) -> Hashable:
        return tag(mark) and (mark.kind, _DIGITS.sub("", _name(mark)))

    def glued(mark: Mark) -> Hashable:
        return mark.is_placeholder and not isinstance(mark.key, Argument) and printf.glued_argument(mark.written)

    def look(mark: Mark) -> Hashable:
        return tag(mark) and (own := LOOKS.get(_name(mark).lower())) and (mark.kind, own)

    for ours, theirs in comparison.pair_off(name) + comparison.pair_off(look) + comparison.pair_off(tag):
        yield _changed(_kind_of_change(ours, theirs), ours, theirs)
    for ours, theirs in comparison.pair_off(glued):
        yield _changed("changed-code", ours, theirs)
    for ours, theirs in comparison.pair_off(lambda mark: mark.is_placeholder and mark.is_certain):
        yield _changed("changed-placeholder", ours, theirs)


def _name(mark: Mark) -> str:
    return element_name(mark.written) or mark.written


def _kind_of_change(ours: Mark, theirs: Mark) -> str:
    if isinstance(ours.key, CodeKey | ElementKey) and _name(ours) != _name(theirs):
        return "renamed"
    if isinstance(ours.key, CodeKey) or _DIGITS.sub("", ours.written) == _DIGITS.sub("", theirs.written):
        return "renumbered"
    return "changed-attribute" if isinstance(ours.key, ElementKey) and isinstance(theirs.key, ElementKey) else "renamed"


def _changed(kind: str, ours: Mark, theirs: Mark) -> Problem:
    return problem(kind, changed(ours.written, theirs.written))
