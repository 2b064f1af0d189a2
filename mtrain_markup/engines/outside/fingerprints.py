"""Fingerprints of the programs, scripts and models that a local engine is made of, which show when it has changed."""

import hashlib
import inspect
import os
import re
import shutil
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mtrain_markup import system

_WORD = re.compile(r"[\w.~@+/\\-]+")
_QUOTED = re.compile(r"""["']([^"'\n]{1,250})["']""")
_COMMENT_LINE = re.compile(r"^[ \t]*#(?!!).*", re.MULTILINE)
_IMPORT = re.compile(r"(?:^[ \t]*(?:from|import)|(?<!\S)-m)[ \t]+(\w[\w.]*)", re.MULTILINE)
_LANGUAGE_CODE = re.compile(r"[a-z]{2}(?:[-_][A-Z]{2})?")  # a folder of that name holds the user's texts
_DEVICES = (Path("/dev"), Path("/proc"), Path("/sys"))
_SCRIPT_SUFFIX = re.compile(r"\.(?:py|sh|pl|rb|m?js|bat|cmd|ps1|ini|cfg|conf|toml|ya?ml)", re.IGNORECASE)
_LARGEST_SCRIPT = 1 << 18
_LARGEST_HASHED = 8 << 20  # a larger file is known by its size and time
_MOST_SCRIPTS = 20
_MOST_IN_A_FOLDER = 500  # a folder with more is no model


class Fingerprint(NamedTuple):
    """The state of one file, folder or function. `label` names it in a message, and `modified` is its time."""

    label: str
    digest: str
    size: int = 0
    modified: float = 0
    is_code: bool = False


Fingerprints = dict[str, Fingerprint]  # by the words that lead to each, which stay the same when a project moves


def of_command(line: str) -> Fingerprints:
    """The program, the files and folders that its arguments name, and those that any script among them names."""
    try:
        command = system.split_command(line)
    except ValueError:  # the engine says so when it is opened
        return {}
    program = shutil.which(command[0]) or command[0]
    arguments = [word for argument in command[1:] for word in (argument, *_words(argument))]
    arguments += _modules(line)
    return _of_paths([("program", Path(program)), *_named(arguments, Path.cwd())])


def of_folder(name: str) -> Fingerprints:
    return _of_paths([("folder", Path(name))])


def of_function(function: Callable[..., object]) -> Fingerprints:
    """Its code, and the strings that are bound to it, such as the name of a model."""
    bound: list[object] = []
    while isinstance(function, partial):
        bound += [*function.args, *function.keywords.values()]
        function = function.func
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # the variable has no value yet
            bound.append(cell.cell_contents)
    strings = [os.fspath(value) for value in bound if isinstance(value, str | Path)]
    definition = function if inspect.isroutine(function) or inspect.isclass(function) else type(function)
    try:
        text = inspect.getsource(definition)
    except (OSError, TypeError):  # it was typed at a prompt, or is built in
        code = getattr(definition, "__code__", None)
        constants = [each for each in code.co_consts if isinstance(each, str | int)] if code else []
        text = repr(code and (code.co_code, code.co_names, constants))
    own = Fingerprint("the function", _digest(ascii([text, strings]).encode()), is_code=True)
    return {"function": own} | _of_paths(list(_named(strings, Path.cwd())))


def _of_paths(paths: Sequence[tuple[str, Path]]) -> Fingerprints:
    found: Fingerprints = {}
    waiting, seen, scripts = deque(paths), set[Path](), 0
    while waiting:
        key, path = waiting.popleft()
        with suppress(OSError, RuntimeError):  # what cannot be read by us cannot be read by the engine
            if (real := path.resolve()) in seen:
                continue
            seen.add(real)
            if path.is_dir():
                names = sorted(islice(_files_in(path), _MOST_IN_A_FOLDER + 1))
                if len(names) <= _MOST_IN_A_FOLDER:
                    found[key] = Fingerprint(str(path), _digest(ascii(names).encode()), len(names))
                    waiting += [(f"{key}/{name}", path / name) for name in names]
            elif path.is_file():
                found[key], script = _of_file(path)
                if script and (scripts := scripts + 1) <= _MOST_SCRIPTS:
                    waiting += [(f"{key} {word}", each) for word, each in _named(_words(script), real.parent)]
    return found


def _of_file(path: Path) -> tuple[Fingerprint, str]:
    """The fingerprint, and the file's text if it is a script or a configuration."""
    status = path.stat()
    content = path.read_bytes() if 0 < status.st_size <= _LARGEST_HASHED else b""
    digest = _digest(content or f"{status.st_size} {status.st_size and status.st_mtime_ns}".encode())
    is_script = content.startswith(b"#!") or bool(_SCRIPT_SUFFIX.fullmatch(path.suffix))
    text = content.decode(errors="replace") if is_script and len(content) <= _LARGEST_SCRIPT else ""
    return Fingerprint(str(path), digest, status.st_size, status.st_mtime, is_script), text


def _words(text: str) -> list[str]:
    text = _COMMENT_LINE.sub("", text)
    return list(dict.fromkeys([*_WORD.findall(text), *_QUOTED.findall(text), *_modules(text)]))


def _modules(text: str) -> list[str]:
    """The files of the Python modules that the text imports or runs."""
    return [f"{name.replace('.', '/')}.py" for name in _IMPORT.findall(text)]


def _named(words: Sequence[str], beside: Path) -> Iterator[tuple[str, Path]]:
    """The paths that exist among these words, as in `model.bin`, `$HERE/model.bin` or `$MODEL`."""
    variables = {"~": os.environ.get("HOME", ""), **os.environ}
    shared = [Path.cwd(), beside, Path(variables["~"]), Path(tempfile.gettempdir())]
    too_wide = {folder for each in shared for folder in (each, *each.parents)}
    for word in words:
        variable, slash, rest = word.partition("/")
        expanded = variables.get(variable, variable) + slash + rest
        spellings = [word, expanded, rest]
        paths = (folder / spelling for spelling in spellings if spelling for folder in (Path(), beside))
        for number, path in enumerate(each for each in dict.fromkeys(paths) if os.path.lexists(each)):
            is_device = any(map(path.is_relative_to, _DEVICES))
            is_language = _LANGUAGE_CODE.fullmatch(word) and os.path.isdir(path)  # noqa: PTH112 (it never raises)
            if not (is_device or is_language or Path(os.path.realpath(path)) in too_wide):
                yield f"{word} {number}", path


def _files_in(folder: Path) -> Iterator[str]:
    for parent, folders, names in islice(os.walk(folder), _MOST_IN_A_FOLDER):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in names if not name.startswith("."))


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
