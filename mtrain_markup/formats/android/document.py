"""A file of Android's resources as a Document, with the rules of the folder that it stands in."""

from functools import partial
from pathlib import Path

from mtrain_markup.errors import InputError
from mtrain_markup.formats.android import compose
from mtrain_markup.formats.android.resources import read
from mtrain_markup.formats.base import Document
from mtrain_markup.formats.encoding import UTF_8
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.document import open_paired, reading_once
from mtrain_markup.system import real_path


def open_document(source: Input, existing: Input | None, options: OpenOptions) -> Document:
    target = options.output or (existing.path if existing else None)
    elsewhere = _keys_of_siblings(target, source.path, options.is_update) if target else ()
    reader = partial(read, is_compose=compose.holds(source))
    return open_paired(reading_once(reader, source, options), source, existing, options, elsewhere)


def has_text(file: Input) -> bool:
    """Colours and sizes must not be copied into a language's folder."""
    if file.path and file.path.name.startswith("donottranslate"):
        return False
    text = b"".join(file.blocks()).replace(b"\0", b"")
    return b"<string" in text or b"<plurals" in text


def _keys_of_siblings(target: Path, source: Path | None, is_update: bool) -> set[str]:
    """Android joins all files of a folder such as values-de, and refuses a resource that two of them define."""
    folder, keys = real_path(target.parent), set[str]()
    if not folder.name.startswith("values") or (source and real_path(source.parent) == folder):
        return keys
    for sibling in folder.glob("[!.]*.xml"):
        if sibling.name != target.name and sibling.is_file() and (file := Input(sibling)).xml_root() == "resources":
            try:
                root = read(file, UTF_8).root
            except InputError as error:
                if not is_update:  # nothing is added, so nothing could be repeated
                    continue
                raise InputError(f"{error} It may hold strings that {target.name} must not repeat.") from None
            keys.update(root.children if root else ())
    return keys
