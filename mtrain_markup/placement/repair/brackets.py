"""Markup whose name is right, but whose brackets, slash or sign a person has mistyped."""

import re
from collections import Counter

from mtrain_markup.markup.checking.marks import marks_of
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement.repair.placeholders import apart, unmatched
from mtrain_markup.placement.repair.revision import RESPELLED, Correction
from mtrain_markup.scripts import is_spaced_letter, may_cling

_MOST_SOUGHT = 20  # names; each search reads the whole text
_NAMED = re.compile(r"(?P<sign>[%$]?)(?P<opening>\{\{?|\() ?(?P<name>\w[\w.]*) ?(?:\}\}?|\))(?P<type>[sd]?)")
_SIGN, _OPENING, _CLOSING = "[%$&％٪]", r"[(\[{（｛]", r"[)\]}）｝]"
_UNSEEN = r"[\u200b-\u200f\u202a-\u202e\u2066-\u2069]*"
_EVIDENCE = re.compile(r"[%$％٪{}｛｝]|\)[sd]$|\(\(|\[\[")  # `(name)` is prose
_END_TAG = re.compile(r"</([\w:.-]+)>")


def around_names(source: Segment, target: Segment) -> list[Correction]:
    """`(%name)s`, `%{name}s` and `s(name)%` become `%(name)s`, and `{{name]]` becomes `{{name}}`."""
    written, edits = target.render(), list[Correction]()
    missing = Counter(mark.written for mark in unmatched(source, target).missing[:_MOST_SOUGHT])
    for own, count in missing.items():
        if not (parts := _NAMED.fullmatch(own)):
            continue
        found = [each for each in _misspellings_of(parts).finditer(written) if _EVIDENCE.search(each[0])]
        if _open_parentheses(written) == 0 and any(_open_parentheses(each[0]) for each in found):
            continue  # one of them is the prose's
        if len(found) == count and all(each[0] != own and _ends_a_word(each, parts["type"]) for each in found):
            edits += (Correction(*each.span(), own, RESPELLED) for each in found)
            is_apart = f" {own}" in source.text
            glued = (each.start() for each in found if is_apart and _has_lost_its_space(each))
            edits += (Correction(at, at, " ") for at in glued)
    return apart(edits)


def _misspellings_of(parts: re.Match[str]) -> re.Pattern[str]:
    """It takes no more brackets than the placeholder has, so that those of the prose stay."""
    name, letter = re.escape(parts["name"]), parts["type"]
    before, after = f"{_OPENING} ?", f"(?: ?{_CLOSING})?"
    if parts["opening"] == "{{":
        before, after = r"(?:[{｛] ?){1,2}|\(\(|\[\[", r"(?:\)\)|\]\]|(?: ?[}｝]){0,2})"
    if parts["sign"]:
        before = f"{_SIGN}[ .]?{_OPENING} ?|{_OPENING}?{_SIGN}|{before}"
    if letter:
        after = rf"(?: ?{_CLOSING})?(?:{letter}%?| {letter}(?!\w)|%)?"
    mirrored = rf"(?<![A-Za-z]){letter}%?\({name}\)%?|%{letter}\({name}\)" if letter else rf"\}}+{name}\{{+"
    whole_name = rf"{_UNSEEN}{name}(?={letter}(?!\w)|\W|$){_UNSEEN}"
    return re.compile(rf"{mirrored}|(?:{before}|(?<![\w.])){whole_name}{after}")


def _open_parentheses(text: str) -> int:
    return text.count("(") - text.count(")")


def _ends_a_word(match: re.Match[str], letter: str) -> bool:
    """Without its type, `%(name)` cannot be told from the letters after it: they may be a suffix, or the type."""
    following = match.string[match.end() : match.end() + 1]
    return not letter or match[0].endswith(letter) or not following.isalpha() or may_cling(following)


def _has_lost_its_space(match: re.Match[str]) -> bool:
    """An engine takes the % for a percentage, and moves it to the word before, or drops it with its space."""
    before = match.string[: match.start()][-1:]
    if before == "}":
        return match[0][0] == "{"
    return is_spaced_letter(before) and not may_cling(before) and before.islower() and match[0][:2] not in ("%(", "%{")


def end_tags(source: Segment, target: Segment) -> list[Correction]:
    """Where a pair is open and has no end tag, `<b>`, `<b/>` and `<\\b>` are that end tag."""
    ours, theirs = (Counter(mark.written for mark in marks_of(each)) for each in (source, target))
    written, original, edits = target.render(), source.render(), list[Correction]()
    for closing, count in list((ours - theirs).items())[:_MOST_SOUGHT]:
        if not (name := _END_TAG.fullmatch(closing)):
            continue
        own = re.escape(name[1])
        halves = re.compile(rf"<{own}(?:\s[^<>]*)?(?<!/)>|</{own}>|<{own} ?/>|<\\{own}>|<{own}/{own}>|>/{own}>")
        wanted, found = halves.findall(original), list(halves.finditer(written))
        if len(wanted) != len(found) or any(each != closing for each in wanted[1::2]) or closing in wanted[::2]:
            continue
        wrong = [each for each in found[1::2] if each[0] != closing]
        starts_are_right = sorted(each[0] for each in found[::2]) == sorted(wanted[::2])
        if starts_are_right and len(wrong) == count and not any(map(_starts_words, wrong)):
            edits += (Correction(*each.span(), closing, RESPELLED) for each in wrong)
    return edits


def _starts_words(tag: re.Match[str]) -> bool:
    """Whether it has attributes or clings to the next word alone, as a second start tag does."""
    before, after = tag.string[: tag.start()][-1:], tag.string[tag.end() : tag.end() + 1]
    return "=" in tag[0] or (before == " " and after.isalnum())
