import codecs
import gzip
import os
import subprocess
import sys
import unicodedata

import pytest

from mtrain_markup import InputError
from mtrain_markup.cli.main import main
from mtrain_markup.formats.encoding import Encoding
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.formats.table import format_of
from tests.formats.documents import saved, tmx, unit1, xliff1
from tests.support import ROOT

TEXT = "Öffnen Sie die <b>Datei</b>.\n\n<i>Müller</i>\n"
TRANSLATION = "Open the <b>file</b>.\n\n<i>Müller</i>\n".encode()


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.replace("\n", "\r\n").encode("utf-16"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.rstrip().encode(),
        unicodedata.normalize("NFD", TEXT).encode(),
        gzip.compress(TEXT.encode(), mtime=0),
        b"".join(line.encode("utf-8-sig") for line in TEXT.splitlines(keepends=True)),
    ],
    ids=lambda content: str(len(content)),
)
def test_however_a_file_was_saved_the_result_is_the_same(tmp_path, sample_engine, content):
    path, output = saved(tmp_path, content, "my files/help text.de"), tmp_path / "my files" / "help text.en"
    assert main(["translate", str(sample_engine), "-i", str(path), "-o", str(output)]) == 0
    assert output.read_bytes() == TRANSLATION


def test_the_locale_does_not_matter(tmp_path, sample_engine):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "mtrain_markup", "translate", sample_engine, "-i", saved(tmp_path, TEXT, "ä.de")]
    assert subprocess.run(command, env=os.environ | locale, cwd=ROOT, capture_output=True).stdout == TRANSLATION


def test_only_a_line_feed_ends_a_line(tmp_path):
    line = "a\rb\x0bc\x0cd\x1ce\x85f\u2028g\u2029h" * 20_000
    assert list(read_lines(saved(tmp_path, f"{line}\nz"))) == [line, "z"]


def test_carriage_returns_alone_draw_a_warning(tmp_path, caplog):
    assert list(read_lines(saved(tmp_path, "a\rb\r"))) == ["a\rb"]
    assert "no line feed" in caplog.text


def test_a_legacy_encoding_is_named_by_its_line(tmp_path):
    path = saved(tmp_path, b"plain\n" * 30_000 + "Größe\n".encode("cp1252"), "a.de")
    with pytest.raises(InputError, match=r"a\.de, line 30001: not utf-8 text.*--encoding"):
        list(read_lines(path, Encoding(flag="--encoding")))
    assert list(read_lines(path, Encoding("cp1252")))[-1] == "Größe"
    with pytest.raises(InputError, match="no encoding 'base64'"):
        list(read_lines(path, Encoding("base64")))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (xliff1(unit1("Haus")), "xliff"),
        (f"<?xml version='1.0'?>\n<!--{'x' * 100_000}-->\n{tmx()}", "tmx"),
        (f"<!-- a licence\n{'x' * 100_000}-->\n{tmx()}", "tmx"),
        ('<xliff:g id="name">%s</xliff:g> hat angerufen.\n', None),
        ("<!-- a comment -->\nThe root is <xliff>.\n", None),
        ("", None),
    ],
    ids=range(6),
)
def test_the_content_tells_the_format(tmp_path, content, expected):
    found = format_of(Input(saved(tmp_path, content, "file.txt")))
    assert (found and found.name.lower()) == expected
