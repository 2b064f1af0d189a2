"""Telling the translation in an engine's answer from whatever else came with it."""

import re
from typing import NamedTuple

from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.result import Problem

# What XML forbids, and byte order marks.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")

_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w-]*[ \t]*\n)?(.*?)```", re.DOTALL)
_TRANSLATION = r"(?:translat|übersetz|tradu[ckzç]|vertal|перевод|翻[訳译])"
_AGREEMENT = r"(?:sure|certainly|of course|okay|ok|absolutely|gerne?|natürlich|claro|bien sûr)\b[^.!:]{0,60}[.!,]"
_LEAD_IN = re.compile(rf"[^:：]{{0,80}}{_TRANSLATION}[^:：]{{0,60}}[:：]\**\s*", re.IGNORECASE)
_OPENING_LINE = re.compile(rf".{{0,200}}[:：]\**|{_AGREEMENT}", re.IGNORECASE)
_REMARK = r"(?:let me know|i hope (?:this|that)|hope (?:this|that) helps|feel free|would you like|if you (?:need|have))"
_CLOSING_LINE = re.compile(rf"[(*_\[]*(?:(?:note|explanation|hinweis|anmerkung|nota)\b\W*:|{_REMARK}|-{{3}})", re.I)
_CLOSING_WORDS = re.compile(
    rf"\s+(?:\((?:note:|{_TRANSLATION})[^()]*\)|(?:let me know if|(?:i )?hope (?:this|that) helps).*)$", re.IGNORECASE
)
_REFUSAL = re.compile(r"\bas an ai\b|\bI(?: can ?not| can['’]t|['’]m unable to| am unable to) (?:help|assist|transl)")
_ASKS_FOR_HELP = re.compile(r"\b(?:hilf|helf|help|ayud|aid|assist|sag|wissen|hoff|esp[eè]r)", re.IGNORECASE)
_QUOTES = "\"'„“”‚‘’«»「」`"
_WIDE = re.compile("[\u2e80-\ud7ff]")  # one such character says as much as about three letters
_FEWEST_LETTERS = 25  # below this, lengths say little
_SHORT, _LONG, _RUNAWAY = 0.45, 2.5, 6


class Vetted(NamedTuple):
    """One line, and the doubts about it. It `fits` if its length suits its source's."""

    text: str
    problems: tuple[Problem, ...] = ()
    fits: bool = True


def vetted(source: str, answer: str) -> Vetted:
    """Raises a SegmentError if no translation can be told in the answer."""
    whole = UNWRITABLE.sub(" ", answer).strip()
    text = whole if "</think>" in source else _THINKING.sub("", whole)
    if "```" in text and "```" not in source:
        blocks = _FENCED.findall(text)
        if len(blocks) != 1:
            raise SegmentError("the engine's answer has code fences, and no single translation in them")
        text = blocks[0]
    text = _without_remarks(source, _only_line(text))
    if not any(map(str.isalnum, text)) and any(map(str.isalnum, source)):
        raise SegmentError("the engine's answer is empty")
    problems = _doubts(source, text)
    fits = not problems or text == source
    if text != whole:
        before, _, after = whole.partition(text)
        problems.append(problem("chatter", f"the engine also wrote '{short(before + ' … ' + after)}'"))
    return Vetted(text, tuple(problems), fits)


def _only_line(text: str) -> str:
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    while len(lines) > 1 and _OPENING_LINE.fullmatch(lines[0]) and not _CLOSING_LINE.match(lines[1]):
        del lines[0]
    if len(lines) > 1 and not _CLOSING_LINE.match(lines[1]):
        raise SegmentError(f"the engine answered one line with {len(lines)}: '{short(text)}'")
    return lines[0] if lines else ""


def _without_remarks(source: str, text: str) -> str:
    """Only what the source gives no reason for."""
    has_more_colons = text.count(":") + text.count("：") > source.count(":") + source.count("：")
    if has_more_colons and (lead_in := _LEAD_IN.match(text)):
        text = text[lead_in.end() :]
    if "(" not in source and not _ASKS_FOR_HELP.search(source):
        text = _CLOSING_WORDS.sub("", text)
    is_quoted = len(text) > 2 and text[0] in _QUOTES and text[-1] in _QUOTES
    if is_quoted and source[0] not in _QUOTES and source[-1] not in _QUOTES and text[0] not in text[1:-1]:
        text = text[1:-1]
    return text.strip()


def _doubts(source: str, text: str) -> list[Problem]:
    ours, theirs = _length(source), _length(text)
    if theirs > _RUNAWAY * max(ours, _FEWEST_LETTERS):
        raise SegmentError(
            f"the engine's answer is {theirs // max(ours, 1)} times as long as the text: '{short(text)}'"
        )
    if _REFUSAL.search(text) and not _ASKS_FOR_HELP.search(source) and not re.search(_TRANSLATION, source, re.I):
        raise SegmentError(f"the engine refused: '{short(text)}'")
    if ours >= _FEWEST_LETTERS and theirs < _SHORT * ours:
        return [problem("doubtful-answer", "the translation is far shorter than its source, and may be cut off")]
    if theirs > _LONG * ours + _FEWEST_LETTERS / 2:
        return [problem("doubtful-answer", "the translation is far longer than its source, and may say more")]
    if ours >= _FEWEST_LETTERS and text == source:
        return [problem("doubtful-answer", "the engine gave the text back untranslated")]
    return []


def _length(text: str) -> int:
    return sum(map(str.isalnum, text)) + 2 * len(_WIDE.findall(text))
