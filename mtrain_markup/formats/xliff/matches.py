"""The translations that a unit brings along from a memory: <alt-trans>, and <mtc:match> in XLIFF 2."""

import re
from collections import Counter

from mtrain_markup.formats.xliff.vendors import PHRASE, is_rejected
from mtrain_markup.formats.xml.cdata import as_escaped
from mtrain_markup.formats.xml.content import has_text
from mtrain_markup.formats.xml.reading import XmlElement
from mtrain_markup.markup.syntaxes import xml
from mtrain_markup.text.languages import closeness

MATCHES = "urn:oasis:names:tc:xliff:matches:2.0"
_NUMBER = re.compile(r"\s*(\d{1,3}(?:\.\d+)?)\s*%?\s*")
_MACHINE = re.compile(r"machine|google|deepl|microsoft|(?<![a-z])n?mt(?![a-z])", re.IGNORECASE)


def exact_match1(unit: XmlElement, source: XmlElement, language: str | None, *, is_whole: bool) -> str:
    """The best <alt-trans> of 100% or more for a <source>, or a segment's marker. Empty if there is none."""
    scale = 100 if unit.prefix_of(PHRASE) else 1  # Phrase's scores are fractions
    mid = source.attributes.get("mid")
    candidates = []
    for node in unit.find_all("alt-trans"):
        said, target = node.attributes, node.find("target")
        if not target or said.get("mid", mid if is_whole else None) != mid:
            continue
        own_language = target.attributes.get("xml:lang") or said.get("xml:lang")
        is_proposal = said.get("alttranstype", "proposal") in ("proposal", "accepted")
        is_machine = _MACHINE.search(f"{said.get('origin', '')} {target.attributes.get('state-qualifier', '')}")
        if is_proposal and not is_machine and not (own_language and language and closeness(own_language, language) < 1):
            quality = _number(said.get("match-quality", ""))
            candidates.append((quality * scale if quality < 2 else quality, node))
    return _best(candidates, source)


def exact_match2(unit: XmlElement, source: XmlElement) -> str:
    """The best <mtc:match> of 100% or more. In XLIFF 2 a match always has a source to compare."""
    candidates = [
        (_number(node.attributes.get("similarity", "")), node)
        for matches in unit.find_all("matches", namespace=MATCHES)
        for node in matches.find_all("match")
        if node.attributes.get("type", "tm") in ("tm", "icm", "idm")
        and node.attributes.get("reference") != "yes"
        and node.find("source", source.namespace)
    ]
    return _best(candidates, source)


def _number(text: str) -> float:
    match = _NUMBER.fullmatch(text)
    return float(match.group(1)) if match else 0


def _best(candidates: list[tuple[float, XmlElement]], source: XmlElement) -> str:
    """A score can be wrong, so the match must also have this very source, and its codes."""
    for quality, node in sorted(candidates, key=lambda candidate: -candidate[0]):
        theirs, target = node.find("source", source.namespace), node.find("target", source.namespace)
        if quality < 100 or not target or is_rejected(node, target) or not has_text(target.content):
            continue
        is_same = not theirs or as_escaped(theirs.content)[0].split() == as_escaped(source.content)[0].split()
        if is_same and _codes(target) == _codes(source):
            return target.content
    return ""


def _codes(node: XmlElement) -> Counter[str]:
    return Counter(tag.markup for tag in xml.read(as_escaped(node.content)[0], bare_native_code=True).tags)
