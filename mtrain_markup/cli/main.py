"""Chooses the command, and turns failures into one message and an exit status."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Protocol, cast

from mtrain_markup import system
from mtrain_markup.cli.statuses import FAILED, NEEDS_CORRECTING, status_for
from mtrain_markup.errors import MtrainMarkupError
from mtrain_markup.version import __version__

GROUPS = {
    "for a project": {
        "init": "find a repository's files and languages, and write mtrain-markup.toml",
        "status": "say what is translated, missing or stale in each language",
        "sync": "translate what is missing or stale, and keep people's text",
    },
    "everyday commands": {
        "train": "train an engine on a parallel corpus",
        "translate": "translate tagged text with an engine",
        "remember": "add reviewed translations to an engine's memory",
        "transfer": "put a source's tags into an existing translation",
        "check": "find damaged tags and placeholders in anyone's translation",
        "repair": "mend them, and leave all else as it is",
        "review": "correct errors and doubtful tags in a browser, and save",
        "serve": "offer engines to CAT tools, and in a browser",
        "train-transfer": "learn from a tagged corpus where tags go",
        "evaluate": "score a translation's text and tags",
    },
    "for research": {
        "compare": "train, translate and score every strategy on one corpus",
        "grade": "export tags for people to grade, and tally their grades",
        "inject": "put random tags into plain parallel text",
    },
    "for users of Moses and mtrain": {
        "prepare": "tokenize and mask or strip, for your own Moses pipeline",
        "restore": "put the tags back into Moses's output",
        "decode": "run the embedded decoder with Moses's flags and output",
        "mtrain": "train, with mtrain's command line",
        "mtrans": "translate, with mtrain's command line",
        "doctor": "say which external programs were found",
    },
}
COMMANDS = {name: summary for group in GROUPS.values() for name, summary in group.items()}

_EXAMPLE = """example:
  mtrain-markup train corpora/sample de en -o engine
  echo 'Öffnen Sie die <b>Datei</b>.' | mtrain-markup translate engine

'mtrain-markup COMMAND --help' describes a command."""


class Command(Protocol):
    """A module in `commands`. It leaves slow imports to `run` where it can, so that its help comes quickly."""

    def parser(self) -> argparse.ArgumentParser: ...

    def run(self, args: argparse.Namespace) -> int:
        """The exit status."""


def command_named(name: str) -> Command:
    return cast(Command, import_module(f"{__package__}.commands.{name.replace('-', '_')}"))


def parser() -> argparse.ArgumentParser:
    """For the first argument alone."""
    width = max(map(len, COMMANDS)) + 2
    lines = ["Get inline markup through translation."]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:{width}}{summary}" for name, summary in group.items())]
    parser = argparse.ArgumentParser(
        prog="mtrain-markup",
        usage="%(prog)s COMMAND [options]",
        description="\n".join(lines),
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    system.prepare_standard_streams()
    system.collect_garbage_seldom()
    arguments = list(sys.argv[1:] if argv is None else argv)
    if not arguments:
        parser().print_help(sys.stderr)
        return NEEDS_CORRECTING
    name = parser().parse_args(arguments[:1]).command
    try:
        with system.unwinding_on_termination():
            command = command_named(name)
            return _run(command, command.parser().parse_args(arguments[1:]))
    except MtrainMarkupError as error:
        return _fail(str(error), status_for(error))
    except KeyboardInterrupt:
        return _fail("Interrupted.", system.INTERRUPTED_STATUS)
    except OSError as error:
        _abandon_stdout()
        if system.is_broken_pipe(error):
            return system.BROKEN_PIPE_STATUS
        return _fail(
            f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.", FAILED
        )
    except MemoryError:
        return _fail("Out of memory.", FAILED)


def _run(command: Command, args: argparse.Namespace) -> int:
    import numpy  # noqa: F401 (only a library that is loaded can be limited)
    from threadpoolctl import threadpool_limits

    from mtrain_markup.cli.console import show_log

    with show_log(), threadpool_limits(1):  # on our small matrices, numpy's own threads only cost
        status = command.run(args)
    sys.stdout.flush()
    return status


def _fail(message: str, status: int) -> int:
    print(f"mtrain-markup: {message}", file=sys.stderr)
    return status


def _abandon_stdout() -> None:
    """Python flushes standard output once more on exit, and would report the same failure again."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
