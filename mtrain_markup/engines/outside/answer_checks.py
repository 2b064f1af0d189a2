"""Telling the translation in an engine's answer from whatever else came with it."""

import math
import re
from typing import NamedTuple

from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.result import Problem

# What XML forbids, and byte order marks.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
UNKNOWN_CHARACTER = "\ufffd"

_UNKNOWN_ANGLE = re.compile(r"\ufffd(?=/?[gx]\d+/?>)")  # T5 has no < to start a short tag with
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_FENCED = re.compile(r"```(?:[\w-]*[ \t]*\r?\n)?(.*?)```", re.DOTALL)
_TRANSLATION = re.compile(r"translat|übersetz|tradu[ckzçit]|vertal|перев[ое]д|翻[訳译]", re.IGNORECASE)
_AGREEMENT = r"(?:sure|certainly|of course|okay|ok|absolutely|gerne?|natürlich|claro|bien sûr)\b"
_PRESENTING = r"(?:here(?: is| are| you|['’]s)|hier ist|aquí|voici)\b"
_LABEL = r"(?:answer|output|result|response|assistant|(?:in )?\w+(?:ish|man|nch|ese|ian|tch|eutsch))\W*[:：]"
_REMARK = r"(?:let me know|i hope (?:this|that)|hope (?:this|that) helps|feel free|would you like|if you (?:need|have))"
_NOTE = r"(?:note|explanation|hinweis|anmerkung|nota)\b\W*:"
_ANNOUNCEMENT = rf"(?:[^:：]{{0,80}}(?:{_TRANSLATION.pattern})|{_AGREEMENT}|{_PRESENTING})[^:：]{{0,60}}[:：]"
_LEAD_IN = re.compile(rf"[*#_ ]*(?:{_LABEL}|{_ANNOUNCEMENT})\**", re.IGNORECASE)
_FIRST_WORD = re.compile(rf"{_AGREEMENT}(?: thing)?[!.] ", re.IGNORECASE)
_OPENING_LINE = re.compile(rf".{{0,200}}[:：]\**|(?:{_AGREEMENT}|{_PRESENTING}).{{0,80}}[.!]|-{{3}}", re.IGNORECASE)
_CLOSING_LINE = re.compile(rf"[(*_\[]*(?:{_NOTE}|{_REMARK}|is there anything|-{{3}})", re.IGNORECASE)
_CLOSING_WORDS = re.compile(
    rf" (?:[(\[](?:{_NOTE}|{_TRANSLATION.pattern})[^()]*[)\]]|(?<=[.!?\"] )(?:{_NOTE}|{_REMARK}).*)$", re.IGNORECASE
)
_REFUSAL = re.compile(
    r"\bas (?:an ai|a translation engine)\b|"
    r"\bI(?: can ?not| can['’]t| won['’]t|['’]m unable to| am unable to) (?:help|assist|transl|comply)",
    re.IGNORECASE,
)
_HELP = re.compile(r"\b(?:hilf|helf|help|ayud|aid|assist|AI\b|KI\b)", re.IGNORECASE)
_QUOTED = re.compile(r"""(\*\*|["'„“‚‘«»「`])(.+?)(\*\*|["'“”‘’«»」`])""")
_SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
_WITHOUT_STOPS = re.compile("[\u0e00-\u0eff]")  # Thai and Lao
_SMALL_WORD = re.compile(r"\b[^\W\d_A-Z]{3,}\b")
_WIDE = re.compile("[\u2e80-\ud7ff]")  # one such character says as much as about three letters

# Lengths are counted in letters, and compared with the source's.
_FEWEST_LETTERS = 25  # below this, they say little
_SHORT, _SHORT_WITHOUT_END, _USUAL, _LONG, _RUNAWAY = 0.5, 1.0, 1.1, 2.2, 6
_FEWEST_WORDS, _MOST_COPIED = 4, 0.85


class Vetted(NamedTuple):
    """One line, and the doubts about it. It `fits` if its length suits its source's."""

    text: str
    problems: tuple[Problem, ...] = ()
    fits: bool = True


