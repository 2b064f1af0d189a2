"""How quickly `review` opens a long XLIFF file, checks an edit and saves it.

python -m benchmarks.reviewing SOURCE TARGET [--segments 20000]

The two files of lines fill the XLIFF file. Times are the CPU time of the command's process, which only Linux tells.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import httpx

from mtrain_markup.formats.lines import read_lines

EDITS, SAVES = 100, 10


def write_xliff(path: Path, source: Path, target: Path, count: int) -> None:
    pairs = islice(zip(read_lines(source), read_lines(target), strict=True), count)
    units = (
        f'<trans-unit id="{number}"><source>{ours}</source><target>{theirs}</target></trans-unit>\n'
        for number, (ours, theirs) in enumerate(pairs)
    )
    head = '<xliff version="1.2"><file original="a" source-language="de" target-language="en"><body>\n'
    path.write_text(f"{head}{''.join(units)}</body></file></xliff>\n", "utf-8")


def cpu_seconds(process: subprocess.Popen[str]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measure(ask: Callable[[str, dict[str, Any]], Any], clock: Callable[[], float]) -> dict[str, float]:
    rows, since, figures = [], 0, {}
    while True:
        news = ask("news", {"since": since})
        figures.setdefault("seconds until the page opens", clock())
        rows, since = rows + news["rows"], news["until"]
        if rows:
            figures.setdefault("seconds until the first rows", clock())
        if not news["activity"]:
            break
        time.sleep(0.15)
    figures["seconds until all are checked"] = clock()
    for action, count in (("check", EDITS), ("save", SAVES)):
        start, waits = clock(), []
        for row in [row for row in rows if not row["notes"]][:count]:
            sent = time.monotonic()
            ask(action, {"id": row["id"], "version": row["version"], "pieces": ["New ", *row["target"]]})
            waits.append(time.monotonic() - sent)
        figures[f"ms for a {action}"] = 1000 * (clock() - start) / count
        figures[f"ms for a {action}, median on the wall clock"] = 1000 * statistics.median(waits)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("target", type=Path)
    parser.add_argument("--segments", type=int, default=20_000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_xliff(file := Path(folder, "long.xlf"), args.source, args.target, args.segments)
        command = [sys.executable, "-m", "mtrain_markup", "review", str(file)]
        environment = os.environ | {"XDG_CACHE_HOME": folder}
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as process:
            try:
                address, token = re.search(r"(http\S+)#(\S+)", process.stderr.readline()).groups()
                headers = {"Authorization": f"Bearer {token}"}
                client = httpx.Client(base_url=address, headers=headers, timeout=600, trust_env=False)

                def ask(action: str, body: dict[str, Any]) -> Any:
                    return client.post(f"review/{action}", json=body).raise_for_status().json()

                figures = measure(ask, partial(cpu_seconds, process))
            finally:
                process.terminate()
    print(json.dumps({name: round(value, 2) for name, value in figures.items()}, indent=2))


if __name__ == "__main__":
    main()
