"""Moses's output lines, byte for byte but without the line feed. Words here stay escaped."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mtrain_markup.alignment.links import Phrase
from mtrain_markup.alignment.pharaoh import parse_links
from mtrain_markup.engines.phrase_based.base import DecoderOutput
from mtrain_markup.engines.phrase_based.moses_formats.escaping import unescape
from mtrain_markup.engines.phrase_based.moses_formats.ini import format_values
from mtrain_markup.errors import InputError

_SEGMENT_MARK = re.compile(r"\|(\d+)-(\d+)\|")


@dataclass(frozen=True)
class ScoredTranslation:
    translation: DecoderOutput
    features: Mapping[str, Sequence[float]]  # the tunable ones, by name
    score: float


def unescaped(translation: DecoderOutput) -> DecoderOutput:
    """As an `Decoder` returns it, with sorted links."""
    words = tuple(map(unescape, translation.words))
    return DecoderOutput(words, tuple(sorted(translation.alignment)), translation.phrases)


def format_alignment(translation: DecoderOutput) -> str:
    return "".join(f"{source}-{target} " for source, target in translation.alignment)


def format_translation(translation: DecoderOutput, *, segmentation: bool = False, alignment: bool = False) -> str:
    """The keywords stand for -t and -print-alignment-info."""
    items: list[str] = []
    for phrase in translation.phrases:
        items += translation.words[phrase.target_start : phrase.target_end]
        if segmentation:
            items.append(f"|{phrase.source_start}-{phrase.source_end - 1}|")
    text = "".join(f"{item} " for item in items)
    return f"{text}||| {format_alignment(translation)}" if alignment else text


def parse_translation(line: str) -> DecoderOutput:
    """Read a line written with -t, -print-alignment-info, both or neither."""
    text, _, links = line.partition("|||")
    words: list[str] = []
    phrases: list[Phrase] = []
    for item in filter(None, text.rstrip("\r\n").split(" ")):
        if mark := _SEGMENT_MARK.fullmatch(item):
            target_start = phrases[-1].target_end if phrases else 0
            phrases.append(Phrase(int(mark[1]), int(mark[2]) + 1, target_start, len(words)))
        else:
            words.append(item)
    alignment = parse_links(links)
    if any(target >= len(words) for _, target in alignment):
        raise InputError(f"a link points beyond the translation's {len(words)} words")
    return DecoderOutput(tuple(words), alignment, tuple(phrases))


def format_n_best_entry(
    sentence: int,
    entry: ScoredTranslation,
    *,
    marked: bool = False,
    labelled: bool = True,
    segmentation: bool = False,
    alignment: bool = False,
) -> str:
    """`marked` stands for -t, the others for the flags that shape n-best lists."""
    translation = entry.translation
    features = [format_values(name, values) for name, values in entry.features.items()]
    fields = [
        str(sentence),
        format_translation(translation, segmentation=marked),
        " ".join(values if labelled else values.partition(" ")[2] for values in features),
        f"{entry.score:g}",
    ]
    line = " ||| ".join(fields)
    if segmentation:
        line += " |||" + "".join(f" {_range(*phrase[:2])}={_range(*phrase[2:])}" for phrase in translation.phrases)
    return f"{line} ||| {format_alignment(translation)}" if alignment else line


def _range(start: int, end: int) -> str:
    return f"{start}-{end - 1}" if end - start > 1 else str(start)
