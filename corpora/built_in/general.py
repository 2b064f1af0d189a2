"""Reading general vocabulary beside English: news, encyclopedia articles, dictionaries and the names of things."""

import gzip
import re
import string
import zipfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import langcodes
from lxml import etree

from corpora.built_in.markdown import site_rows
from corpora.built_in.word_vectors import common_english

TextPairs = Iterator[tuple[str, str]]

_FREEDICT = "ara bul ces dan deu ell fin fra hin hrv hun ind ita jpn lit nld nor pol por rus spa srp swe tur"
_FREEDICT_REVERSED = "dan isl slk slv swe"
PACKAGES = [
    "unicode-cldr-core",
    *(f"dict-freedict-eng-{code}" for code in _FREEDICT.split()),
    *(f"dict-freedict-{code}-eng" for code in _FREEDICT_REVERSED.split()),
]

_NTREX_NAMES = {"ar": "arb", "pt-BR": "por-BR", "sr": "srp-Cyrl", "zh-CN": "zho-CN", "zh-TW": "zho-TW"}
_COURSES = {
    "AZD-for-beginners": {"nb": "no"},
    "edgeai-for-beginners": {"nb": "no"},
    "Security-101": {"nb": "no", "pt-BR": "br", "zh-CN": "zh", "zh-TW": "tw"},
}
_LONGEST = 300  # characters
_CLDR_NAMES = {"nb": "no", "pt-BR": "pt", "zh-CN": "zh", "zh-TW": "zh_Hant"}
_CLDR_ELEMENTS = ("language", "territory", "month", "day", "exemplarCity", "displayName", "relative", "annotation")
_BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_ASIDE = re.compile(r"<[^>]*>|\[[^\]]*\]|\([^)]*\)|\{[^}]*\}|\u0301|\b\d+\.")
_HUNGARIAN_LETTERS = str.maketrans("ôû", "őű")  # That dictionary was converted from the wrong encoding.
_MOST_SENSES, _MOST_WORDS = 5, 3
_MOST_ENTRIES = 60_000  # Of a larger dictionary, those with the shortest translations are kept.


def prose(folder: Path, language: str) -> TextPairs:
    """News from NTREX, health information from TICO-19, and Wikipedia's articles in the languages of India."""
    news = folder / "repos/NTREX/NTREX-128"
    name = _NTREX_NAMES.get(language) or _three_letters(language)
    yield from _line_pairs(news / "newstest2019-src.eng.txt", news / f"newstest2019-ref.{name}.txt")
    if language in ("ar", "bn", "fa", "hi", "id", "ta"):
        with zipfile.ZipFile(folder / f"repos/tico-19.github.io/data/TM/all.en-{language}.tmx.zip") as archive:
            for unit in etree.fromstring(archive.read(archive.namelist()[0])).iter("tu"):
                english, translation = (each.text or "" for each in unit.iter("seg"))
                yield english, translation
    articles = folder / f"repos/indian-parallel-corpora/{language}-en"
    for part in ("dev", "devtest", "test") if articles.exists() else ():
        for translator in (0, 1):
            prefix = f"{part}.{language}-en"
            yield from _line_pairs(articles / f"{prefix}.en.{translator}", articles / f"{prefix}.{language}")


def courses(folder: Path, language: str) -> TextPairs:
    """Three of Microsoft's courses for beginners, which a language model has translated."""
    pairs = {}
    for course, names in _COURSES.items():
        pages = folder / "repos" / course / "translations"
        rows = site_rows(pages / "en", pages / names.get(language, language))
        pairs |= dict.fromkeys(row[1:] for row in rows if len(row.english) <= _LONGEST)
    return iter(pairs)


def words(folder: Path, language: str) -> TextPairs:
    """FreeDict's entries for common English words, and CLDR's names of places, times, units and emoji."""
    return iter(sorted(_words(folder, language), key=lambda pair: len(pair[1].split()))[:_MOST_ENTRIES])


def _words(folder: Path, language: str) -> TextPairs:
    dictionaries = folder / "usr/share/dictd"
    code = "nor" if language == "nb" else _three_letters(language)
    entries = [*_entries(dictionaries / f"freedict-eng-{code}")]
    entries += ((english, word) for word, english in _entries(dictionaries / f"freedict-{code}-eng"))
    for english, word in dict.fromkeys(entries):
        if english.removeprefix("to ") in common_english():
            yield english.removeprefix("to "), word.translate(_HUNGARIAN_LETTERS) if language == "hu" else word
    ours, theirs = (_cldr_names(folder, _CLDR_NAMES.get(each, each)) for each in ("en", language))
    yield from dict.fromkeys((name, theirs[key]) for key, name in ours.items() if key in theirs)


def _three_letters(language: str) -> str:
    return langcodes.get(language).to_alpha3()


def _line_pairs(*paths: Path) -> TextPairs:
    english, translated = (path.read_text("utf-8", "replace").split("\n") for path in paths)
    return zip(english, translated, strict=True)


def _entries(dictionary: Path) -> TextPairs:
    """Each headword of a dictd dictionary, with each of its first translations."""
    if not dictionary.with_suffix(".index").exists():
        return
    data = gzip.decompress(dictionary.with_suffix(".dict.dz").read_bytes())
    for line in dictionary.with_suffix(".index").read_text("utf-8").splitlines():
        headword, *place = line.split("\t")
        if headword.isalpha():
            start, length = (sum(_BASE64.index(c) << 6 * k for k, c in enumerate(each[::-1])) for each in place[:2])
            lines = data[start : start + length].decode(errors="replace").splitlines()[1:]
            senses = ",".join([*lines[:1], *(each for each in lines[1:] if re.match(r" *\d+\. ", each))])
            translations = [each.strip() for each in re.split("[,;،]", _ASIDE.sub("", senses).replace("~", " "))]
            short = [each for each in dict.fromkeys(translations) if 0 < len(each.split()) <= _MOST_WORDS]
            yield from ((headword, each) for each in short[:_MOST_SENSES])


@cache
def _cldr_names(folder: Path, locale: str) -> dict[str, str]:
    found = {}
    for part in ("main", "annotations"):
        for element in etree.parse(folder / f"usr/share/unicode/cldr/common/{part}/{locale}.xml").iter(_CLDR_ELEMENTS):
            key = [value for each in (element, *element.iterancestors()) for value in _identity(each)]
            is_brief = {"narrow", "short", "abbreviated"}.intersection(key)
            if element.text and not is_brief and not {"|", "↑"}.intersection(element.text):
                found[" ".join(key)] = element.text
    return found


def _identity(element: etree._Element) -> list[str]:
    return [element.tag, *(element.get(name, "") for name in ("type", "alt", "count", "cp"))]
