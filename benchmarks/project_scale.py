"""How `status` and `sync` grow with a project's strings: when it is finished, after a merge, and after one change.

python -m benchmarks.project_scale [--strings 500 5000] [--languages 30] [--format json]

Each command runs in a process of its own, with an empty cache, as in a fresh clone.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

LANGUAGES = "de fr es it pt nl sv da fi nb pl cs sk hu ro bg el tr ru uk ja ko zh ar he hi th vi id ca".split()  # noqa: SIM905
WORDS = "open close save delete the a file folder account message settings new your all with from to now".split()  # noqa: SIM905
BLOCKS_OF_PAGE = 50
SYNC = ("sync", "command:false")
NEEDS_A_PERSON = 3  # as an exit status


def content(kind: str, texts: list[str], language: str) -> str:
    """A source or its translation, in the format with this suffix."""
    pairs = [(text, "" if language == "en" else f"{text} too") for text in texts]
    if kind == "po":
        header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
        return header + "".join(f'\nmsgid "{source}"\nmsgstr "{target}"\n' for source, target in pairs)
    if kind == "xlf":
        units = "".join(
            f'<trans-unit id="{number}"><source>{escape(source)}</source>'
            f"<target>{escape(target)}</target></trans-unit>\n"
            for number, (source, target) in enumerate(pairs)
        )
        return f'<xliff version="1.2"><file original="a" source-language="en"><body>\n{units}</body></file></xliff>'
    own = [target or source for source, target in pairs]
    if kind == "md":
        return "".join(f"{text}\n\n```\n{number}\n```\n\n" for number, text in enumerate(own))
    return json.dumps({f"key{number}": text for number, text in enumerate(own)}, indent=2)


def write_project(root: Path, kind: str, strings: int, languages: list[str]) -> None:
    """A fifth of the strings have markup. People have translated all of them, which makes for the longest rows."""
    draw = random.Random(1)
    texts = [" ".join(draw.choices(WORDS, k=draw.randint(2, 9))) + f" {number}" for number in range(strings)]
    texts = [f"<b>{{name}}</b> {text}" if number % 5 == 0 else text for number, text in enumerate(texts)]
    size = BLOCKS_OF_PAGE if kind == "md" else strings
    for language in ("en", *languages):
        (root / language).mkdir()
        for start in range(0, strings, size):
            (root / language / f"{start}.{kind}").write_text(content(kind, texts[start : start + size], language))
    files = '[[files]]\nsource = "en"\ntarget = "{lang}"\n'
    (root / "mtrain-markup.toml").write_text(f'source = "en"\ntargets = {json.dumps(languages)}\n{files}')


def measured(root: Path, cache: Path, *command: str) -> str:
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    with subprocess.Popen(
        [sys.executable, "-m", "mtrain_markup", *command], cwd=root, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, NEEDS_A_PERSON):
        raise SystemExit(f"{command[0]} failed.")
    return f"{usage.ru_utime + usage.ru_stime:6.2f} CPU s {usage.ru_maxrss / 1024:5.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strings", type=int, nargs="+", default=[500, 5000])
    parser.add_argument("--languages", type=int, default=len(LANGUAGES))
    parser.add_argument("--format", choices=["json", "po", "xlf", "md"], default="json")
    args = parser.parse_args()
    for strings in args.strings:
        with tempfile.TemporaryDirectory() as folder:
            root = Path(folder, "project")
            root.mkdir()
            write_project(root, args.format, strings, LANGUAGES[: args.languages])

            def show(title: str, command: tuple[str, ...], root: Path = root, strings: int = strings) -> None:
                with tempfile.TemporaryDirectory() as cache:
                    print(f"{strings:6} strings, {title:22}{measured(root, Path(cache), *command)}", flush=True)

            show("adopting", SYNC)
            show("status", ("status",))
            show("sync", SYNC)
            for stamp in root.glob(".mtrain-markup/*.finished"):
                stamp.unlink()
            show("status without stamps", ("status",))
            source = root / "en" / f"0.{args.format}"
            source.write_text(source.read_text().replace(" 7", " again 7", 1))
            show("status after a change", ("status",))
            show("sync after a change", ("sync", "command:cat"))


if __name__ == "__main__":
    main()
