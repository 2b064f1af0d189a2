import json
import os
import shutil
import subprocess

import pytest
from lxml import html

from mtrain_markup.evaluation.comparison import Comparison
from mtrain_markup.evaluation.report import render_report
from mtrain_markup.markup.parsing import parse

ACTIVE = '<script>document.title = "ran"</script> <img src="x" onerror="document.title = 1"/> &amp;lt; </p><!--'


@pytest.fixture(scope="module")
def results(comparison_folder):
    return json.loads((comparison_folder / "results.json").read_bytes())


@pytest.fixture(scope="module")
def page(comparison_folder):
    return html.fromstring((comparison_folder / "report.html").read_bytes())


@pytest.fixture(scope="module")
def small_report(results):
    def parsed(*lines):
        return [parse(line) for line in lines]

    references = parsed("<b>same</b> place", f"<b>two</b> words {ACTIVE}")
    outputs = {
        "strip": parsed("same place", "two words"),
        "identity-masking": parsed("<b>same</b> spot", f"two <b>words</b> {ACTIVE}"),
        "alignment-masking": references,
        "hybrid-reinsertion": references,
    }
    return render_report(Comparison(references, references, outputs), results)


def test_the_table_shows_the_results_and_marks_the_leaders(page, results):
    rows = {row[0].text: row for row in page.xpath("(//table)[1]/tbody/tr")}
    for name, row in results["strategies"].items():
        assert (rows[name][1].text.strip(), rows[name][8].text.strip()) == (
            f"{row['bleu']:.1f}",
            f"{row['span_match']:.1f}",
        )
    assert rows["hybrid-reinsertion"][8].get("class") == "best"
    assert rows["segmentation-reinsertion"][8].get("class") is None
    assert rows["strip"][7].get("class") is None


def test_the_plot_puts_better_strategies_higher_and_further_right(page, results):
    dots = {group[0].text.partition(":")[0]: group.find("circle") for group in page.xpath("//svg/g")}
    assert dots.keys() == results["strategies"].keys() - {"strip"}
    for figure, axis, sign in (("bleu", "cx", 1), ("span_match", "cy", -1)):
        ranked = sorted(dots, key=lambda name: results["strategies"][name][figure])
        places = [sign * float(dots[name].get(axis)) for name in ranked]
        assert places == sorted(places) and places[0] < places[-1]


def test_the_page_is_self_contained(page):
    assert not page.xpath("//script | //link | //*[@src or @href]")


def test_only_disagreements_about_tags_are_shown_and_equal_outputs_share_a_card(small_report):
    (article,) = html.fromstring(small_report).xpath("//article")
    assert article.xpath(".//h4/text()")[2:] == ["identity-masking", "alignment-masking, hybrid-reinsertion"]
    assert article.xpath("(.//p)[3]/mark[@class='off']/text()")[:2] == ["<b>", "</b>"]
    assert not article.xpath("(.//p)[4]/mark[@class='off']")


def check_text_stays_text(markup):
    page = html.fromstring(markup)
    assert page.xpath("string((//article//p)[1])") == f"<b>two</b> words {ACTIVE}"
    assert page.findtext(".//title") == "Markup strategies compared, de to en"
    assert not page.xpath("//script | //img | //b")


def test_segment_text_stays_text(small_report):
    check_text_stays_text(small_report)


def test_segment_text_stays_text_in_a_browser(small_report, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    (tmp_path / "report.html").write_bytes(small_report.encode())
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync dump-dom" + " no-sandbox" * (os.geteuid() == 0)
    command = [chromium, *(f"--{flag}" for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    shown = subprocess.run([*command, (tmp_path / "report.html").as_uri()], capture_output=True, check=True)
    check_text_stays_text(shown.stdout)
