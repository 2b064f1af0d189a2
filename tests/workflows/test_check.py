import json

import pytest

import mtrain_markup
from mtrain_markup.cli.main import main
from mtrain_markup.markup.checking.kinds import KINDS
from tests.support import FIXTURES, ROOT

SOURCE, TARGET, XLIFF = (FIXTURES / f"damaged.{suffix}" for suffix in ("en", "de", "xlf"))


@pytest.fixture
def run(capfd):
    def run(*arguments):
        return main(["check", *map(str, arguments)]), *capfd.readouterr()

    return run


@pytest.fixture
def write(tmp_path):
    def write(name, text, encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def kinds(*files):
    checked = mtrain_markup.check_files(*files)
    return [" ".join(sorted({problem.kind for problem in each.result.problems})) for each in checked]


def test_damaged_lines_are_named():
    assert kinds(SOURCE, TARGET) == [
        *("", "missing", "missing", "doubled", "ill-formed", "invented", "renamed", ""),
        *("spacing", "mangled", "escaped", "missing", "", "", "changed-placeholder", "empty"),
    ]


def test_damaged_units_are_named():
    assert kinds(XLIFF) == [
        *("", "missing", "doubled", "nesting", "invented", "renumbered"),
        *("", "escaped", "reversed", "missing", "missing", "invented"),
    ]


def test_the_command_shows_place_problem_and_texts(run, tmp_path):
    status, out, err = run(SOURCE, TARGET, "--report", tmp_path / "report")
    assert status == 3 and "16 checked, 10 with errors, 2 with only warnings" in err
    assert out.splitlines()[:3] == [
        f"{TARGET}:2: error: <i>…</i> is missing [missing]",
        "  source: Click <b>Save</b> and open the <i>file</i>.",
        "  target: Klicken Sie auf <b>Speichern</b> und öffnen Sie die Datei.",
    ]
    records = [json.loads(line) for line in (tmp_path / "report").read_bytes().splitlines()]
    assert len(records) == 16 and records[1]["line"] == 2 and records[1]["target"].endswith("die Datei.")
    assert records[1]["problems"] == [{"kind": "missing", "severity": "error", "message": "<i>…</i> is missing"}]


def test_two_bilingual_files_are_no_source_and_target(run):
    status, out, err = run(XLIFF, XLIFF)
    assert status == 3 and "24 checked" in err and f"{XLIFF}:4: error: unit dropped: " in out


def test_a_warning_fails_only_a_strict_check(run, write):
    files = write("a", "<b>Save</b>\n"), write("b", "<b> Speichern</b>\n")
    assert [run(*files, *more)[0] for more in ([], ["--strict"], ["--strict", "--ignore", "empty,spacing"])] == [
        0,
        3,
        0,
    ]


def test_mistakes_are_refused_before_any_output(run, write):
    short = write("short", "<b>\n")
    for arguments, complaint in [
        ((SOURCE, short), f"16 lines in {SOURCE} but 1 in {short}"),
        ((SOURCE,), "SOURCE TARGET"),
        ((SOURCE, XLIFF), "SOURCE TARGET"),
        ((XLIFF, "--ignore", "tags"), "no kind of problem 'tags'"),
        ((SOURCE, short, "--report", short), "would replace"),
    ]:
        status, out, err = run(*arguments)
        assert (status, out) == (2, "") and complaint in err


def test_encodings_line_ends_and_blank_lines_at_the_end_change_nothing(run, write):
    files = write("a", "<b>Open</b>\n"), write("b", "<b>Öffnen</b>\r\n\r\n", "cp1252")
    assert run(*files, "--target-encoding", "cp1252", "--strict")[0] == 0


def test_control_characters_do_not_reach_the_terminal(run, write):
    _, out, _ = run(write("a", "<b>a</b>\n"), write("b", "\x1b[2J\n"))
    assert "\x1b" not in out and "\\x1b[2J" in out


def test_a_code_may_move_to_another_segment_of_its_unit_only(write):
    first = '<segment><source>A<ph id="1"/>.</source><target>B.</target></segment>'
    second = '<segment><source>C.</source><target>D<ph id="1"/>.</target></segment>'
    root = '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en" trgLang="de">'
    units = "".join(f'<unit id="u{n}">{each}</unit>' for n, each in enumerate([first + second, first, second]))
    assert kinds(write("a.xlf", f'{root}<file id="f">{units}</file></xliff>')) == ["", "", "missing", "invented"]


def test_a_model_finds_swapped_pairs(run, write, sample_engine):
    source = write("a", "Öffnen Sie die <b>Datei</b> im <i>Fenster</i>.\n" * 2)
    target = write("b", "Open the <b>file</b> in the <i>window</i>.\nOpen the <i>file</i> in the <b>window</b>.\n")
    assert run(source, target, "--strict")[0] == 0
    status, out, _ = run(source, target, "--model", sample_engine, "--threads", 1)
    assert status == 0 and f"{target}:2: warning: <b> seems to belong around 'file' [misplaced]" in out
    assert f"{target}:1:" not in out


def test_a_target_over_maxwidth_is_a_warning(write):
    unit = (
        '<trans-unit id="1" maxwidth="4" size-unit="char"><source>Save</source><target>Speichern</target></trans-unit>'
    )
    assert kinds(write("a.xlf", f'<xliff version="1.2"><file><body>{unit}</body></file></xliff>')) == ["too-long"]


def test_the_guide_lists_every_kind_and_its_example_holds():
    guide = (ROOT / "docs/guide/checking.md").read_text("utf-8")
    assert [kind for kind in KINDS if f"| `{kind}` |" not in guide] == []
    exec(guide.split("```python\n")[1].split("```")[0], {})


def test_files_of_a_format_that_is_not_read_are_refused(run, write):
    files = [write(name, 'msgid "%d"\nmsgstr "%s"\n') for name in ("de.toml", "fr.TOML")]
    for given in (files, files[1:]):
        status, _, err = run(*given)
        assert status == 2 and "Convert it to XLIFF" in err
    with pytest.raises(mtrain_markup.InputError, match="Convert it to XLIFF"):
        mtrain_markup.repair_files(*files, output=None)


def test_a_unit_that_is_a_plural_form_may_leave_out_or_add_its_number(write):
    unit = '<trans-unit id="{}"><source>{}</source><target>{}</target></trans-unit>'.format
    body = unit("/f:dict/one:dict/:string", "%d file", "Eine Datei")
    body += unit("/f:dict/other:dict/:string", "%d files", "Dateien")
    body += f'<group restype="x-gettext-plurals">{unit("1[0]", "One file", "%d Datei")}</group>'
    body += unit("2", "One file", "%d Datei")
    text = f'<xliff version="1.2"><file source-language="en" target-language="de"><body>{body}</body></file></xliff>'
    assert kinds(write("plurals.xlf", text)) == ["", "missing", "", "invented"]
