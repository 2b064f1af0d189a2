"""One long-lived `moses` process behind the `Decoder` interface."""

import logging
import math
import os
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from textwrap import shorten

from mtrain_markup.engines.phrase_based.base import Decoder, DecoderOutput, Request
from mtrain_markup.engines.phrase_based.moses import configuration
from mtrain_markup.engines.phrase_based.moses.requests import ShortenedRequest, longest_phrase
from mtrain_markup.engines.phrase_based.moses_formats.ini import INI, read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import format_request
from mtrain_markup.engines.phrase_based.moses_formats.output import parse_translation, unescaped
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.external import programs
from mtrain_markup.external.line_process import LineProcess, Unanswered

logger = logging.getLogger(__name__)

TIMEOUT_VARIABLE = "MTRAIN_MARKUP_MOSES_TIMEOUT"
_DEFAULT_TIMEOUT_SECONDS = 60.0
_LOADING_SECONDS = 10.0
_LOADING_SECONDS_PER_MB = 10.0  # text tables load at about a compressed megabyte a second
_FLAGS = ("-t", "-print-alignment-info", "-xml-input", "exclusive", "-v", "0")


class _NoTranslation(EngineError):
    pass


class MosesDecoder(Decoder):
    """Decodes with one `moses` process. If that dies or stalls, it is restarted, and only one request fails."""

    def __init__(self, ini: Path, threads: int = 1) -> None:
        found = programs.require(programs.DECODING, "Translating with Moses", "translate with --backend embedded")
        self._program = found["moses"]
        self._ini = configuration.for_streaming(read_ini(ini))
        self._folder = configuration.working_directory(self._ini)
        self._flags = (*_FLAGS, "-threads", str(threads)) if threads > 1 else _FLAGS
        self._timeout = _timeout()
        self._loading_timeout = (
            self._timeout + _LOADING_SECONDS + _LOADING_SECONDS_PER_MB * configuration.model_megabytes(self._ini)
        )
        self._lock = _ReadersWriterLock()
        self._starting = threading.Lock()
        self._is_closed = False
        self._start()

    def translate(self, request: Request) -> DecoderOutput:
        if self._is_closed:
            raise EngineError("the engine is closed")
        if not request.words:
            return DecoderOutput((), (), ())
        shortened = ShortenedRequest(request, longest_phrase(self._ini))
        try:
            return shortened.restore(self._decode(shortened.request))
        except EngineError as error:
            if not (request.zones or request.walls) or self._is_closed:
                raise
            # Zones can lead all of Moses's hypotheses into dead ends, which is no news for the user.
            level = logging.DEBUG if isinstance(error, _NoTranslation) else logging.WARNING
            logger.log(level, "%s. Trying '%s' again without zones.", error, shorten(" ".join(request.words), 60))
            return self.translate(replace(request, zones=(), walls=()))

    def close(self) -> None:
        self._is_closed = True
        self._process.stop()

    def _decode(self, request: Request) -> DecoderOutput:
        answer = self._ask(format_request(request))
        try:
            translation = parse_translation(answer)
        except InputError as error:
            raise EngineError(f"Moses's answer is unreadable: {error}") from None
        if not answer.strip():
            raise _NoTranslation("Moses found no translation")
        covered = sorted(word for start, end, _, _ in translation.phrases for word in range(start, min(end, 10_000)))
        size = len(request.words)
        if covered != list(range(size)) or any(source >= size for source, _ in translation.alignment):
            raise EngineError(f"Moses's answer does not fit the {size} words that it was given: {answer[:200]!r}")
        return unescaped(translation)

    def _ask(self, line: str, alone: bool = False) -> str:
        try:
            with self._lock.hold(alone):
                return self._running().ask(line, self._timeout)
        except Unanswered as failure:
            if self._is_closed:
                raise EngineError("the engine is closed") from None
            if alone or failure.is_guilty:
                hint = f" (${TIMEOUT_VARIABLE} sets the limit)" if "no answer" in str(failure) else ""
                raise EngineError(f"Moses {failure}{hint} and is restarted") from None
        # Moses had several lines at once. Given one at a time, it shows which was to blame.
        return self._ask(line, alone=True)

    def _running(self) -> LineProcess:
        with self._starting:
            if not self._is_closed and not self._process.is_running():
                if not self._process.is_blamed_on_a_line:
                    logger.warning("Moses %s; restarting it.", self._process.fault)
                self._start()
            return self._process

    def _start(self) -> None:
        with tempfile.TemporaryDirectory(prefix="mtrain-markup-") as folder:
            ini = replace(self._ini, path=Path(folder, INI))
            ini.write()
            self._process = LineProcess([self._program, "-f", ini.path, *self._flags], self._folder)
            try:
                if self._is_closed:  # by another thread, which stopped the previous process
                    self._process.stop()
                self._process.ask("", self._loading_timeout)  # answered once the models are loaded
            except Unanswered as failure:
                raise EngineError(f"Moses could not load {self._ini.path}: it {failure}.") from None
            except BaseException:
                self._process.stop()
                raise


def _timeout() -> float:
    given = os.environ.get(TIMEOUT_VARIABLE)
    try:
        seconds = float(given or _DEFAULT_TIMEOUT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 1e6:
        raise InputError(f"{TIMEOUT_VARIABLE} must be a number of seconds above 0 and up to a million, not '{given}'.")
    return seconds


class _ReadersWriterLock:
    """This is a readers-writer lock: it lets many threads in together, or one alone."""

    def __init__(self) -> None:
        self._door = threading.Lock()
        self._left = threading.Condition()
        self._inside = 0

    @contextmanager
    def hold(self, alone: bool) -> Iterator[None]:
        if alone:
            with self._door:
                with self._left:
                    self._left.wait_for(lambda: not self._inside)
                yield
            return
        with self._door, self._left:
            self._inside += 1
        try:
            yield
        finally:
            with self._left:
                self._inside -= 1
                self._left.notify_all()
