"""Telling the translation in an engine's answer from whatever else came with it."""

import math
import re
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from mtrain_markup.engines.outside import refusals, untranslated
from mtrain_markup.errors import SegmentError
from mtrain_markup.markup.checking.kinds import problem, short
from mtrain_markup.markup.result import Problem
from mtrain_markup.text.languages import base_language

# What XML forbids, and byte order marks.
UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")
UNKNOWN_CHARACTER = "\ufffd"

_UNKNOWN_ANGLE = re.compile(r"\ufffd(?=/?[gx]\d+/?>)")  # T5 has no < to start a short tag with
_THINKING = re.compile(r"\A.*</think>", re.DOTALL)
_CONTROL_TOKEN = re.compile(r"(?<![A-Za-z0-9/])/(?:no_?)?think\b|/no_think\b|<\|\w{1,30}\|>|</?(?:end_of_turn|eos)>")
# The bytes of UTF-8 read as Latin-1 or Windows-1252, as in Ã¤ and â€™.
_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = re.compile(
    rf"(?<![A-Z])[ÂÃ]{_CONTINUATION}|(?<=[a-z])[ÄÅ]{_CONTINUATION}|â[€\x80]|[A-Z]Ã{_CONTINUATION}[a-z]|"
    rf"(?:[Î-Ù]{_CONTINUATION}|[à-í]{_CONTINUATION}{{2}}){{2}}|[\ud800-\udfff]|\x00.\x00.\x00"
)
_LOST_LETTER = re.compile(r"[^\W\d_]\?{1,2}[a-z]+\b(?![=/])|(?<!\S)\?[a-z]{3}|\?{3}")  # as in Schlie?en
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
_QUOTED = re.compile(r"""(\*\*|["'„“‚‘«»「`])(.+?)(\*\*|["'“”‘’«»」`])""")
_JSON_LIST = re.compile(r'\[\s*"([^"\\]+)"\s*\]')
_IDENTIFIER = re.compile(r"[A-Za-z][a-z\d]+(?:[A-Z][a-z\d]+){2,}|[a-z\d]+(?:_[a-z\d]+)+")
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_A-Za-z]")  # A stand-in such as X1 has none.
_SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
_WITHOUT_STOPS = re.compile("[\u0e00-\u0eff]")  # Thai and Lao
_WIDE = re.compile("[\u2e80-\ud7ff]")  # one such character says as much as about three letters
_KANA = re.compile("[\u3041-\u30ff]")  # and one of these half as much

_MOST_WORDS_OF_A_LABEL = 5

# Lengths are counted in letters, and compared with the source's.
_FEWEST_LETTERS = 25  # below this, they say little
_SHORT, _SHORT_WITHOUT_END, _USUAL, _LONG, _RUNAWAY = 0.5, 1.0, 1.1, 2.2, 6


class Vetted(NamedTuple):
    """The translation in an answer, and the doubts about it. It `fits` if its length suits its source's."""

    text: str
    problems: tuple[Problem, ...] = ()
    fits: bool = True


def vetted(source: str, answer: str, languages: tuple[str, str]) -> Vetted:
    """The translation that the answer holds. It raises a SegmentError if there is none."""
    if not answer.isascii() or "\x00" in answer:
        _check_encoding(source, answer)
    whole = UNWRITABLE.sub(" ", answer).strip()
    whole = _UNKNOWN_ANGLE.sub("<", whole) if "<" in source else whole
    text = _without_remarks(source, _only_line(source, _unwrapped(source, whole)), languages)
    if not any(map(str.isalnum, text)):
        raise SegmentError("the engine's answer is empty")
    if refusals.is_error_message(source, text, languages[1]):
        raise SegmentError(f"the engine answered with an error message: '{short(text)}'")
    misfit = _misfit(source, text)
    doubts = [
        misfit or _doubt_of_words(source, text),
        _doubt_of_refusal(source, text, languages),
        _doubt_of_language(source, text, languages),
    ]
    if "?" in text and "?" not in source and (lost := _LOST_LETTER.search(text)):
        doubts.append(f"the engine could not write a character of '{short(lost[0])}'")
    problems = [problem("doubtful-answer", doubt) for doubt in doubts if doubt]
    if text != whole:
        before, _, after = whole.partition(text)
        problems.append(problem("chatter", f"the engine also wrote '{short(before + ' … ' + after)}'"))
    if UNKNOWN_CHARACTER in text and UNKNOWN_CHARACTER not in source:
        word = next(word for word in text.split() if UNKNOWN_CHARACTER in word)
        problems.append(problem("doubtful-answer", f"the engine could not write a character of '{short(word)}'"))
        text = text.replace(UNKNOWN_CHARACTER, "")
    return Vetted(text, tuple(problems), not misfit)


def _check_encoding(source: str, answer: str) -> None:
    if _MOJIBAKE.search(answer) and not _MOJIBAKE.search(source):
        raise SegmentError(f"the engine's answer is wrongly encoded: {short(answer)!a}")


