import io
import re
import subprocess
import sys

import pytest

from mtrain_markup.cli.commands.decode import FLAGS, parser, run
from mtrain_markup.errors import MtrainMarkupError
from tests.support import ROOT


@pytest.fixture
def decode(tiny, monkeypatch, capsysbinary):
    def call(text, *flags):
        data = text.encode("utf-8", "surrogateescape")
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert run(parser().parse_args(["-f", str(tiny / "moses.ini"), *map(str, flags)])) == 0
        output, call.errors = (part.decode("utf-8", "surrogateescape") for part in capsysbinary.readouterr())
        return output

    return call


@pytest.mark.parametrize(
    ("source", "expected", "flags"),
    [
        ("input.de", "output.en", []),
        ("input.de", "output.en", ["--threads", "3", "-search-algorithm", "1", "-cbp", "400", "-v", "0"]),
        ("input.forced.de", "output.forced.en", ["-xml-input", "exclusive"]),
    ],
)
def test_writes_what_moses_wrote(decode, tiny, source, expected, flags):
    output = decode("", "-i", tiny / source, "-t", "-print-alignment-info", *flags)
    assert output == (tiny / expected).read_text("utf-8")


def test_n_best_lists_equal_those_of_moses(decode, tiny, recorded, tmp_path):
    flags = ["-include-segmentation-in-n-best", "-print-alignment-info-in-n-best"]
    decode("", "-i", tiny / "input.de", "-n-best-list", tmp_path / "list", 5, *flags)
    number = re.compile(r"-?\d+\.\d+")
    lines = (tmp_path / "list").read_text("utf-8").splitlines()
    for line, expected in zip(lines, recorded("nbest.txt"), strict=True):
        assert number.sub("", line) == number.sub("", expected)
        values, expected_values = (list(map(float, number.findall(one))) for one in (line, expected))
        assert values == pytest.approx(expected_values, rel=1e-5, abs=1e-5)


def test_one_plain_line_for_each_line(decode, tmp_path):
    output = decode("das haus\n\n \udcff\nhaus", "-alignment-output-file", tmp_path / "links")
    assert output == "the house \n\n\udcff \nhouse \n"
    assert (tmp_path / "links").read_text() == "0-0 1-1 \n\n0-0 \n0-0 \n"


def test_an_n_best_list_can_replace_the_output(decode):
    lines = decode("haus\n", "-n-best-list", "-", 9, "distinct").splitlines()
    assert [line.split(" ||| ")[:2] for line in lines] == [["0", "house "], ["0", "home "]]


def test_flags_override_the_ini(decode):
    source = "ich habe das fenster gesehen .\n"
    assert decode(source, "-dl", "-1") == "i have seen the window . \n"
    assert decode(source, "--distortion-limit=0").endswith("the window seen . \n")
    assert decode("haus\n", "-weight-overwrite", "TranslationModel0= 0 0 -1 -1") == "home \n"


def test_no_word_crosses_punctuation_on_request(decode):
    source = "ich habe das fenster , gesehen .\n"
    eager = ["-weight-overwrite", "Distortion0= -1"]
    assert not decode(source, *eager).endswith(", seen . \n")
    assert decode(source, *eager, "-mp").endswith(", seen . \n")


@pytest.mark.parametrize("section", ["mark-unknown", "print-id", "output-search-graph"])
def test_output_that_only_moses_writes_is_refused(decode, tiny_copy, section):
    ini = tiny_copy / "moses.ini"
    ini.write_text(f"{ini.read_text()}\n[{section}]\ntrue\n")
    with pytest.raises(MtrainMarkupError, match=rf"decode does not support \[{section}\]"):
        decode("", "-f", ini)


def test_show_weights(decode):
    assert decode("", "-show-weights", "-weight-overwrite", "LM0=", "-0.25").splitlines() == [
        "LexicalReordering0= 0.300000 0.300000 0.300000 0.300000 0.300000 0.300000",
        "Distortion0= 0.300000",
        "LM0= -0.250000",
        "UnknownWordPenalty0 UNTUNEABLE",
        "WordPenalty0= -1.000000",
        "PhrasePenalty0= 0.200000",
        "TranslationModel0= 0.200000 0.200000 0.200000 0.200000",
    ]


def test_ill_formed_xml_becomes_words_with_a_warning(decode):
    assert decode("haus\n<n> haus\n", "-xml-input", "exclusive") == "house \n<n> house \n"
    assert "line 2: <n> is never closed" in decode.errors


def test_help_and_docs_name_every_flag(decode):
    shown = decode("", "--help")
    docs = (ROOT / "docs/reference/commands.md").read_text("utf-8")
    assert all(f"-{flag.name}" in shown and f"-{flag.name}" in docs for flag in FLAGS)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-mbr", "does not support -mbr"),
        ("-t input.de", "takes no value"),
        ("-n-best-list out", "expected -n-best-list FILE N"),
        ("-n-best-list - many", "must be a number"),
        ("-threads 0", "must be a number"),
        ("-s x", "stack must be a number"),
        ("-search-algorithm 3", "does not support search-algorithm 3"),
        ("-xml-input strict", "must be one of"),
        ("-weight-overwrite LM1= 1", "names LM1"),
        ("-i missing.txt", "cannot open missing.txt"),
        ("-f missing.ini", "cannot read missing.ini"),
    ],
)
def test_a_mistake_gets_one_message(decode, flags, message):
    with pytest.raises(MtrainMarkupError, match=message):
        decode("", *flags.split())


@pytest.mark.parametrize("threads", ["1", "2"])
def test_answers_each_line_before_the_next_arrives(tiny, threads):
    launcher = "from mtrain_markup.cli.commands.decode import parser, run; run(parser().parse_args())"
    command = [sys.executable, "-c", launcher, "-f", tiny / "moses.ini", "-threads", threads]
    root = ROOT
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, cwd=root) as process:
        for line, expected in ((b"das haus\n", b"the house \n"), (b"\n", b"\n")):
            process.stdin.write(line)
            assert process.stdout.readline() == expected
    assert process.returncode == 0
