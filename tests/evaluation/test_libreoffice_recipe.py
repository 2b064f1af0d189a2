"""The pages here imitate the structure of the LibreOffice help; their text is model-written."""

import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

SWITCH = (
    '<span class="switchinline"><span hidden="true" id="MAC1" class="MAC">Cmd</span>'
    '<span hidden="true" id="default1"><span class="keycode">{}</span></span></span>'
)
ONLY_CASES = '<span class="switchinline"><span id="CALC1">{}</span><span id="DRAW1">Draw</span></span>'
PARAGRAPHS = {
    "switch": (f"Halten Sie {SWITCH.format('Strg')}\n gedrückt.", f"Hold {SWITCH.format('Ctrl')} down."),
    "cases": (f"Neue {ONLY_CASES.format('Zelle')}", f"New {ONLY_CASES.format('cell')}"),
    "link": (
        '<a name="x"></a>Siehe <a target="_top" href="de/text/b.html">Formen &amp; Linien</a><br><!-- x -->',
        '<a name="x"></a>See <a target="_top" href="en-US/text/b.html">shapes &amp; lines</a><br>',
    ),
    "untranslated": ("Print „x“", 'Print <b>"x"</b>'),
    "duplicate": ("Neue Zelle", "New cell"),
}
EXPECTED = [
    ('Halten Sie <span class="keycode">Strg</span> gedrückt.', 'Hold <span class="keycode">Ctrl</span> down.'),
    ("Neue Zelle", "New cell"),
    (
        'Siehe <a href="text/b.html">Formen &amp; Linien</a><br/>',
        'See <a href="text/b.html">shapes &amp; lines</a><br/>',
    ),
]


def write_help(folder, pages):
    for side, language in enumerate(("de", "en-US")):
        text = folder / language / "usr/share/libreoffice/help" / language / "text"
        text.mkdir(parents=True)
        for name, paragraphs in pages.items():
            body = [f'<p id="{key}">{pair[side]}</p>' for key, pair in paragraphs.items()]
            (text / name).write_bytes("".join(body[:: -1 if side else 1]).encode())  # ids align, not positions
    return [folder / "de", folder / "en-US"]


def build(inputs, output, test=0, tune=0):
    command = [sys.executable, ROOT / "corpora" / "libreoffice.py", *inputs, "-o", output]
    return subprocess.run([*command, f"--test={test}", f"--tune={tune}"], capture_output=True, text=True)


def rows(output, part, suffixes=("de", "en")):
    return list(zip(*((output / f"{part}.{end}").read_bytes().decode().splitlines() for end in suffixes), strict=True))


def test_paragraphs_are_aligned_and_cleaned(tmp_path):
    assert build(write_help(tmp_path, {"a.html": PARAGRAPHS}), tmp_path / "out").returncode == 0
    assert rows(tmp_path / "out", "train") == EXPECTED


def test_packages_are_read_like_folders(tmp_path):
    if not shutil.which("dpkg-deb"):
        pytest.skip("needs dpkg-deb")
    for root in write_help(tmp_path, {"a.html": PARAGRAPHS}):
        (root / "DEBIAN").mkdir(mode=0o755)
        (root / "DEBIAN" / "control").write_text("Package: help\nVersion: 1\nArchitecture: all\n")
        subprocess.run(["dpkg-deb", "--build", root], capture_output=True, check=True)
    assert build(tmp_path.glob("*.deb"), tmp_path / "out").returncode == 0
    assert rows(tmp_path / "out", "train") == EXPECTED


def test_no_page_and_no_german_text_is_in_two_parts(tmp_path):
    pages = {
        f"{page}.html": {line: (f"Satz {page} {line}", f"Line {page} {line}") for line in range(3)}
        | {"common": ("Hilfe", f"Help {page}")}
        for page in range(8)
    }
    write_help(tmp_path / "help", pages)
    assert build([tmp_path / "help"], tmp_path / "out", test=5, tune=2).returncode == 0
    parts = [rows(tmp_path / "out", part, ("de", "page")) for part in ("train", "tune", "test")]
    assert list(map(len, parts)) == [15, 3, 8]
    for column in range(2):
        train, tune, test = ({row[column] for row in part} for part in parts)
        assert not train & tune and not train & test and not tune & test


def test_a_missing_language_is_named(tmp_path):
    done = build(write_help(tmp_path, {"a.html": PARAGRAPHS})[:1], tmp_path / "out")
    assert (done.returncode, "en-US/text" in done.stderr, "Traceback" in done.stderr) == (1, True, False)
