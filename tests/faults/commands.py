"""Running the command line, in this process or as one of its own."""

import subprocess
import sys

from mtrain_markup.cli.main import main
from tests.support import ROOT


def run(*arguments):
    return main([str(argument) for argument in arguments])


def start(*arguments, before="", **options):
    """A process with pipes for its three streams. `before` is Python to run in it first."""
    lines = [
        "import os, signal, sys",
        "signal.signal(signal.SIGINT, signal.default_int_handler)",  # a background job inherits an ignored one
        before,
        "from mtrain_markup.cli.main import main",
        "sys.exit(main())",
    ]
    script = "\n".join(lines)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", script, *map(str, arguments)], cwd=ROOT, **pipes | options)


def file_size_limit(size):
    """Code for `before` that makes longer writes fail, as they do on a full disk."""
    return (
        f"import resource; sys.dont_write_bytecode = True; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"
    )


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