def vetted(source: str, answer: str) -> Vetted:
    """Raises a SegmentError if no translation can be told in the answer."""
    whole = UNWRITABLE.sub(" ", answer).strip()
    whole = _UNKNOWN_ANGLE.sub("<", whole) if "<" in source else whole
    text = _without_remarks(source, _only_line(source, _unwrapped(source, whole)))
    if not any(map(str.isalnum, text)):
        raise SegmentError("the engine's answer is empty")
    if _REFUSAL.search(text) and not any(each.search(source) for each in (_HELP, _TRANSLATION, _REFUSAL)):
        raise SegmentError(f"the engine refused: '{short(text)}'")
    misfit = _misfit(source, text)
    doubts = [misfit] if misfit else []
    if _is_untranslated(source, text):
        doubts.append("the engine gave the text back untranslated")
    problems = [problem("doubtful-answer", doubt) for doubt in doubts]
    if text != whole:
        before, _, after = whole.partition(text)
        problems.append(problem("chatter", f"the engine also wrote '{short(before + ' … ' + after)}'"))
    if UNKNOWN_CHARACTER in text and UNKNOWN_CHARACTER not in source:
        word = next(word for word in text.split() if UNKNOWN_CHARACTER in word)
        problems.append(problem("doubtful-answer", f"the engine could not write a character of '{short(word)}'"))
        text = text.replace(UNKNOWN_CHARACTER, "")
    return Vetted(text, tuple(problems), not misfit)


def _unwrapped(source: str, text: str) -> str:
    text = text if "</think>" in source else _THINKING.sub("", text)
    if "```" not in text or "```" in source:
        return text
    blocks: list[str] = _FENCED.findall(text)
    if len(blocks) != 1:
        raise SegmentError("the engine's answer has code fences, and no single translation in them")
    return blocks[0]


def _only_line(source: str, text: str) -> str:
    def is_about_translating(line: str) -> bool:
        return bool(_TRANSLATION.search(line)) and not _TRANSLATION.search(source)

    def closes(line: str) -> bool:
        return bool(_CLOSING_LINE.match(line)) or (is_about_translating(line) and not _LEAD_IN.match(line))

    lines = [line.strip() for line in text.split("\n") if line.strip()]
    while len(lines) > 1 and not (closes(lines[1]) and not is_about_translating(lines[0])):
        if not (_OPENING_LINE.fullmatch(lines[0]) or is_about_translating(lines[0])):
            raise SegmentError(f"the engine answered one line with {len(lines)}: '{short(text)}'")
        if (lead_in := _LEAD_IN.match(lines[0])) and _length(lines[0][lead_in.end() :]):
            break  # the translation is in that line
        del lines[0]
    return lines[0] if lines else ""


def _without_remarks(source: str, text: str) -> str:
    """Only what the source gives no reason for: it lacks such signs, and the rest is nearer to its length."""

    def has_more(signs: str) -> bool:
        return sum(map(text.count, signs)) > sum(map(source.count, signs))

    def nearer(rest: str) -> str:
        return rest.strip() if _length(rest) and _distance(source, rest) < _distance(source, text) else text

    if has_more(":：") and (lead_in := _LEAD_IN.match(text)):
        text = nearer(text[lead_in.end() :])
    if has_more(".!。！") and (first_word := _FIRST_WORD.match(text)):
        text = nearer(text[first_word.end() :])
    if has_more(".!?:([。！？：（"):
        text = nearer(_CLOSING_WORDS.sub("", text))
    if (quoted := _QUOTED.fullmatch(text)) and quoted[1] not in quoted[2] and not _QUOTED.fullmatch(source.rstrip(".")):
        return quoted[2].strip()
    return text


def _misfit(source: str, text: str) -> str | None:
    ours, theirs = _length(source), _length(text)
    if theirs > _RUNAWAY * max(ours, _FEWEST_LETTERS):
        raise SegmentError(f"the engine's answer is many times as long as the text: '{short(text)}'")
    if theirs > _LONG * ours + _FEWEST_LETTERS / 2:
        return "the translation is far longer than its source, and may say more"
    has_lost_end = _SENTENCE_END.search(source[-5:]) and text[-1].isalnum() and not _WITHOUT_STOPS.match(text[-1])
    fewest, share = (_FEWEST_LETTERS / 2, _SHORT_WITHOUT_END) if has_lost_end else (_FEWEST_LETTERS, _SHORT)
    if ours >= fewest and theirs < share * ours:
        return "the translation is shorter than its source, and may be cut off"
    return None


def _is_untranslated(source: str, text: str) -> bool:
    """Names and code are often copied, so only words in lower case count."""
    ours, theirs = set(_SMALL_WORD.findall(source)), _SMALL_WORD.findall(text)
    return len(theirs) >= _FEWEST_WORDS and sum(word in ours for word in theirs) > _MOST_COPIED * len(theirs)


def _distance(source: str, text: str) -> float:
    return abs(math.log((_length(text) + 1) / (_USUAL * _length(source) + 1)))


def _length(text: str) -> int:
    return sum(map(str.isalnum, text)) + 2 * len(_WIDE.findall(text))
