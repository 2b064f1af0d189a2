"""Making a tagged corpus out of a plain one."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

from mtrain_markup import system
from mtrain_markup.alignment.in_process import InProcessAligner
from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.injection import Site, choose_sites, draw_sites, is_nested, write_tags
from mtrain_markup.evaluation.reordering import link_words, words_to_align
from mtrain_markup.formats.corpus import Corpus
from mtrain_markup.formats.output import open_output, refuse_replacing
from mtrain_markup.markup.entities import REFERENCE
from mtrain_markup.markup.parsing import find_values
from mtrain_markup.markup.segment import XML, Segment, Tag
from mtrain_markup.parallel import count_threads
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.text.tokenizing import Tokenizer
from mtrain_markup.text.tokens import Tokenized

logger = logging.getLogger(__name__)

_BARE_AMPERSAND = re.compile(f"(?!{REFERENCE.pattern})&")
_SHARE_TOLERANCE = 0.05


@dataclass(frozen=True)
class InjectionSummary:
    """An element is a pair of tags or a self-closing tag."""

    segments: int
    tagged_segments: int
    elements: int
    self_closing: int
    nested: int
    reordered: int


def inject(
    corpus: Corpus,
    languages: tuple[str, str],
    output: Path,
    *,
    reordered: float = 0.5,
    seed: int = 1,
    threads: int | None = None,
    progress: Progress = SILENT,
) -> InjectionSummary:
    """Write OUTPUT.SRC and OUTPUT.TRG, line for line as the corpus, with the share `reordered` at reorderings."""
    if not 0 <= reordered <= 1:
        raise InputError(f"The share of tags at reorderings must be from 0 to 1, not {reordered}.")
    if languages[0].lower() == languages[1].lower():
        raise InputError(f"The source and the target language are both '{languages[0]}'.")
    files = [Path(f"{output}.{language}") for language in languages]
    refuse_replacing([("-o", path) for path in files], corpus.files)
    output.parent.mkdir(parents=True, exist_ok=True)
    tokenizers = Tokenizer(languages[0]), Tokenizer(languages[1])

    def tokenized(title: str) -> Iterator[tuple[Tokenized, Tokenized]]:
        with progress.step(title, corpus.size) as advance:
            for source, target in corpus.pairs():
                yield tokenizers[0].tokenize(_plain_text(source)), tokenizers[1].tokenize(_plain_text(target))
                advance(1)

    with system.all_or_nothing(), open_output(files[0]) as sources, open_output(files[1]) as targets:
        if replaced := sum(any(side.tags for side in pair) for pair in corpus.pairs()):
            logger.warning("%d pairs already have tags. The new ones replace them.", replaced)
        words = [(words_to_align(source), words_to_align(target)) for source, target in tokenized("Tokenizing")]
        random = Random(seed)
        links = link_words(InProcessAligner(count_threads(threads), progress, every_word=True), words)
        draws = [draw_sites(*pair, found, random) for pair, found in zip(words, links, strict=True)]
        chosen = choose_sites(draws, reordered, random)
        summary = _summarize(chosen)
        _check(summary, reordered)
        for (source, target), sites in zip(tokenized("Writing"), chosen, strict=True):
            for stream, line in zip((sources, targets), write_tags(source, target, sites), strict=True):
                stream.write(f"{line}\n".encode())
    return summary


def _plain_text(segment: Segment) -> Segment:
    """The text as XML, without tags. What opens and never closes, such as <Enter>, is taken for text."""
    literal = tuple(tag for tag in segment.tags if tag.syntax != XML or _is_never_closed(tag))
    text = Segment(segment.text, literal).render().replace("\n", " ")
    escaped = Segment(_BARE_AMPERSAND.sub("&amp;", text).replace("<", "&lt;").replace("]]>", "]]&gt;"))
    return Segment(escaped.text, spans=tuple(find_values(escaped)))


def _is_never_closed(tag: Tag) -> bool:
    is_opening = tag.kind == "open" or (tag.role == "value" and not tag.markup.endswith("/>"))
    return is_opening and tag.partner is None and "=" not in tag.markup


def _summarize(chosen: Sequence[Sequence[Site]]) -> InjectionSummary:
    return InjectionSummary(
        segments=len(chosen),
        tagged_segments=sum(map(bool, chosen)),
        elements=sum(map(len, chosen)),
        self_closing=sum(site.is_point for sites in chosen for site in sites),
        nested=sum(is_nested(site, sites) for sites in chosen for site in sites),
        reordered=sum(site.is_reordered for sites in chosen for site in sites),
    )


def _check(summary: InjectionSummary, share: float) -> None:
    if not summary.elements:
        raise InputError(
            "The word alignment has no place for a tag. "
            "Give a larger corpus" + (", or a lower share of tags at reorderings." if share == 1 else ".")
        )
    reached = summary.reordered / summary.elements
    if abs(reached - share) > _SHARE_TOLERANCE:
        logger.warning(
            "%.0f%% of the tags are at reorderings, not %.0f%%: the word alignment has too %s of them.",
            100 * reached,
            100 * share,
            "few" if reached < share else "many",
        )
