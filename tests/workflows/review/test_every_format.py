"""Every format in the table can be corrected, with a record and without one."""

import pytest

import mtrain_markup
from mtrain_markup import Review
from mtrain_markup.formats.table import FORMATS
from tests.formats.test_every_format import BOLD, errors, holding
from tests.project.support import machine
from tests.workflows.review.support import kinds_of, row_with, save, spelled, typed

EDIT = 'Die ‹0›neue Datei‹1› "öffnen" & mehr, wenn\'s geht'


def corrected(files):
    """The rows of the edited text and of the other one, as a new review reads them."""
    review = Review(*files)
    row, other = row_with(review, "Open"), row_with(review, "Close")
    assert save(review, row, EDIT)["isAccepted"]
    review = Review(*files)
    assert spelled(row_with(review, "Open")["target"]) == spelled(typed(row, EDIT))
    assert row_with(review, "Close")["target"] == other["target"] and not errors(*files)
    return row_with(review, "Open"), row_with(review, "Close")


@pytest.mark.parametrize("form", FORMATS, ids=lambda form: form.name)
def test_a_translation_is_corrected(tmp_path, form):
    corrected(holding(tmp_path, form, [(BOLD, "Die neue <b>Datei</b> öffnen"), ("Close it", "Schließen")]))


@pytest.mark.parametrize("form", [each for each in FORMATS if each.is_monolingual], ids=lambda form: form.name)
def test_a_machines_translation_becomes_a_persons(tmp_path, form):
    source, target = holding(tmp_path, form, [(BOLD, "a"), ("Close it", "b")])
    target.unlink()
    engine = mtrain_markup.load(lambda texts: list(map(machine, texts)), languages=("en", "de"))
    mtrain_markup.translate_document(engine, source, target)
    assert [kinds_of(row) for row in corrected([source, target])] == [[], ["machine"]]
