"""Whether `check` has an error wherever msgfmt or aapt2 refuses a randomly damaged copy of a real catalog.

python -m benchmarks.compilers [--most N] [--show N] FILE.po... | values/strings.xml values-*/strings.xml

Each damaged entry is judged by itself. The tests use the same functions on catalogs that they make up.
"""

import argparse
import random
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import mtrain_markup
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.po.catalog import Catalog, quoted

_MARKUP = re.compile(r"%(?:\d\$|\(\w+\))?[-+#0-9.]*l*\w|\{[^{}]*\}|\$\w+|~\w|\\.|\n|\"")
_INSERTIONS = (*"%{}$\n'\"\\~", "%s", "%d", "%1$s", "%2$d", "%(x)s", "{0}", "{x}", " % ", "%1", "\\u12", "%ld", "%%")
_STRING = re.compile(r'<string name="([^"]+)"([^>]*)(?<!/)>(.*?)</string>', re.DOTALL)
_RESOURCES = '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2" xmlns:tools="t">\n{}\n</resources>\n'


class Verdict(NamedTuple):
    """`kinds` are those of the errors that `check` has for a damaged entry."""

    entry: str
    is_refused: bool
    kinds: frozenset[str]


def damaged(text: str, chance: random.Random) -> str:
    """The text with a piece of markup lost, doubled, respelled or moved, or with a sign put in anywhere."""
    pieces = list(_MARKUP.finditer(text))
    if not pieces or chance.random() < 0.35:
        at = chance.choice([0, len(text), chance.randint(0, len(text))])
        return text[:at] + chance.choice(_INSERTIONS) + text[at:]
    piece = chance.choice(pieces)
    written, at = piece.group(), chance.randrange(len(piece.group()))
    changes = ["", written * 2, written[::-1], written.upper(), written[:-1] + chance.choice("sdufxcl")]
    changes += (written[:at] + written[at + 1 :], f"{written[:at]} {written[at:]}", re.sub(r"\d\$", "", written))
    new = chance.choice([*changes, None])
    return text[: piece.start()] + (new or "") + text[piece.end() :] + (written if new is None else "")


def po_message(flags: str, sources: Sequence[str], targets: Sequence[str]) -> str:
    lines = [f"msgid {quoted(sources[0])}"]
    if len(sources) == 1:
        lines.append(f"msgstr {quoted(targets[0])}")
    else:
        lines += (
            f"msgid_plural {quoted(sources[1])}",
            *(f"msgstr[{n}] {quoted(each)}" for n, each in enumerate(targets)),
        )
    return "\n".join([f"#, {flags}", *lines])


def judged_by_msgfmt(messages: Sequence[str], plural_forms: str, folder: Path) -> list[Verdict]:
    header = f'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\nPlural-Forms: {plural_forms}\\n"'
    blocks = [each.replace("\nmsgid ", f'\nmsgctxt "{number}"\nmsgid ', 1) for number, each in enumerate(messages)]
    path = folder / "damaged.po"
    path.write_text("\n\n".join([header, *blocks]) + "\n", "utf-8")
    owners = [-1] * 4 + [number for number, block in enumerate(blocks) for _ in range(block.count("\n") + 2)]
    log = _run("msgfmt", "--check", "-o", folder / "damaged.mo", path)
    refused = {owners[int(line)] for line in re.findall(r"damaged\.po:(\d+): (?!warning)", log)}
    return _verdicts(messages, refused, owners, path)


def judged_by_aapt2(pairs: Sequence[tuple[str, str]], folder: Path) -> list[Verdict]:
    """Each pair is what follows the name of a <string> in the source and in the translation."""
    paths = folder / "values" / "strings.xml", folder / "values-de" / "strings.xml"
    for path, side in zip(paths, zip(*pairs, strict=True), strict=True):
        path.parent.mkdir(exist_ok=True)
        strings = (f'<string name="s{number}"{each}</string>'.replace("\n", " ") for number, each in enumerate(side))
        path.write_text(_RESOURCES.format("\n".join(strings)), "utf-8")
    owners = [-1, -1, *range(len(pairs))]
    lines, rest, refused = paths[1].read_text("utf-8").split("\n"), paths[1].with_name("rest.xml"), set[int]()
    while True:  # aapt2 names only its first 20 errors
        rest.write_text("\n".join(lines), "utf-8")
        numbers = set(map(int, re.findall(r"rest\.xml:(\d+): error", _run("aapt2", "compile", "-o", folder, rest))))
        if not numbers:
            break
        refused |= {owners[number] for number in numbers}
        lines = ["" if number in numbers else line for number, line in enumerate(lines, 1)]
    return _verdicts(["\n".join(pair) for pair in pairs], refused, owners, *paths)


