"""Skipping without the real programs, and small executables that stand in for them."""

import shlex
import subprocess
import sys
import time

import pytest

from mtrain_markup.external import programs
from tests.support import FIXTURES, ROOT

TINY = FIXTURES / "moses-tiny"
COMMAND = [sys.executable, "-m", "mtrain_markup"]


def skip_without(*needed):
    if absent := programs.missing(needed):
        variables = " and ".join(dict.fromkeys(programs.toolkit_of(program).variable for program in absent))
        pytest.skip(f"needs the real {absent[0]}; set {variables}")


def run(*arguments, text=""):
    return subprocess.run([*COMMAND, *map(str, arguments)], input=text, capture_output=True, encoding="utf-8", cwd=ROOT)


def has_ended(pid):
    """Waits for a killed process to go. In a container, nobody may reap it."""
    for _ in range(200):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
        if not state or state.startswith("Z"):
            return True
        time.sleep(0.05)
    return False


_PICK = 'pick() {{ flag=$1; shift; while [ "$1" != "$flag" ]; do shift; done; echo "$2"; }}; tiny={tiny}; here={here}'
# Each replays what the real program wrote for moses-tiny.
_REPLAYS = {
    "fast_align": 'case "$*" in *-r) cat "$tiny/reverse.align";; *) cat "$tiny/forward.align";; esac',
    "atools": 'cat "$tiny/aligned.grow-diag-final-and"',
    "lmplz": 'cat > "$here/lmplz.input"; cat "$tiny/lm.arpa"',
    "build_binary": 'cp "$1" "$2"',
    "train-model.perl": """
        model=$(pick -root-dir "$@")/model
        gzip < "$tiny/phrase-table" > $model/phrase-table.gz
        gzip < "$tiny/reordering-table" > $model/reordering-table.wbe-msd-bidirectional-fe.gz""",
    "filter-model-given-input.pl": "mkdir $1; cp $2 $1/moses.ini",
    "mert-moses.pl": """
        work=$(pick --working-dir "$@"); mkdir $work; cp $1 $4 "$here"
        sed 's/^LM0= .*/LM0= 0.125/' $4 > $work/moses.ini""",
    "processPhraseTableMin": 'echo compact > "$(pick -out "$@").minphr"',
    "processLexicalTableMin": 'echo compact > "$(pick -out "$@").minlexr"',
}


class StandIns:
    """A folder that passes for both MOSES_HOME and FASTALIGN_HOME."""

    def __init__(self, home):
        self.home = home
        for program in (*programs.TRAINING, *programs.COMPACTING):
            self.write(program, _REPLAYS.get(program, ""))
        decoder = shlex.join(
            [sys.executable, "-I", "-S", str(ROOT / "tests/engines/phrase_based/moses" / "stand_in_moses.py")]
        )
        self.write("moses", f'exec {decoder} "$here" "$@"')

    def path(self, program):
        return self.home / ("scripts/training" if program in programs.SCRIPTS else "bin") / program

    def write(self, program, script):
        path = self.path(program)
        path.parent.mkdir(parents=True, exist_ok=True)
        start = _PICK.format(tiny=shlex.quote(str(TINY)), here=shlex.quote(str(self.home)))
        path.write_text(f"#!/bin/sh\n{start}\n{script}\n")
        path.chmod(0o755)

    def spoil(self, program, script):
        """Make a program do this after its usual work."""
        self.write(program, f"{_REPLAYS[program]}\n{script}")

    def remove(self, *names):
        for program in names:
            self.path(program).unlink()

    def decoders(self):
        """The process ids of the decoders that were started."""
        return list(map(int, (self.home / "pids").read_text().split()))
