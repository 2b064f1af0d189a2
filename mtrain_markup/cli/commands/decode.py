"""`mtrain-markup decode`: the embedded decoder with Moses's flags, input and output."""

import argparse
import os
import queue
import re
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple

from mtrain_markup import system
from mtrain_markup.engines.phrase_based.embedded.search import Search
from mtrain_markup.engines.phrase_based.embedded.sections import FIXED, INPUT_AND_OUTPUT, is_on
from mtrain_markup.engines.phrase_based.moses_formats.ini import MosesIni, parse_weights, read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import XML_MODES, parse_input
from mtrain_markup.engines.phrase_based.moses_formats.output import (
    format_alignment,
    format_n_best_entry,
    format_translation,
)
from mtrain_markup.errors import InputError
from mtrain_markup.formats.output import refuse_replacing

Settings = dict[str, tuple[str, ...]]


class Flag(NamedTuple):
    name: str  # also the name of its section in moses.ini
    short: str
    values: str  # optional ones in brackets; a switch has none
    help: str


FLAGS = (
    Flag("config", "f", "FILE", "the moses.ini (required)"),
    Flag("input-file", "i", "FILE", "read this instead of standard input"),
    Flag("xml-input", "xi", "MODE", ", ".join(XML_MODES)),
    Flag("threads", "th", "N|all", "translate N lines at once; the output stays in order"),
    Flag("report-segmentation", "t", "", "follow each phrase with its source range, as in |0-1|"),
    Flag("print-alignment-info", "", "", "append ||| and the word alignment"),
    Flag("alignment-output-file", "", "FILE", "write the word alignment to a file"),
    Flag("n-best-list", "", "FILE N [distinct]", "write N translations a line; - replaces the usual output"),
    Flag("include-segmentation-in-n-best", "", "", "add the phrase segmentation to n-best entries"),
    Flag("print-alignment-info-in-n-best", "", "", "add the word alignment to n-best entries"),
    Flag("labeled-n-best-list", "", "", "name the features in n-best entries, unless followed by false"),
    Flag("search-algorithm", "", "0|1", "1 is cube pruning; 0 pops ten times the stack size"),
    Flag("cube-pruning-pop-limit", "cbp", "N", "hypotheses tried for each stack (1000)"),
    Flag("stack", "s", "N", "hypotheses kept on each stack (200)"),
    Flag("beam-threshold", "b", "RATIO", "drop hypotheses this far below the best (0.00001)"),
    Flag("distortion-limit", "dl", "N", "the longest jump; 0 is monotone, -1 the maximum of 63"),
    Flag("monotone-at-punctuation", "mp", "", "move no words across , . ! ? : or ;"),
    Flag("max-phrase-length", "", "N", "the longest source phrase (20)"),
    Flag("weight-overwrite", "", "WEIGHTS", "replace weights, as in 'LM0= 0.4 WordPenalty0= -0.5'"),
    Flag("show-weights", "", "", "print the weights and stop"),
    Flag("inputtype", "", "0", "only plain text is supported"),
    Flag("verbose", "v", "N", "accepted and ignored"),
    Flag("help", "h", "", "print this text"),
)

_USAGE = """usage: mtrain-markup decode -f moses.ini [flags] < input > output

Translate tokenized, escaped text as the `moses` program does, one line at a time.
Flags take one or two dashes, and override the ini's section of the same name.
Model paths are relative to the ini's folder, or else to the working directory.
"""


class Output(NamedTuple):
    """What one input line adds to each stream."""

    translation: str
    alignment: str
    n_best: str


class _MosesFlagParser(argparse.ArgumentParser):
    """Moses's flags follow rules of their own."""

    def format_help(self) -> str:
        return help_text() + "\n"

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> tuple[Any, list[str]]:
        return argparse.Namespace(flags=parse_flags(sys.argv[1:] if args is None else args)), []


def parser() -> argparse.ArgumentParser:
    return _MosesFlagParser(prog="mtrain-markup decode")


