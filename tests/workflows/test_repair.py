import json
import re

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main
from tests.formats.documents import SDL, saved, seg, targets, tmx, unit1, unit2, xliff1, xliff2
from tests.support import FIXTURES

SOURCE, TARGET, XLIFF = (FIXTURES / f"damaged.{suffix}" for suffix in ("en", "de", "xlf"))
BOLD = 'Die <g id="1">Datei</g>'


@pytest.fixture
def run(capfd, tmp_path):
    def run(*arguments):
        return main(["repair", *map(str, arguments), "-o", str(tmp_path / "out")]), capfd.readouterr().err

    return run


@pytest.fixture
def mended(tmp_path):
    def mended(document):
        path = saved(tmp_path, document)
        mtrain_markup.repair_files(path, output=path)
        return path.read_text("utf-8")

    return mended


def test_lines_without_an_error_stay_and_the_rest_pass_the_check(run, tmp_path):
    status, log = run(SOURCE, TARGET, "--report", tmp_path / "report", "--html", tmp_path / "page")
    assert status == 0 and "16 checked, 10 repaired, 0 left with errors" in log
    before, after = (path.read_text("utf-8").split("\n") for path in (TARGET, tmp_path / "out"))
    assert [number for number in range(1, 17) if before[number - 1] == after[number - 1]] == [1, 8, 9, 13, 14, 16]
    assert main(["check", str(SOURCE), str(tmp_path / "out")]) == 0
    record = json.loads((tmp_path / "report").read_text().splitlines()[14])
    assert (record["original"], record["target"]) == (before[14], "<b>%d</b> Dateien aus {folder} löschen?")
    assert [each["kind"] for each in record["mended"]] == ["changed-placeholder"] * 2
    assert '"repaired","{folder} has become {Ordner}' in (tmp_path / "page").read_text("utf-8")
    assert run(SOURCE, TARGET, "--strict")[0] == 3


@pytest.mark.parametrize(("encoding", "mark"), [("utf-8", "\ufeff"), ("utf-16-be", "\ufeff"), ("cp1252", "")])
def test_a_file_keeps_its_encoding_and_its_line_ends(run, tmp_path, encoding, mark):
    source = saved(tmp_path, "<b>Open</b>\n<b>Size</b>\nEnd\n", "source")
    text = mark + "<b>Öffnen</b>\r\n<b>Größe{}\r\nEnde"
    target = saved(tmp_path, text.format("< /b>").encode(encoding), "target")
    assert run(source, target, "--target-encoding", "cp1252")[0] == 0
    assert (tmp_path / "out").read_bytes() == text.format("</b>").encode(encoding)


def test_an_error_that_is_left_is_named_and_the_output_is_written(run, tmp_path):
    source, target = saved(tmp_path, "<b>A</b>\n%s has %d\n", "source"), saved(tmp_path, "<b>A\n%d hat %s\n", "target")
    status, log = run(source, target)
    assert status == 3 and "target, line 2: the markup is damaged" in log
    assert (tmp_path / "out").read_text() == "<b>A</b>\n%d hat %s\n"


@pytest.mark.parametrize("files", [[SOURCE], [SOURCE, XLIFF], [XLIFF, XLIFF]])
def test_other_files_are_refused(run, tmp_path, files):
    status, log = run(*files)
    assert status == 2 and "SOURCE TARGET" in log and not (tmp_path / "out").exists()


def test_the_source_is_never_overwritten(run, tmp_path):
    source = saved(tmp_path, SOURCE.read_bytes(), "out")
    assert run(source, TARGET)[0] == 2 and source.read_bytes() == SOURCE.read_bytes()


def test_repaired_units_go_back_to_review_and_all_else_stays(mended):
    before = XLIFF.read_text("utf-8")
    after = mended(before)
    changed = [new for old, new in zip(before.splitlines(), after.splitlines(), strict=True) if old != new]
    assert [re.search(r'id="([\w-]+)', line)[1] for line in changed] == [
        *("dropped", "duplicated", "invented", "renumbered", "escaped", "bxex-reversed", "cdata", "escaped-html"),
        "plain-source",
    ]
    assert all('state="needs-review-translation"' in line and "Repaired: " in line for line in changed)
    assert re.fullmatch(r"<!\[CDATA\[Öffnen Sie .*<b>.*Datei</b>\.\]\]>", targets(after)[9])
    assert mended(after) == after


