import os
import subprocess
import sys
from contextlib import closing

import pytest

from mtrain_markup.errors import EngineError
from mtrain_markup.parallel import Workers, batched_map, ordered_map
from tests.support import ROOT


@pytest.mark.parametrize("mapping", [ordered_map, lambda *arguments: batched_map(*arguments, 5)])
@pytest.mark.parametrize("workers", [1, 2])
def test_answers_keep_their_order_until_a_failure_arrives(mapping, workers):
    answers = []
    with pytest.raises(ZeroDivisionError):
        answers.extend(mapping(lambda number: 1 / number, range(200, -1, -1), workers))
    assert answers == [1 / number for number in range(200, 0, -1)]


def test_workers_start_only_for_enough_work():
    assert set(batched_map(lambda _: os.getpid(), range(7), 2, 1)) == {os.getpid()}
    assert os.getpid() not in set(batched_map(lambda _: os.getpid(), range(8), 2, 1))


def test_workers_end_without_outside_programs(monkeypatch, recwarn):
    with closing(Workers(abs, 2)) as workers:
        assert list(workers.map([-1, -2])) == [1, 2]
        monkeypatch.setenv("PATH", "")
    assert [str(warning.message) for warning in recwarn] == []


def test_a_killed_worker_is_an_error_not_a_hang():
    with closing(Workers(lambda _: os._exit(9), 2)) as workers, pytest.raises(EngineError, match="worker was killed"):
        list(workers.map(range(9)))


def test_workers_neither_rerun_an_unguarded_script_nor_outlive_it(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os\nfrom mtrain_markup.parallel import Workers\nprint('started', flush=True)\n"
        "workers = Workers(abs, 2)\nprint(*workers.map([-1, -2]), flush=True)\nos._exit(0)"
    )
    # Workers share the script's output, so reading it to its end waits for them too.
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    outcome = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True, timeout=120)
    assert outcome.stdout.splitlines() == ["started", "1 2"]
