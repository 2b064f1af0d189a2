"""The tagged pairs that the rankers for work without a model learn from, and the evidence that they give."""

import random
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from corpora.built_in.jobs import Lexicons, evidence_of, jobs_of
from corpora.built_in.sources import FURTHER_LANGUAGES, LANGUAGES, MAIN_LANGUAGES, SOURCES
from corpora.built_in.texts import Row, usable_rows
from corpora.built_in.workshop import Workshop
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Pair
from mtrain_markup.placement.built_in.languages import LEXICONS, read_counts
from mtrain_markup.placement.evidence import LONGEST_SIDE, Evidence
from mtrain_markup.placement.training.examples import tidied

_UNSEEN = "unseen"
_HARD_LANGUAGES = (*MAIN_LANGUAGES, "hi", "hu", "uk")
_PAIRS, _PAIRS_OF_MANUAL = (700, 2500), (250, 1200)  # of a lesson: in another language, and in a hard one
_WITH_LINKS, _WITH_LABELS = ("wordpress", "wordpress-admin", "mediawiki", "gnome"), ("libreoffice", "handbook")
_VALUES = "placeholders"  # the messages of MediaWiki and WordPress, with empty tags for those
_PLACEHOLDER = re.compile(r"\$(\d)|%(\d)\$[sd]|%[sd]")
_LEXICON_NAMES = {"pt": "pt-BR", "zh-hant": "zh-TW", "zh_tw": "zh-TW"}
_LEXICON_NAMES |= dict.fromkeys(("zh", "zh-cn", "zh_cn", "zh_Hans"), "zh-CN")
_PAGE = 25  # pairs
_WITHOUT_LEXICON = 0.1


class Lesson(NamedTuple):
    """The tagged pairs of one project in one language. A manual's get a lexicon that has not seen the manuals."""

    language: str
    project: str
    is_manual: bool


def lessons(workshop: Workshop) -> list[Lesson]:
    """All sets of corpora.unseen but those for testing, and some of the manuals, so that they are not forgotten."""
    names = (path.name.split(".")[:2] for path in (workshop.folder / _UNSEEN).glob("*.en"))
    found = [Lesson(*name.split("-", 1)[::-1], False) for name, part in names if part != "test"]
    found += (Lesson(each, name, True) for each in (*LANGUAGES, *FURTHER_LANGUAGES) for name in (*_WITH_LINKS, _VALUES))
    return sorted(found + [Lesson(each, name, True) for each in ("de", "ja", "ko") for name in _WITH_LABELS])


def evidence_in(
    workshop: Workshop, lesson: Lesson, share: float, compare: Compare | None
) -> Iterator[tuple[Evidence, Pair]]:
    """For a `share` of the usual number of pairs."""
    language, chance = _LEXICON_NAMES.get(lesson.language, lesson.language), random.Random(f"{lesson} {share}")
    most = round(share * (_PAIRS_OF_MANUAL if lesson.is_manual else _PAIRS)[language in _HARD_LANGUAGES])
    rows = _values(workshop, language, chance) if lesson.project == _VALUES else _rows(workshop, lesson)
    for job in jobs_of(rows, language, _lexicons(workshop.folder, lesson.is_manual, language), most, chance):
        for evidence, pair in evidence_of(job, compare, is_alone=True):
            if all(0 < side.size <= LONGEST_SIDE for side in evidence.sides):
                yield evidence, pair


@lru_cache(maxsize=2)
def _lexicons(folder: Path, is_general: bool, language: str) -> Lexicons:
    workshop = Workshop(folder, ())
    counts = workshop.general_lexicon(language) if is_general else read_counts(LEXICONS / f"{language}.npz")
    return Lexicons((counts.table(), counts.reversed().table()), None, _WITHOUT_LEXICON)


def _rows(workshop: Workshop, lesson: Lesson) -> list[Row]:
    if lesson.is_manual:
        return workshop.rows(next(each for each in SOURCES if each.name == lesson.project), lesson.language)
    (english,) = (workshop.folder / _UNSEEN).glob(f"{lesson.project}-{lesson.language}.[dt][er][va]*.en")
    sides = (path.read_text("utf-8").split("\n")[:-1] for path in (english, english.with_suffix(f".{lesson.language}")))
    return [Row(str(number // _PAGE), *pair) for number, pair in enumerate(zip(*sides, strict=True))]


def _values(workshop: Workshop, language: str, chance: random.Random) -> list[Row]:
    """In half of them, no space is left to show where the value was."""
    found: list[Row] = []
    for name in ("mediawiki", "wordpress"):
        for row in _rows(workshop, Lesson(language, name, True)):
            if _PLACEHOLDER.search(row.english):
                english, translation = map(_with_empty_tags, row[1:])
                translation = tidied(parse(translation)).render() if chance.random() < 0.5 else translation
                if sorted(re.findall("<x.*?>", english)) == sorted(re.findall("<x.*?>", translation)):
                    found += usable_rows(f"{name} {len(found) // _PAGE}", [(english, translation)])
    return found


def _with_empty_tags(text: str) -> str:
    numbers = count(1)
    return _PLACEHOLDER.sub(lambda match: f'<x id="{match[1] or match[2] or next(numbers)}"/>', text)
