"""The two halves of translating, for people who run the decoder between them themselves.

They meet in a file of JSON lines: the settings, then each segment with its tokens.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from mtrain_markup.compat.bare_system import bare_target_writer
from mtrain_markup.compat.boundaries import within_boundaries
from mtrain_markup.engines.phrase_based.base import DecoderOutput, Forced, Request
from mtrain_markup.engines.phrase_based.constraints import constrained
from mtrain_markup.engines.phrase_based.engine_folder import read_manifest
from mtrain_markup.engines.phrase_based.moses_formats.escaping import to_line
from mtrain_markup.engines.phrase_based.moses_formats.input import format_request
from mtrain_markup.engines.phrase_based.moses_formats.output import parse_translation, unescaped
from mtrain_markup.engines.phrase_based.preparation import Preparer, load_strategy, load_target_writer
from mtrain_markup.engines.phrase_based.request import PreparedRequest
from mtrain_markup.engines.phrase_based.retokenizing import MaskingCopies
from mtrain_markup.errors import InputError, MtrainMarkupError
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.formats.output import open_growing, write_line
from mtrain_markup.markup.checking.results import checked
from mtrain_markup.markup.limits import check_limits
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.result import Result
from mtrain_markup.markup.segment import Segment
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.markup.target import Target
from mtrain_markup.placement.drafts import with_tags_placed
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.text.tokens import Token, Tokenized

_FORMAT = "mtrain-markup prepare 1"
_LONGEST_FORCED = 10  # tokens; with masks between them, Moses's limit of 20 is near
_ONE_EACH = "It must answer each prepared line with one line; see whether it stopped with an error."


@dataclass(frozen=True)
class SavedSettings:
    """Tells `restore` how `prepare` ran. `engine` is the absolute path of an engine folder, if one is used."""

    target_language: str
    strategy: str
    force_masks: bool
    engine: str | None
    syntaxes: Sequence[str] = ()


def prepare(
    lines: Iterable[str], preparer: Preparer, settings: SavedSettings, saved: Path, xml_input: bool
) -> Iterator[str]:
    """Yield a line of the decoder's input for each segment, once the segment's record is in the file `saved`."""
    preparer = replace(preparer, tokenizer=MaskingCopies(preparer.tokenizer, _LONGEST_FORCED if xml_input else 0))
    with open_growing(saved) as records:  # the other end of the pipe reads it
        write_line(records, json.dumps({"format": _FORMAT, **asdict(settings)}))
        for line in lines:
            record: dict[str, Any] = {"segment": line}
            try:
                segment = parse(line, settings.syntaxes)
                check_limits(segment)
                if segment.choices:
                    raise InputError("the branches of an ICU message do not fit one line; use 'translate' for it")
                source, prepared = preparer.prepare(segment)
                if xml_input:
                    prepared = constrained(source, prepared, settings.target_language)
                    record["constrained"] = True
                request = prepared.request
                record |= {"tokens": source.tokens, "verbatim": source.verbatim, "words": request.words}
            except MtrainMarkupError as error:
                request, record["error"] = Request(()), str(error)
            write_line(records, json.dumps(record, ensure_ascii=False))
            yield format_request(request) if xml_input else to_line(request.words)


def restore(
    outputs: Iterable[str], saved: Path, handling: Handling, syntaxes: Sequence[str] = ()
) -> tuple[str, Iterator[Result]]:
    """Return the strategy's name, and a result for each line of the decoder's output.

    The segments are read in the syntaxes that `prepare` had, so `syntaxes` may only repeat those.
    """
    outputs = iter(outputs)
    first = list(islice(outputs, 1))  # in a pipe, the file is ready only once the decoder has answered
    records = enumerate(read_lines(saved))
    with _reading(saved, 1):
        header = json.loads(next(records, (0, ""))[1])
        if header.pop("format") != _FORMAT:
            raise ValueError
        settings = SavedSettings(**header)
        restorer = _Restorer(settings, handling)
    if missing := [name for name in syntaxes if name not in settings.syntaxes]:
        raise InputError(f"{saved} was written without --syntax {missing[0]}. Give that option to 'prepare'.")

    def results() -> Iterator[Result]:
        number = 0
        for output in chain(first, outputs):
            if (entry := next(records, None)) is None:
                raise InputError(f"The decoder wrote more than the {number} lines that {saved} holds. {_ONE_EACH}")
            number, record = entry
            yield restorer.restore(output, record, saved, number)
        if next(records, None):
            raise InputError(f"The decoder's output ends after {number} lines, but {saved} holds more. {_ONE_EACH}")

    return restorer.strategy.name, results()


@contextmanager
def _reading(saved: Path, line: int) -> Iterator[None]:
    try:
        yield
    except MtrainMarkupError:
        raise
    except (ValueError, KeyError, TypeError, AttributeError, IndexError):
        raise InputError(f"{saved}, line {line}: not what 'mtrain-markup prepare --save' writes.") from None


class _Restorer:
    def __init__(self, settings: SavedSettings, handling: Handling) -> None:
        folder = Path(settings.engine) if settings.engine else None
        self.strategy = load_strategy(folder, settings.strategy, handling, settings.force_masks)
        self._syntaxes = check_syntaxes(settings.syntaxes)
        if folder:
            self._target_writer = load_target_writer(folder, read_manifest(folder))
        else:
            self._target_writer = bare_target_writer(settings.target_language)

    def restore(self, output: str, line: str, saved: Path, number: int) -> Result:
        with _reading(saved, number + 1):
            record = json.loads(line)
            segment = parse(record["segment"], self._syntaxes)
        result = replace(self._restored(output, segment, record, saved, number), made_by="engine")
        handling, name = self.strategy.handling, self.strategy.name
        result = checked(result, segment, parse(result.render(), self._syntaxes), may_drop=handling.may_drop(name))
        return result.result(segment.render(), handling.threshold_for(name))

    def _restored(self, output: str, segment: Segment, record: dict[str, Any], saved: Path, number: int) -> Target:
        with _reading(saved, number + 1):
            if "error" in record:
                return Target.failure(segment, InputError(record["error"]))
            verbatim = tuple((start, end) for start, end in record["verbatim"])
            source = Tokenized(segment, tuple(map(Token._make, record["tokens"])), verbatim)
            prepared = self._prepared(source, tuple(record["words"]))
            if record.get("constrained"):
                prepared = constrained(source, prepared, self._target_writer.language)
        if not source.tokens:
            translation = DecoderOutput.copy_of(prepared.request)
        elif not output.strip():
            return Target.failure(segment, InputError("the decoder gave no translation"))
        else:
            try:
                translation = within_boundaries(source, prepared, self._checked(output, prepared, bool(segment.tags)))
            except InputError as error:
                raise InputError(f"The decoder's output, line {number}: {error}.") from None
        draft = self.strategy.draft(self._target_writer.write(source, prepared, translation), prepared)
        return with_tags_placed(draft, self.strategy.handling)

    def _prepared(self, source: Tokenized, words: tuple[str, ...]) -> PreparedRequest:
        """Rebuild the request that `prepare` made, with the words cased as they were saved."""
        prepared = self.strategy.request_for(source)
        if len(words) != len(prepared.request.words):
            raise ValueError
        forced = tuple(Forced(start, end, words[start:end]) for start, end, _ in prepared.request.forced)
        return replace(prepared, request=replace(prepared.request, words=words, forced=forced))

    def _checked(self, output: str, prepared: PreparedRequest, has_tags: bool) -> DecoderOutput:
        translation = unescaped(parse_translation(output))
        name, flags = self.strategy.name, "Run the decoder with -t -print-alignment-info"
        if self.strategy.needs_segmentation and has_tags and not translation.phrases:
            raise InputError(f"{name} needs the phrase segmentation. {flags}")
        if self.strategy.needs_alignment and has_tags and "|||" not in output:
            raise InputError(f"{name} needs the word alignment. {flags}")
        size = len(prepared.request.words)
        covered = max((phrase.source_end for phrase in translation.phrases), default=size)
        if covered != size or any(source >= size for source, _ in translation.alignment):
            raise InputError(
                f"it is no translation of the {size} words that were prepared. Nothing in between may add or remove "
                "words or lines, and 'prepare --xml-input' needs the decoder's -xml-input exclusive"
            )
        return translation
