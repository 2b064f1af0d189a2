import os
import subprocess
import sys

import pytest

import mtrain_markup
from mtrain_markup.cli import main
from tests.support import ROOT


def modules_after(*arguments):
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))\n"
    script += "import mtrain_markup.__main__"
    done = subprocess.run([sys.executable, "-c", script, *arguments], cwd=ROOT, capture_output=True, check=True)
    return set(done.stderr.decode().split())


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["transfer", "--help"]], ids=" ".join)
def test_help_loads_no_large_library(arguments):
    modules = modules_after(*arguments)
    assert "mtrain_markup.cli.main" in modules and not modules & {"numpy", "sacremoses", "torch"}


def test_tagging_lines_loads_no_reader_of_documents(tmp_path):
    (tmp_path / "source").write_text("Open the <b>file</b>.\n")
    (tmp_path / "target").write_text("Öffnen Sie die Datei.\n", "utf-8")
    modules = modules_after("transfer", tmp_path / "source", tmp_path / "target")
    assert "mtrain_markup.placement.placer" in modules and not modules & {"markdown_it", "yaml", "lxml", "xml.sax"}


def test_every_command_is_listed_once_and_everyday_ones_first():
    listing = main.parser().format_help()
    assert listing.index("  translate ") < listing.index("  compare ") < listing.index("  prepare ")
    files = {path.stem.replace("_", "-") for path in (ROOT / "mtrain_markup/cli/commands").glob("[a-z]*.py")}
    assert sorted(name for group in main.GROUPS.values() for name in group) == sorted(files)


@pytest.mark.parametrize("name", main.COMMANDS)
def test_each_command_has_a_parser_with_its_help(name):
    assert main.command_named(name).parser().format_help().startswith(f"usage: mtrain-markup {name} ")


def test_help_is_printed_whatever_the_code_page():
    command = [sys.executable, "-m", "mtrain_markup", "--help"]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert "Öffnen".encode() in done.stdout


def test_every_public_name_is_there_when_asked_for():
    names = {}
    exec("from mtrain_markup import *", names)
    assert set(mtrain_markup.__all__) <= set(names) & set(dir(mtrain_markup))
    assert not hasattr(mtrain_markup, "translate")