def _doubt_of_words(source: str, text: str) -> str | None:
    """A language model that is told a text's key may answer with that key, or with the text's placeholders alone."""
    if _IDENTIFIER.fullmatch(text) and text not in source and not _IDENTIFIER.search(source):
        return f"the engine answered with a key or another identifier: '{short(text)}'"
    if _WORD.search(source) and not _WORD.search(text):
        return "the engine left out all the words"
    return None


def _doubt_of_refusal(source: str, text: str, languages: tuple[str, str]) -> str | None:
    """It raises a SegmentError for a refusal that cannot be a translation of the source."""
    if not refusals.is_refusal(text) or refusals.is_refusal(source):
        return None
    if refusals.may_say_so(source, languages[0]):
        return f"the engine may have refused: '{short(text)}'"
    raise SegmentError(f"the engine refused: '{short(text)}'")


def _doubt_of_language(source: str, text: str, languages: tuple[str, str]) -> str | None:
    if base_language(languages[0]) == base_language(languages[1]):
        return None
    is_english = untranslated.is_english(text, languages)
    if (is_english and text == source) or untranslated.is_copy(source, text, languages):
        return "the engine gave the text back untranslated"
    return "the engine answered in English" if is_english else None


def _unwrapped(source: str, text: str) -> str:
    text = text if "</think>" in source else _THINKING.sub("", text)
    if "<think>" in text and "<think>" not in source:
        raise SegmentError("the engine's answer ends before it has finished thinking")
    text = _CONTROL_TOKEN.sub(lambda token: token[0] if token[0] in source else "", text)
    if "[" not in source and (only_item := _JSON_LIST.fullmatch(text.strip())):
        return only_item[1]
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
        if (lead_in := _LEAD_IN.match(lines[0])) and count_letters(lines[0][lead_in.end() :]):
            break  # the translation is in that line
        del lines[0]
    return lines[0] if lines else ""


def _without_remarks(source: str, text: str, languages: tuple[str, str]) -> str:
    """The text without remarks around it. One is removed only if the source lacks its punctuation.

    Unless it is a lead-in for sure, the rest must also be nearer to the source's length.
    """

    def has_more(marks: str) -> bool:
        return sum(map(text.count, marks)) > sum(map(source.count, marks))

    def nearer(rest: str) -> str:
        return rest.strip() if count_letters(rest) and _distance(source, rest) < _distance(source, text) else text

    if has_more(":：") and (rest := _after_sure_lead_in(source, text, languages)):
        text = rest
    elif has_more(":：") and (lead_in := _LEAD_IN.match(text)):
        text = nearer(text[lead_in.end() :])
    if has_more(".!。！") and (first_word := _FIRST_WORD.match(text)):
        text = nearer(text[first_word.end() :])
    if has_more(".!?:([。！？：（"):
        text = nearer(_CLOSING_WORDS.sub("", text))
    if (quoted := _QUOTED.fullmatch(text)) and quoted[1] not in quoted[2] and not _QUOTED.fullmatch(source.rstrip(".")):
        return quoted[2].strip()
    return text


def _after_sure_lead_in(source: str, text: str, languages: tuple[str, str]) -> str | None:
    """What follows a label such as `Deutsch:` or `Übersetzung:`, if the source speaks of neither."""
    label, rest = re.split("[:：]", text, maxsplit=1)
    if len(label.split()) > _MOST_WORDS_OF_A_LABEL or not count_letters(rest):
        return None
    for subject in (_TRANSLATION, _language_names(*languages)):
        if subject.search(label) and not subject.search(source):
            return (rest.lstrip("*") if label.startswith("*") else rest).strip()
    return None


@cache
def _language_names(source: str, target: str) -> re.Pattern[str]:
    """The target language's names: its own, the English one and that in the source language."""
    from babel import Locale, UnknownLocaleError  # slow to import

    names = set()
    for language in map(base_language, ("en", source, target)):
        with suppress(UnknownLocaleError, ValueError):
            names.add(Locale(language).languages.get(base_language(target)))
    return re.compile("|".join(re.escape(name) for name in names if name) or "(?!)", re.IGNORECASE)


def _misfit(source: str, text: str) -> str | None:
    ours, theirs = count_letters(source), count_letters(text)
    if theirs > _RUNAWAY * max(ours, _FEWEST_LETTERS):
        raise SegmentError(f"the engine's answer is many times as long as the text: '{short(text)}'")
    if theirs > _LONG * ours + _FEWEST_LETTERS / 2:
        return "the translation is far longer than its source, and may say more"
    has_lost_end = _SENTENCE_END.search(source[-5:]) and text[-1].isalnum() and not _WITHOUT_STOPS.match(text[-1])
    fewest, share = (_FEWEST_LETTERS / 2, _SHORT_WITHOUT_END) if has_lost_end else (_FEWEST_LETTERS, _SHORT)
    if ours >= fewest and theirs < share * ours:
        return "the translation is shorter than its source, and may be cut off"
    return None


def _distance(source: str, text: str) -> float:
    return abs(math.log((count_letters(text) + 1) / (_USUAL * count_letters(source) + 1)))


def count_letters(text: str) -> int:
    """The length of a text in a measure that is about the same in every script."""
    return sum(map(str.isalnum, text)) + 2 * len(_WIDE.findall(text)) - 3 * len(_KANA.findall(text)) // 2