def run(args: argparse.Namespace) -> int:
    flags = args.flags
    if "help" in flags:
        print(help_text())
        return 0
    ini = _configure(flags)
    if is_on(ini.settings.get("show-weights")):
        _show_weights(ini)
        return 0
    threads = _thread_count(ini)
    _refuse_replacing(ini)
    with ExitStack() as stack:
        source = _open(stack, _value(ini, "input-file"), lambda path: path.open("rb")) or sys.stdin.buffer
        translate = _LineTranslator(ini)
        n_best_path = _value(ini, "n-best-list")
        alignments = _open(stack, _value(ini, "alignment-output-file"), system.open_in_place)
        streams = (
            (None, alignments, sys.stdout.buffer)
            if n_best_path in ("-", "/dev/stdout")
            else (sys.stdout.buffer, alignments, _open(stack, n_best_path, system.open_in_place))
        )
        for output in _translate_in_order(translate, source, threads):
            # The translation goes last: whoever waits for it then finds the files complete.
            for stream, text in reversed(list(zip(streams, output, strict=True))):
                if stream:
                    stream.write(text.encode("utf-8", "surrogateescape"))
                    stream.flush()
    return 0


def _refuse_replacing(ini: MosesIni) -> None:
    named = {f"-{flag}": _value(ini, flag) for flag in ("n-best-list", "alignment-output-file")}
    outputs = [(flag, Path(name)) for flag, name in named.items() if name and name != "-"]
    refuse_replacing([("-o", None), *outputs], [_value(ini, "input-file"), *ini.files()])


def help_text() -> str:
    lines = [_USAGE]
    for flag in FLAGS:
        names = ", ".join(f"-{name}" for name in (flag.short, flag.name) if name)
        lines.append(f"  {names + ' ' + flag.values:<34} {flag.help}")
    return "\n".join(lines)


def parse_flags(argv: list[str]) -> Settings:
    """As in Moses, a flag takes every argument up to the next flag."""
    known = {name: flag for flag in FLAGS for name in (flag.name, flag.short) if name}
    given: dict[Flag, list[str]] = {}
    values = None
    for argument in argv:
        if match := re.fullmatch(r"--?([A-Za-z][\w-]*)(?:=(.*))?", argument, re.DOTALL):
            if match[1] not in known:
                raise InputError(f"decode does not support -{match[1]}; `decode --help` lists its flags")
            values = given[known[match[1]]] = [match[2]] if match[2] else []
        elif values is None:
            raise InputError(f"expected a flag such as -f before {argument!r}")
        else:
            values.append(argument)
    for flag, values in given.items():
        _check_values(flag, values)
    return {flag.name: tuple(values) for flag, values in given.items()}


def _check_values(flag: Flag, values: list[str]) -> None:
    if not flag.values:
        if values and (len(values) > 1 or values[0].lower() not in ("0", "1", "true", "false", "yes", "no")):
            raise InputError(f"-{flag.name} takes no value, or true or false, not {' '.join(values)!r}")
        return
    most = len(values) if flag.name == "weight-overwrite" else len(flag.values.split())
    if not max(1, len(flag.values.split()) - flag.values.count("[")) <= len(values) <= most:
        raise InputError(f"expected -{flag.name} {flag.values}")


def _configure(flags: Settings) -> MosesIni:
    if "config" not in flags:
        raise InputError("name the model with -f moses.ini")
    ini = read_ini(Path(flags["config"][0])).with_settings(flags)
    understood = {flag.name for flag in FLAGS} | set(FIXED)
    for name, values in ini.settings.items():
        if name.startswith(INPUT_AND_OUTPUT) and name not in understood and is_on(values):
            raise InputError(f"{ini.path}: decode does not support [{name}]; remove it, or use Moses for this")
    weights = parse_weights(" ".join(ini.settings.get("weight-overwrite", ())), "-weight-overwrite")
    names = [feature.name for feature in ini.features]
    if unknown := [name for name in weights if name not in names]:
        raise InputError(f"-weight-overwrite names {unknown[0]}, but {ini.path} has {', '.join(names)}")
    return ini.with_weights(weights)