def _run(*command: object) -> str:
    return subprocess.run(list(map(str, command)), capture_output=True, check=False).stderr.decode(errors="replace")


def _verdicts(entries: Sequence[str], refused: set[int], owners: Sequence[int], *paths: Path) -> list[Verdict]:
    kinds: dict[int, set[str]] = {}
    for each in mtrain_markup.check_files(*paths):
        kinds.setdefault(owners[each.line], set()).update(p.kind for p in each.result.problems if p.severity == "error")
    return [Verdict(each, number in refused, frozenset(kinds.get(number, ()))) for number, each in enumerate(entries)]


def _of_po(path: Path, most: int, chance: random.Random, folder: Path) -> list[Verdict]:
    catalog = Catalog.read(Input(path))
    shipped = [each for each in catalog.messages if each.translations[0].value and "fuzzy" not in each.flags]
    marked = [each for each in shipped if each.flags or "\n" in each.key[1]]
    messages = []
    for each in chance.sample(marked, min(most, len(marked))) + chance.sample(shipped, min(most // 5, len(shipped))):
        targets = [field.value for field in each.translations]
        form = chance.randrange(len(targets))
        targets[form] = damaged(targets[form], chance)
        sources = [each.fields[name].value for name in ("msgid", "msgid_plural") if name in each.fields]
        messages.append(po_message(", ".join(each.flags), sources, targets))
    return judged_by_msgfmt(messages, catalog.stated("Plural-Forms"), folder) if messages else []


def _of_android(source: Path, path: Path, most: int, chance: random.Random, folder: Path) -> list[Verdict]:
    ours = {each[1]: f"{each[2]}>{each[3]}" for each in _STRING.finditer(source.read_text("utf-8"))}
    theirs = [each for each in _STRING.finditer(path.read_text("utf-8")) if each[1] in ours]
    marked = [each for each in theirs if _MARKUP.search(each[3])]
    chosen = chance.sample(marked, min(most, len(marked))) + chance.sample(theirs, min(most // 5, len(theirs)))
    pairs = [(ours[each[1]], f"{each[2]}>{damaged(each[3], chance)}") for each in chosen]
    pairs = [pair for pair in pairs if is_xml(pair[1])]  # or else neither program reads the rest of the file
    return judged_by_aapt2(pairs, folder) if pairs else []


def is_xml(string: str) -> bool:
    try:
        ElementTree.fromstring(_RESOURCES.format(f"<string{string}</string>"))
    except ElementTree.ParseError:
        return False
    return True


def _all_verdicts(files: Sequence[Path], most: int) -> Iterator[Verdict]:
    chance = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        for path in files[1:] if files[0].suffix == ".xml" else files:
            if path.suffix == ".xml":
                yield from _of_android(files[0], path, most, chance, Path(folder))
            else:
                yield from _of_po(path, most, chance, Path(folder))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--most", type=int, default=100, metavar="N", help="entries with markup from each file")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print this many misses")
    args, counts = parser.parse_args(), Counter[str]()
    for entry, is_refused, kinds in _all_verdicts(args.files, args.most):
        counts.update(damaged=1, refused=is_refused, missed=is_refused and not kinds, others=bool(kinds) > is_refused)
        if is_refused and not kinds and counts["missed"] <= args.show:
            print(f"missed:\n{entry}\n")
    print("| Damaged entries | Refused by the compiler | Of those, without an error | Errors that it lets pass |")
    print(
        f"|---|---|---|---|\n| {' | '.join(str(counts[key]) for key in ('damaged', 'refused', 'missed', 'others'))} |"
    )


if __name__ == "__main__":
    main()
