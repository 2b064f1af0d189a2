"""A format is one module and one row, even if its files are ZIP archives."""

import io
import sys
from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from mtrain_markup import InputError, check_files, output_name, translate_document
from mtrain_markup.formats import json_messages, table
from mtrain_markup.formats.format import Format
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.monolingual.document import open_paired
from tests.formats.developer import engine
from tests.formats.documents import saved

PART = "text.json"


def packed(parts):
    with ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def open_bundle(source, existing, options):
    archives = [each.archive() for each in (source, existing) if each]
    ours, theirs = [*(Input(each.read(PART), PART) for each in archives), None][:2]
    document = open_paired(lambda file, _: json_messages.read(file), ours, theirs, options)
    parts, write = {name: archives[0].read(name) for name in archives[0].namelist()}, document.write
    document.write = lambda *arguments: packed(parts | {PART: write(*arguments)})
    return document


def test_an_archive_can_be_a_format(tmp_path, monkeypatch):
    source = saved(tmp_path, packed({PART: '{"a": "Open"}', "logo": "picture"}), "en.bundle")
    with pytest.raises(InputError, match="ZIP archive"):
        translate_document(engine(), source, tmp_path / "de.bundle")
    row = Format("Bundle", "keyed", (".bundle",), "bundle", is_archive=True)
    monkeypatch.setattr(table, "FORMATS", (*table.FORMATS, row))
    monkeypatch.setitem(sys.modules, "mtrain_markup.formats.bundle", SimpleNamespace(open_document=open_bundle))
    output = output_name(source, ("en", "de"))
    assert len(translate_document(engine(), source, output).results) == 1
    assert translate_document(engine(), source, output).skipped == {"already translated": 1}
    assert [each.result.text for each in check_files(source, tmp_path / "de.bundle")] == ["Öffne"]
    assert ZipFile(output).read("logo") == b"picture"


@pytest.mark.parametrize(
    ("name", "beside", "in_a_folder"),
    [("app.pot", "app.de.po", "app.po"), ("app_en.arb", "app_de.arb", "app_en.arb"), ("a.en", "a.de", "a.en")],
)
def test_the_format_names_a_translation(name, beside, in_a_folder):
    assert (output_name(name, ("en", "de")), output_name(name, None)) == (Path(beside), Path(in_a_folder))