def _show_weights(ini: MosesIni) -> None:
    stateful = ("LexicalReordering", "Distortion", "KENLM", "SRILM", "IRSTLM")  # Moses lists these first
    for feature in sorted(ini.features, key=lambda feature: feature.kind not in stateful):
        if feature.kind == "UnknownWordPenalty":
            print(f"{feature.name} UNTUNEABLE")
        else:
            print(f"{feature.name}=", *(f"{weight:f}" for weight in ini.weights.get(feature.name, ())))


def _value(ini: MosesIni, name: str) -> str:
    return next(iter(ini.settings.get(name, ())), "")


def _count(text: str, what: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= 10**6):
        raise InputError(f"{what} must be a number from 1 to a million, not {text!r}")
    return int(text)


def _thread_count(ini: MosesIni) -> int:
    threads = _value(ini, "threads") or "1"
    return system.cores() if threads == "all" else _count(threads, "-threads")


def _open(stack: ExitStack, path: str, opener: Callable[[Path], IO[bytes]]) -> IO[bytes] | None:
    if not path:
        return None
    try:
        return stack.enter_context(opener(Path(path)))
    except OSError as error:
        raise InputError(f"cannot open {path}: {error.strerror}") from error


class _LineTranslator:
    def __init__(self, ini: MosesIni) -> None:
        self._xml_mode = _value(ini, "xml-input") or "pass-through"
        if self._xml_mode not in XML_MODES:
            raise InputError(f"-xml-input must be one of {', '.join(XML_MODES)}, not {self._xml_mode!r}")
        n_best = ini.settings.get("n-best-list", ())
        if len(n_best) == 1 or n_best[2:] not in ((), ("distinct",)):
            raise InputError("expected -n-best-list FILE N [distinct]")
        self._n_best_size = _count(n_best[1], "the size of -n-best-list") if n_best else 0
        self._distinct = len(n_best) == 3
        self._switches = {name for name, values in {"labeled-n-best-list": (), **ini.settings}.items() if is_on(values)}
        self._decoder = Search(ini)

    def __call__(self, index: int, raw_line: bytes) -> Output:
        line = raw_line.decode("utf-8", "surrogateescape")
        try:
            sentence = parse_input(line, self._xml_mode)
        except InputError as error:
            print(f"warning: line {index + 1}: {error}; its markup is read as words", file=sys.stderr)
            sentence = parse_input(line)
        entries = self._decoder.n_best(sentence, self._n_best_size or 1, self._distinct)
        best = entries[0].translation
        marked = "report-segmentation" in self._switches
        n_best = (
            format_n_best_entry(
                index,
                entry,
                marked=marked,
                labelled="labeled-n-best-list" in self._switches,
                segmentation="include-segmentation-in-n-best" in self._switches,
                alignment="print-alignment-info-in-n-best" in self._switches,
            )
            for entry in entries[: self._n_best_size]
        )
        return Output(
            format_translation(best, segmentation=marked, alignment="print-alignment-info" in self._switches) + "\n",
            format_alignment(best) + "\n",
            "".join(f"{entry}\n" for entry in n_best),
        )


def _translate_in_order(translate: Callable[[int, bytes], Output], source: IO[bytes], threads: int) -> Iterator[Output]:
    """Each result comes as soon as it is ready, without waiting for further input."""
    if threads == 1:
        yield from (translate(index, line) for index, line in enumerate(source))
        return
    pending: queue.Queue[Future[Output] | Exception | None] = queue.Queue(8 * threads)
    pool = ThreadPoolExecutor(threads)

    def feed() -> None:
        try:
            for index, line in enumerate(_unlocked_lines(source)):
                pending.put(pool.submit(translate, index, line))
            pending.put(None)
        except Exception as error:
            pending.put(error)

    threading.Thread(target=feed, daemon=True).start()
    try:
        while item := pending.get():
            if isinstance(item, Exception):
                raise item
            yield item.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _unlocked_lines(source: IO[bytes]) -> Iterable[bytes]:
    # Python aborts at exit if a thread still waits inside sys.stdin, so read through a buffer of our own.
    try:
        return os.fdopen(source.fileno(), "rb", closefd=False)
    except OSError:
        return source
