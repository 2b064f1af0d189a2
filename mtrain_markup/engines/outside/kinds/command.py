"""A program that writes a line for each line that it reads. It is started once for each batch."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from mtrain_markup import system
from mtrain_markup.engines.outside.settings import EngineSettings, quoted_without_keys
from mtrain_markup.engines.outside.text_engine import Answer, RawAnswer, SpoiledBatch, TextRequest
from mtrain_markup.errors import EngineError, InputError, SegmentError
from mtrain_markup.external.filters import Filter, FilterFailed, FilterStalled

_SHELL_WORDS = frozenset({"|", "||", "&&", ">", ">>", "<", "2>", "2>&1", "2>/dev/null"})


class CommandEngine:
    """Runs the program, with an empty line between two texts.

    Without it, Apertium moves words from one line into the next. And since it must come back at its place,
    a lost line shows even where an added one makes up the number.
    """

    def __init__(self, settings: EngineSettings) -> None:
        try:
            command = system.split_command(settings.where)
        except ValueError as error:
            raise InputError(f"Cannot read the command: {str(error).lower()}.") from None
        if word := next((word for word in command if word in _SHELL_WORDS), None):
            raise InputError(f"The command runs without a shell, so {word} would be an argument. Put it into a script.")
        self.name = f"The command {command[0]}"  # its arguments may hold a key
        self._filter = Filter(command, settings.timeout(600))
        self._has_gaps = settings.flag("blank-lines", True)

    def translate(self, requests: Sequence[TextRequest]) -> Iterator[Answer]:
        return self._run(requests, checks_last=True)

    def _run(self, requests: Sequence[TextRequest], *, checks_last: bool) -> Iterator[Answer]:
        step = 2 if self._has_gaps else 1
        lines: list[bytes] = []
        given, line = 0, b""
        try:
            with closing(self._filter.lines(("\n" * step).join(each.text for each in requests) + "\n")) as output:
                for line in output:
                    lines.append(line.strip())
                    while step == 2 and given < len(requests) - 1 and _is_confirmed(lines, given):
                        yield _answer(lines[2 * given])
                        given += 1
        except FilterStalled as stall:
            raise EngineError(
                f"{self.name} {stall}. If it needs longer, add --engine-option timeout=SECONDS."
            ) from None
        except FilterFailed as failure:
            if step == 2 and len(lines) == 1 < len(requests):  # the first empty line was too much for it
                self._has_gaps = False
                yield from self._run(requests, checks_last=checks_last)
                return
            said = f" after saying {quoted_without_keys(failure.said)}" if failure.said else ""
            raise EngineError(f"{self.name} {failure}{said}.") from None
        if not given and len(lines) == len(requests) and all(lines):  # as from a program that skips empty lines
            step = 1
        *answers, last = map(_answer, _answers_among(lines, len(requests), step))
        yield from answers[given:]
        if checks_last and not line.endswith(b"\n"):  # the output may be cut off, so let another line follow that text
            last, _ = self._run([requests[-1]] * 2, checks_last=False)
        yield last

    def close(self) -> None:
        self._filter.close()


def _is_confirmed(lines: Sequence[bytes], number: int) -> bool:
    """Whether the answer with this number has had its gap after it. A program may make something of an empty line."""
    if len(lines) < 2 * number + 2 or (lines[1] and len(lines) < 4):
        return False
    answer, gap, other_gap = map(_unnumbered, (*lines[2 * number : 2 * number + 2], lines[3 if lines[1] else 1]))
    return answer != gap == other_gap == _unnumbered(lines[1])


def _answers_among(lines: list[bytes], count: int, step: int) -> list[bytes]:
    expected = step * (count - 1) + 1
    if len(lines) < expected or any(lines[expected:]):
        raise SpoiledBatch(f"wrote {len(lines)} {'line' if len(lines) == 1 else 'lines'} for {expected}")
    answers, gaps = lines[:expected:step], lines[1:expected:2] if step == 2 else []
    fillers = set(map(_unnumbered, gaps))
    has_shifted = len(fillers) > 1 and not fillers.isdisjoint(map(_unnumbered, answers))
    if has_shifted or (any(gaps) and not (all(gaps) and all(answers))):
        raise SpoiledBatch("wrote its lines out of step")
    return answers


def _unnumbered(line: bytes) -> bytes:
    return line.translate(None, b"0123456789")


def _answer(line: bytes) -> Answer:
    try:
        return RawAnswer(line.decode())
    except UnicodeDecodeError:
        return SegmentError("the command's answer is not UTF-8")
