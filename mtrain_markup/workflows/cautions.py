"""Why the translation of a whole file may be worthless, though none of its segments has failed."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence

import regex

from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Result
from mtrain_markup.text.languages import closeness, english_name

logger = logging.getLogger(__name__)

_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_SAMPLE = 50  # segments
_FEWEST_LETTERS = 12


def warn_of_input(name: str, results: Sequence[Result], skipped: Mapping[str, int], language: str) -> str | None:
    """Gives the warning, if any. `skipped` counts the segments that the engine, which reads `language`, did not get."""
    if caution := _caution(name, results, skipped, language):
        logger.warning("%s", caution)
    return caution


def with_warning_of_input(name: str, results: Iterable[Result], language: str) -> Iterator[Result]:
    """The results of a file of lines, of which the first ones with words decide on the warning at the end."""
    first: list[Result] = []
    for result in results:
        if len(first) < _SAMPLE and _has_letters(result):
            first.append(result)
        yield result
    warn_of_input(name, first, {}, language)


def _has_letters(result: Result) -> bool:
    return any(map(str.isalpha, result.source))


def _caution(name: str, results: Sequence[Result], skipped: Mapping[str, int], language: str) -> str | None:
    written = list(filter(_has_letters, results))
    sample = written[:: 1 + len(written) // _SAMPLE]
    sources = [word for each in sample for word in _words(each.source)]
    if not sources and len(sample) == len(written):
        # A format may find words where a line of text has a placeholder, as Markdown does in [Start] and _Start_.
        has_text = any(skipped.values()) or any(each.text != each.source for each in sample)
        return None if has_text else f"{name} has no text to translate."
    kept = {word for each in sample for word in _words(each.text)}
    # The detector takes a second to load, so it is asked only if the engine has left most words as they were.
    if len("".join(sources)) < _FEWEST_LETTERS or 2 * sum(word in kept for word in sources) < len(sources):
        return None
    from mtrain_markup.engines.outside.wrong_language import likeliest_language  # slow to import

    found = likeliest_language(" ".join(sources), language)
    if not found or closeness(found, language, any_script=True):
        return None
    return (
        f"{name} seems to be in {english_name(found)}, but the engine translates from {english_name(language)}, "
        "and has left most words as they were. Use another engine."
    )


def _words(tagged: str) -> list[str]:
    """The words of the prose, in lower case."""
    segment = parse(tagged)
    edges = [0, *(edge for span in segment.spans for edge in span[:2]), len(segment.text)]
    prose = " ".join(segment.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    return list(_WORD.findall(prose.lower()))
