"""How `status` and a `sync` with nothing to do grow with a project's strings.

python -m benchmarks.project_scale [--strings 500 5000] [--languages 30]

Each command runs in a process of its own, first with an empty cache, as in a fresh clone, and then again.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

LANGUAGES = "de fr es it pt nl sv da fi nb pl cs sk hu ro bg el tr ru uk ja ko zh ar he hi th vi id ca".split()  # noqa: SIM905
WORDS = "open close save delete the a file folder account message settings new your all with from to now".split()  # noqa: SIM905
SYNC = ("sync", "command:false")


def write_project(root: Path, strings: int, languages: list[str]) -> None:
    """A fifth of the strings have markup. People have translated all of them, which makes for the longest rows.

    One language is adopted, and the others are copies of it.
    """
    draw = random.Random(1)
    texts = [" ".join(draw.choices(WORDS, k=draw.randint(2, 9))) + f" {number}" for number in range(strings)]
    texts = [f"<b>{{name}}</b> {text}" if number % 5 == 0 else text for number, text in enumerate(texts)]
    for language in ("en", *languages):
        groups: dict[str, dict[str, str]] = {}
        for number, text in enumerate(texts):
            groups.setdefault(f"group{number // 50}", {})[f"key{number}"] = text + " too" * (language != "en")
        (root / f"{language}.json").write_text(json.dumps(groups, indent=2))
    files = '[[files]]\nsource = "en.json"\ntarget = "{lang}.json"\n'
    (root / "mtrain-markup.toml").write_text(f'source = "en"\ntargets = {json.dumps(languages)}\n{files}')
    figures = measured(root, root.parent / "setup", *SYNC, "--lang", "de")
    print(f"{strings:6} strings, {'adopting one language':27}{figures}")
    record = (root / ".mtrain-markup" / "de.record").read_text()
    for language in languages:
        (root / ".mtrain-markup" / f"{language}.record").write_text(record.replace('"de.json"', f'"{language}.json"'))


def measured(root: Path, cache: Path, *command: str) -> str:
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    with subprocess.Popen(
        [sys.executable, "-m", "mtrain_markup", *command], cwd=root, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed.")
    return f"{usage.ru_utime + usage.ru_stime:6.2f} CPU s {usage.ru_maxrss / 1024:5.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strings", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--languages", type=int, default=len(LANGUAGES))
    args = parser.parse_args()
    for strings in args.strings:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "project")
            root.mkdir()
            write_project(root, strings, LANGUAGES[: args.languages])
            for title in ("with an empty cache", "again"):
                for command in (("status",), SYNC):
                    figures = measured(root, Path(folder, "cache"), *command)
                    print(f"{strings:6} strings, {command[0] + ' ' + title:27}{figures}", flush=True)


if __name__ == "__main__":
    main()
