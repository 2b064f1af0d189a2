"""Bringing a translation that a person has laid out up to date in its own file, where only words have changed."""

from collections.abc import Collection, Mapping
from copy import deepcopy

from mtrain_markup.formats.office.elements import Element, name_of
from mtrain_markup.formats.office.file import OfficeFile, read_beside
from mtrain_markup.formats.office.language import Proofing
from mtrain_markup.formats.office.texts import OfficeText
from mtrain_markup.formats.office.word import WordParagraph


def revised(
    source: OfficeFile,
    target: OfficeFile,
    places: Mapping[OfficeText, OfficeText],
    contents: Mapping[OfficeText, str],
    gone: Collection[OfficeText],
    proofing: Proofing,
) -> bytes | None:
    """The target with new `contents` for some of the source's texts, and without its own texts that are `gone`.

    `places` has the target's text in the place of a source's. A text without one gets a new paragraph.
    None, with the target untouched, if a paragraph with objects comes or goes, or a new one has no sure place.
    """
    new = [text for text in source.texts if text in contents and text not in places]
    if not (source.fingerprints.plain.issuperset(new) and target.fingerprints.plain.issuperset(gone)):
        return None
    counterparts = {text.holder.element: own for text, own in places.items()}
    looks = source.fingerprints.looks
    models = {looks[text]: own.holder.element for text, own in places.items() if text in looks}
    coming, leaving = ({text.holder.element for text in side} for side in (new, gone))
    insertions = [(text, _neighbour(text.holder.element, counterparts, coming)) for text in new]
    if not all(place and (looks[text] in models or _fits(text, target)) for text, place in insertions):
        return None
    if any(_must_stay(each, leaving) for each in leaving):
        return None
    own, ends = dict(places), dict[Element, Element]()
    for text, place in insertions:
        assert place
        beside, is_after = counterparts[place[0]], place[1]
        neighbour = beside.holder.element
        made = _empty_like(models.get(looks[text], text.holder.element), neighbour)
        if is_after:
            last: Element = ends.get(neighbour, neighbour)
            last.addnext(made)
            ends[neighbour] = made
        else:
            neighbour.addprevious(made)
        own[text] = target.text_in(made, beside)
    for text in gone:
        text.holder.element.getparent().remove(text.holder.element)
        text.holder.part.is_changed = True
    for text in contents:
        read_beside(own[text], text)
    return target.written({own[text]: content for text, content in contents.items()}, proofing, is_whole=False)


def _neighbour(
    paragraph: Element, placed: Collection[Element], new: Collection[Element]
) -> tuple[Element, bool] | None:
    """The paragraph with a place in the target that this one follows, or else precedes, with only new ones between."""
    for is_after in (True, False):
        nearest = next((each for each in paragraph.itersiblings(preceding=is_after) if each not in new), None)
        if nearest in placed and name_of(nearest) == "p":
            return nearest, is_after
    return None


def _fits(text: OfficeText, target: OfficeFile) -> bool:
    """Whether a paragraph's properties mean the same in the target, whose styles and lists Word may have renamed."""
    paragraph = text.holder
    if not isinstance(paragraph, WordParagraph):
        return True
    is_self_contained = all(paragraph.element.find(f"{{*}}pPr/{{*}}{name}") is None for name in ("numPr", "sectPr"))
    return is_self_contained and (not paragraph.style or paragraph.style in target.styles)


def _must_stay(paragraph: Element, leaving: set[Element]) -> bool:
    """A cell, a note or a shape must keep a paragraph, and one that ends a section must stay."""
    siblings = paragraph.getparent().iterchildren(paragraph.tag)
    return leaving.issuperset(siblings) or paragraph.find("{*}pPr/{*}sectPr") is not None


def _empty_like(model: Element, neighbour: Element) -> Element:
    made = neighbour.makeelement(neighbour.tag)
    made.extend(deepcopy(each) for each in model.iterchildren("{*}pPr"))
    for section in made.findall("{*}pPr/{*}sectPr"):
        section.getparent().remove(section)
    return made
