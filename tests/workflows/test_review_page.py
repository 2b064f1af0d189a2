import json

import lxml.html
import pytest

from mtrain_markup import Placement, Problem, Result
from mtrain_markup.cli.main import main
from mtrain_markup.workflows import review_page
from tests.support import FIXTURES


def read(page):
    document = lxml.html.fromstring(page)
    return document, json.loads(document.get_element_by_id("rows").text)


def tagged(confidence, status="placed", **more):
    tags = Placement("<b>", 0, confidence, status), Placement("</b>", 1, confidence, status)
    return Result("<b>x</b> %s", tags, source="<b>y</b> %s", **more)


def test_the_worst_come_first():
    results = {
        "sure": tagged(0.99),
        "less sure": tagged(0.92),
        "repaired": tagged(0.95, "repaired"),
        "warning": tagged(0.99, problems=(Problem("spacing", "warning", "a space"),)),
        "failed": Result("x", error="no answer", source="x"),
        "doubtful": tagged(0.2),
        "error": tagged(0.99, problems=(Problem("missing", "error", "<i> is missing"),)),
    }
    _, rows = read(review_page.render([review_page.row(*each) for each in results.items()], "Review"))
    assert [row["place"] for row in rows] == list(reversed(results))


@pytest.mark.parametrize(
    ("result", "style"),
    [(tagged(0.99), "sure"), (tagged(0.2), "doubtful"), (tagged(0.2, "repaired"), "doubtful repaired")],
)
def test_a_chip_shows_doubt_and_repairs(result, style):
    pieces = review_page.row("line 1", result)["target"]
    assert [each if isinstance(each, str) else each[:2] for each in pieces] == [
        *(("<b>", style), "x", ("</b>", style), " ", ("%s", ""))
    ]


def test_text_stays_text():
    text = '</script><!-- <script>alert("$x")</script> &amp; <img src=x>'
    result = Result(text, source=text, problems=(Problem("missing", "error", text),))
    document, [row] = read(review_page.render([review_page.row(text, result)], text))
    place, source, target, notes = (row[field] for field in ("place", "source", "target", "notes"))
    assert len(document.findall(".//script")) == 2 and not document.xpath("//*[@src or @href]")
    assert document.findtext(".//h1") == place == notes[0][2] == text
    shown = "".join(each if isinstance(each, str) else each[0] for each in target)
    assert source == target and shown == text.replace("&amp;", "&")


def test_check_writes_the_page_but_over_no_other_file(tmp_path, capfd):
    page, document = tmp_path / "review.html", str(FIXTURES / "damaged.xlf")
    assert main(["check", document, "--html", str(page)]) == 3
    _, rows = read(page.read_bytes())
    assert len(rows) == 12 and "unit dropped" in rows[0]["place"] and rows[-1]["notes"] == []
    assert main(["check", document, "--html", str(page), "--report", str(page)]) == 2
    assert "Give --html another name" in capfd.readouterr().err
