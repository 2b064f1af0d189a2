"""English files of the formats that developers hold, and engines for them."""

import shutil

import pytest

from benchmarks.judges import JUDGES, PROGRAMS
from mtrain_markup import load
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.record import hidden_record_of
from mtrain_markup.formats.table import format_of
from mtrain_markup.workflows.documents import translate_document
from tests.formats.documents import Dictionary, saved
from tests.support import FIXTURES, translator

SAMPLES = FIXTURES / "developer"
WORDS = {"Open": "Öffne", "open": "öffne", "Close": "Schließe", "close": "schließe", "the": "die", "file": "Datei"}
WORDS |= {"window": "Tür", "windows": "Türen", "new": "neue", "and": "und", "with": "mit"}


def engine(target="de", decoder=None, threshold=0.5, **words):
    return translator(decoder or Dictionary(words=WORDS | words), source="en", target=target, threshold=threshold)


def replacing(old, new, target="de"):
    """An outside engine, whose answer is taken as it is."""
    return load(lambda texts: [text.replace(old, new) for text in texts], languages=("en", target))


def translation(folder, name, content, existing=None, using=None, **options):
    """Of a file of this name and content, into one that may exist already."""
    source, output = saved(folder, content, name), folder / "out" / name
    for earlier in (output, hidden_record_of(output)):
        earlier.unlink(missing_ok=True)
    if existing is not None:
        saved(output.parent, existing, name)
    translate_document(using or engine(), source, output, **options)
    return output.read_bytes() if isinstance(content, bytes) else output.read_bytes().decode()


def complaints(source, target):
    name = format_of(Input(source)).name
    if name in PROGRAMS and not shutil.which(PROGRAMS[name]):
        pytest.skip(f"needs {PROGRAMS[name]}")
    return JUDGES[name](source, target)
