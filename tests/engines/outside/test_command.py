import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mtrain_markup
from mtrain_markup import EngineError, system
from mtrain_markup.cli.main import main
from tests.support import ROOT

WORDS = ["one", "two", "three", "four", "five", "six"]
CAPITALS = [word.upper() for word in WORDS]
EACH = "for line in map(str.strip, sys.stdin):\n    "


@pytest.fixture
def program(tmp_path):
    def write(code):
        (script := tmp_path / "my engine.py").write_text(f"import os, sys, time\n{code}\n")
        return f"command:{system.shell_word(Path(sys.executable))} -S {system.shell_word(script)}"

    return write


def translated(engine, sources=WORDS, **options):
    with mtrain_markup.load(engine, languages=("en", "es"), engine_options=options) as translator:
        return [None if result.error else result.text for result in translator.translate_all(sources)]


@pytest.mark.parametrize(
    "code",
    [
        EACH + "print(line.upper(), flush=True)",
        "sys.stdout.write(sys.stdin.read().upper().rstrip())",
        EACH + "sys.stdout.buffer.write(line.upper().encode() + b'\\r\\n')",
        EACH + "line and print(line.upper())",
        EACH + "print(line[0].upper() + line[1:].upper())",
        EACH + "print(line.upper() or f'dream {os.urandom(4).hex()}')",
        EACH + "print('log ' * 50000, file=sys.stderr); print(line.upper())",
    ],
    ids=["flushes", "reads all", "CRLF", "skips empty lines", "dies of them", "dreams on them", "logs much"],
)
def test_programs_of_every_habit(program, code):
    assert translated(program(code)) == CAPITALS


@pytest.mark.parametrize(
    "fault",
    ["continue", "print('extra')", "print('extra\\n')", "sys.stdout.buffer.write(b'\\xff'); sys.stdout.flush()"],
)
def test_a_line_that_goes_wrong_moves_no_other(program, fault):
    code = EACH + f"if line == 'three': {fault}\n    print(line.upper(), flush=True)"
    assert translated(program(code)) == ["ONE", "TWO", None, "FOUR", "FIVE", "SIX"]


def test_a_lost_line_shows_though_an_added_one_makes_up_the_number(program):
    code = EACH + "for _ in range({'two': 0, 'five': 2}.get(line, 1)): print(line.upper())"
    assert translated(program(code)) == ["ONE", None, "THREE", "FOUR", None, "SIX"]


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print('Welcome')\n" + EACH + "print(line)", "wrote 2 lines for 1"),
        ("sys.exit('no model at ' + os.environ['DEEPL_AUTH_KEY'])", r'status 1 after saying "no model at \[key\]"'),
        ("while True: print('again' * 1000)", "far more than it was given"),
    ],
)
def test_a_broken_program_ends_the_run(program, monkeypatch, code, message):
    monkeypatch.setenv("DEEPL_AUTH_KEY", "abc-123-xyz")
    with pytest.raises(EngineError, match=message):
        translated(program(code), WORDS[:2])


def test_a_silent_program_is_stopped(program):
    with pytest.raises(EngineError, match=r"no answer for 0\.2 s"):
        translated(program("time.sleep(600)"), timeout=0.2)


def test_no_shell_reads_the_command_or_the_text(program):
    engine = program(EACH + "print(line and sys.argv[1] + ' ' + line)") + " 'a;b*'"
    assert translated(engine, ["one; exit"]) == ["a;b* one; exit"]


def logging_program(program, tmp_path, at_five):
    """The first time that it gets to `five`, it does something else."""
    return program(
        f"os.chdir({str(tmp_path)!r})\n{EACH}if line == 'five' and not os.path.exists('once'):\n"
        f"        open('once', 'w').close(); {at_five}\n"
        "    print(line, file=open('log', 'a')); print(line.upper(), flush=True)"
    )


def arguments(engine, tmp_path):
    (tmp_path / "in").write_text("\n".join(WORDS) + "\n")
    (tmp_path / "out").write_text("old")
    return ["translate", engine, "--langs", "en", "es", "-i", str(tmp_path / "in"), "-o", str(tmp_path / "out")]


def test_a_dying_program_leaves_the_output_alone_and_the_next_run_resumes(program, tmp_path, capfd):
    command = arguments(logging_program(program, tmp_path, "sys.exit('out of memory')"), tmp_path)
    assert main(command) == 1
    assert "out of memory" in capfd.readouterr().err and (tmp_path / "out").read_text() == "old"
    assert main(command) == 0
    assert (tmp_path / "out").read_text().split() == CAPITALS
    assert (tmp_path / "log").read_text().split() == WORDS
    assert not list((tmp_path / "cache").rglob("*.jsonl"))


@pytest.mark.posix
def test_a_killed_run_resumes(program, tmp_path):
    kill = "\n        while 'FOUR' not in open('kept').read(): time.sleep(0.01)"
    kill += "\n        os.kill(os.getppid(), 9); sys.exit()"
    command = [*arguments(logging_program(program, tmp_path, kill), tmp_path), "--answers", str(tmp_path / "kept")]
    assert subprocess.run([sys.executable, "-m", "mtrain_markup", *command], cwd=ROOT, timeout=120).returncode == -9
    assert (tmp_path / "out").read_text() == "old"
    assert main(command) == 0
    assert (tmp_path / "log").read_text().split() == WORDS


def test_a_doubt_is_in_the_messages_and_the_report(program, tmp_path, capfd):
    command = arguments(program(EACH + "print(line and 'Hola')"), tmp_path)
    (tmp_path / "in").write_text("Hello %s\n")
    assert main([*command, "--report", str(tmp_path / "report")]) == 0
    assert "line 1: the engine lost %s" in capfd.readouterr().err
    record = json.loads((tmp_path / "report").read_text())
    assert (record["target"], record["problems"][0]["kind"]) == ("Hola %s", "lost-value")


def has_apertium():
    return shutil.which("apertium") and b"eng-spa" in subprocess.run(["apertium", "-l"], capture_output=True).stdout


@pytest.mark.skipif(not has_apertium(), reason="needs apertium and apertium-eng-spa")
def test_apertium_keeps_values_and_moves_no_word_into_another_line():
    sources = ["the red", "house", "<b>The house</b> of {name} &amp; %s"]
    results = translated("command:apertium -u eng-spa", sources)
    assert [text.lower() for text in results] == ["el rojo", "casa", "<b>la casa</b> de {name} &amp; %s"]
