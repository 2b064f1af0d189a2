"""An open edit never goes to another entry with the same source and the same translation."""

import re

import pytest

from mtrain_markup import Review
from tests.workflows.review.support import rows_of, save, spelled, xliff

TWIN = "Open", "Auf"


def twins_in(review):
    return [row for row in rows_of(review) if spelled(row["source"]) == TWIN[0]]


@pytest.mark.parametrize(("gone", "staying"), [(0, 1), (1, 0)])
def test_when_a_twin_is_deleted_only_an_edit_of_the_other_is_saved(tmp_path, gone, staying):
    path = tmp_path / "a.xlf"
    path.write_text(xliff(TWIN, TWIN, ("Close", "Zu")))
    review = Review(path, is_temporary=True)
    rows = twins_in(review)
    path.write_text(rest := re.sub(f'<trans-unit id="u{gone + 1}">.*\n', "", path.read_text()))
    assert "not saved" in save(review, rows[gone], "Falsch")["error"]
    assert path.read_text() == rest
    assert "error" not in save(review, rows[staying], "Öffnen")
    assert "Öffnen" in path.read_text()


@pytest.mark.parametrize("units", [[TWIN, ("Close", "Zu")], [TWIN, TWIN, TWIN, ("Close", "Zu")]])
def test_where_units_are_numbered_anew_no_twins_edit_is_saved(tmp_path, units):
    path = tmp_path / "a.xlf"
    path.write_text(xliff(TWIN, TWIN, ("Close", "Zu")))
    review = Review(path, is_temporary=True)
    rows = twins_in(review)
    path.write_text(xliff(*units))
    assert all("not saved" in save(review, row, "Falsch")["error"] for row in rows)
    assert (path.read_text(), len(twins_in(review))) == (xliff(*units), len(units) - 1)


def test_twins_that_only_shift_keep_their_edits(tmp_path):
    path = tmp_path / "a.xlf"
    path.write_text(xliff(TWIN, TWIN, ("Close", "Zu")))
    review = Review(path, is_temporary=True)
    rows = twins_in(review)
    path.write_text(xliff(("New", "Neu"), TWIN, TWIN, ("Close", "Zu")))
    save(review, rows[1], "Öffnen")
    assert re.search('id="u3".*Öffnen', path.read_text())