def test_a_locked_unit_is_left_and_reported(run, tmp_path):
    document = xliff1(unit1(BOLD, "<target>The file</target>", ' mq:locked="locked"'), 'xmlns:mq="MQXliff"')
    status, log = run(saved(tmp_path, document))
    assert status == 3 and "which is locked" in log and (tmp_path / "out").read_text() == document


@pytest.mark.parametrize(
    "target", ["", "<target/>", '<target><x id="9"/></target>', "<target>Die Datei ist nun da</target>"]
)
def test_what_is_not_translated_stays(mended, target):
    document = xliff1(unit1(f"{BOLD} ist nun da", target))
    assert mended(document) == document


def test_xliff2(mended):
    document = xliff2(unit2('Die <pc id="1">Datei</pc>', '<target>The <pc id="7">file</pc></target>'))
    after = mended(document.replace("<segment>", '<segment state="final">'))
    assert targets(after) == ['The <pc id="1">file</pc>'] and "final" not in after and "Repaired: " in after


def test_a_memory_keeps_its_own_numbers(mended):
    pair = '<bpt i="{0}" x="{1}">&lt;{2}&gt;</bpt>{3}<ept i="{0}">&lt;/{2}&gt;</ept>'.format
    source, kept = f"{pair(1, 1, 'b', 'A1')} und {pair(2, 2, 'i', 'B2')}", pair(2, 1, "b", "A1")
    after = mended(tmx({"de": source, "en": f"{kept} and B2"}))
    assert f"<seg>{kept} and {pair(1, 2, 'i', 'B2')}</seg>" in after and "<note>" in after


def test_comments_and_tracked_changes_stay(mended):
    own = '<mrk mtype="x-sdl-comment" sdl:cid="c">The</mrk> <mrk mtype="x-sdl-deleted">old </mrk>'
    rest = f"<seg-source>{seg(1, BOLD)}</seg-source><target>" + seg(1, own + '<g id="5">file</g>') + "</target>"
    assert targets(mended(xliff1(unit1(BOLD, rest), SDL))) == [seg(1, own + '<g id="1">file</g>')]


def test_a_code_that_moved_to_another_segment_is_not_put_back(mended):
    source = seg(1, 'Eins<x id="1"/>.') + seg(2, BOLD.replace("1", "2"))
    target = seg(1, "One.") + seg(2, 'The <g id="{}">file</g><x id="1"/>')
    rest = f"<seg-source>{source}</seg-source><target>{target.format(8)}</target>"
    assert targets(mended(xliff1(unit1("", rest)))) == [target.format(2)]


def test_all_text_stays_in_runs(mended):
    run = '<g id="{}" ctype="x-text">{}</g>'.format
    after = mended(xliff1(unit1(run(1, "Nimm ") + run(2, "X7"), "<target>Take X7 now</target>")))
    assert re.fullmatch(r"(<g [^<>]*>[^<>]*</g>)+", targets(after)[0])


def test_codes_of_memoq_are_told_apart_by_their_type(mended):
    pair = '<bpt i="{0}" type="{1}">{{}}</bpt>{2}<ept i="{0}">{{}}</ept>'.format
    source, kept = f"{pair(1, 'bold', 'A1')} und {pair(2, 'italic', 'B2')}", pair(1, "italic", "B2")
    assert f"<seg>{pair(2, 'bold', 'A1')} and {kept}</seg>" in mended(tmx({"de": source, "en": f"A1 and {kept}"}))


def test_a_repair_that_would_break_a_fixed_order_is_not_made(run, tmp_path):
    first, second = '<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>'
    document = xliff2(
        unit2(f'Eins{first} zwei{second} <ph id="3"/>', f'<target>One{first}<ph id="4"/> two{second}</target>')
    )
    assert run(saved(tmp_path, document))[0] == 3 and (tmp_path / "out").read_text() == document


def test_a_plural_form_keeps_the_number_that_its_source_lacks(tmp_path):
    unit = '<trans-unit id="1[0]"><source>One <g id="1">file</g></source><target>%d Datei</target></trans-unit>'
    body = f'<body><group restype="x-gettext-plurals">{unit}</group></body>'
    path = tmp_path / "plurals.xlf"
    path.write_text(f'<xliff version="1.2"><file source-language="en" target-language="de">{body}</file></xliff>')
    (segment,) = mtrain_markup.repair_files(path, output=path)
    assert segment.result.text == "%d Datei" and "missing" in {each.kind for each in segment.result.problems}
