import os
import signal
import subprocess
import sys

import pytest

from mtrain_markup.parallel import batched_map, forked_map, ordered_map
from tests.support import ROOT


@pytest.mark.parametrize("mapping", [ordered_map, forked_map, lambda *arguments: batched_map(*arguments, 7)])
@pytest.mark.parametrize("workers", [1, 3])
def test_answers_keep_their_order_and_failures_arrive(mapping, workers):
    assert list(mapping(lambda number: -number, range(200), workers)) == list(range(0, -200, -1))
    with pytest.raises(ZeroDivisionError):
        list(mapping(lambda number: 1 / number, range(50, -1, -1), workers))


def in_a_fresh_process(code):
    script = f"import os\nfrom mtrain_markup.parallel import forked_map\n{code}"
    return subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, timeout=60)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_workers_are_other_processes_and_end_with_the_work():
    ours, *workers = in_a_fresh_process(
        "print(os.getpid(), *set(forked_map(lambda _: os.getpid(), range(50), 2)))"
    ).stdout.split()
    assert workers and ours not in workers
    for worker in workers:
        with pytest.raises(ProcessLookupError):
            os.kill(int(worker), 0)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_killed_worker_is_an_error_not_a_hang():
    outcome = in_a_fresh_process(
        f"list(forked_map(lambda _: os.kill(os.getpid(), {int(signal.SIGKILL)}), range(9), 2))"
    )
    assert "A worker was killed" in outcome.stderr
