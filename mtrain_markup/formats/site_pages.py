"""Opening a page of HTML or Markdown. Its translation is read as a part of the source's site, wherever it lies."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from mtrain_markup.formats.base import Document
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.format import OpenOptions
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.document import open_paired, reading_once
from mtrain_markup.formats.monolingual.layout import Layout


class PageOrigin(NamedTuple):
    """The source page's path and language, as far as they are known."""

    path: Path | None
    language: str | None


def open_page(
    read: Callable[[Input, Encoding, PageOrigin], Layout], source: Input, existing: Input | None, options: OpenOptions
) -> Document:
    origin = PageOrigin(options.original or source.path, options.languages[0] if options.languages else None)
    own = reading_once(lambda file, encoding: read(file, encoding, origin), source, options)
    return open_paired(own, source, existing, options)
