"""Whether `check` has an error wherever msgfmt, aapt2 or Chromium refuses a randomly damaged excerpt of a catalog.

python -m benchmarks.compilers [--count N] [--seed N] [--show N] FILE.po... | SOURCE TRANSLATION...

An excerpt is a file of its own, with a PO file's header and one entry. It counts if both accept it undamaged.
"""

import argparse
import json
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import mtrain_markup
from benchmarks import consumers
from benchmarks.catalog_damage import damaged_file

_RESOURCE = re.compile(r'<(string|plurals|string-array) name="([^"]+)"[^>]*(?<!/)>.*?</\1>', re.DOTALL)
_REFERENCE = re.compile(r"^#[:.].*\n", re.MULTILINE)
# These break when the app is linked or runs, which the oracles do not try.
_FAILS_LATER = re.compile("String.format|for a reference|would not show")
_HAS_MARKUP = re.compile(r"""-format|msgid_plural|<item|placeholders|%[\d(sd]|\$\w|<[abi]\b|\\'|\w\\n\w""")


class Excerpt(NamedTuple):
    """The text of a translated file, and of its source unless it is PO."""

    translation: str
    source: str = ""


class Verdict(NamedTuple):
    """`errors` are those of `check`. A file that it cannot read at all, with the status 2, `is_rejected`."""

    excerpt: Excerpt
    is_refused: bool
    errors: Sequence[mtrain_markup.Problem]
    is_rejected: bool = False

    @property
    def is_missed(self) -> bool:
        return self.is_refused and not (self.errors or self.is_rejected)

    @property
    def is_falsely_refused(self) -> bool:
        claims = (each.message for each in self.errors if each.kind in ("refused", "unreadable"))
        return not self.is_refused and (self.is_rejected or not all(map(_FAILS_LATER.search, claims)))


class Oracle(NamedTuple):
    """`names` are those of a source, if there is one, and of its translation. `refuses` gets the translations."""

    names: Sequence[str]
    refuses: Callable[[Sequence[Path]], Sequence[bool]]


MSGFMT = Oracle(["de.po"], consumers.msgfmt_refuses)
AAPT2 = Oracle(["values/strings.xml", "values-de/strings.xml"], consumers.aapt2_refuses)
CHROMIUM = Oracle(["_locales/en/messages.json", "_locales/de/messages.json"], consumers.chromium_refuses)


def verdicts(oracle: Oracle, excerpts: Sequence[Excerpt]) -> list[Verdict]:
    with tempfile.TemporaryDirectory() as folder:
        groups = [[Path(folder, str(number), name) for name in oracle.names] for number in range(len(excerpts))]
        for paths, excerpt in zip(groups, excerpts, strict=True):
            for path, text in zip(reversed(paths), excerpt, strict=False):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
        return list(map(_verdict, excerpts, oracle.refuses([paths[-1] for paths in groups]), groups))


def _verdict(excerpt: Excerpt, is_refused: bool, paths: Sequence[Path]) -> Verdict:
    try:
        shipped = [each for each in mtrain_markup.check_files(*paths) if not each.is_fuzzy]
    except mtrain_markup.InputError:
        return Verdict(excerpt, is_refused, (), is_rejected=True)
    return Verdict(excerpt, is_refused, [p for each in shipped for p in each.result.problems if p.severity == "error"])


def damaged_verdicts(oracle: Oracle, excerpts: Sequence[Excerpt], copies: int, chance: random.Random) -> list[Verdict]:
    """For so many damaged copies of each excerpt that is sound."""
    sound = [v.excerpt for v in verdicts(oracle, excerpts) if not (v.is_refused or v.errors or v.is_rejected)]
    return verdicts(oracle, [Excerpt(damaged_file(text, chance), source) for text, source in sound * copies])


def _of_po(path: Path) -> Iterator[Excerpt]:
    header, *messages = re.split(r"\n{2,}", path.read_text("utf-8", "replace").strip())
    header = re.sub(r'(?m)^(?:#|"(?!Content-Type|Language:|Plural-Forms)[\w-]+: .*\\n").*\n?', "", header).strip()
    for message in messages if "utf-8" in header.lower() else ():
        if not re.search(r'(?m)^#~|^#,.*fuzzy|^msgstr\S* ""\Z', message):
            yield Excerpt(f"{header}\n\n{_REFERENCE.sub('', message)}\n")


def _of_android(source: Path, path: Path) -> Iterator[Excerpt]:
    ours, theirs = ({m[2]: m[0] for m in _RESOURCE.finditer(each.read_text("utf-8"))} for each in (source, path))
    for name in sorted(ours.keys() & theirs.keys()):
        yield Excerpt(resources(theirs[name]), resources(ours[name]))


def resources(entry: str) -> str:
    """With a neighbour, so that the two files have a key in common whatever the damage."""
    root = '<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2" xmlns:tools="t">'
    return f'{root}\n<string name="neighbour">A</string>\n{entry}\n</resources>\n'


def _of_extension(source: Path, path: Path) -> Iterator[Excerpt]:
    ours, theirs = (json.loads(each.read_text("utf-8-sig")) for each in (source, path))
    for key in sorted(ours.keys() & theirs.keys()):
        yield Excerpt(messages(key, theirs[key]), messages(key, ours[key]))


def messages(key: str, entry: object) -> str:
    return json.dumps({"neighbour": {"message": "A"}, key: entry}, indent=1, ensure_ascii=False) + "\n"


def _sample(files: Sequence[Path], count: int, chance: random.Random) -> tuple[Oracle, list[Excerpt]]:
    """Four of five have markup."""
    if files[0].suffix == ".po":
        oracle, found = MSGFMT, [each for path in files for each in _of_po(path)]
    else:
        oracle, read = (AAPT2, _of_android) if files[0].suffix == ".xml" else (CHROMIUM, _of_extension)
        found = [each for path in files[1:] for each in read(files[0], path)]
    marked = [each for each in found if _HAS_MARKUP.search(each.translation)]
    return oracle, chance.choices(marked, k=count * 4 // 5) + chance.choices(found, k=count // 5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--count", type=int, default=250, metavar="N", help="excerpts, each damaged four times")
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print this many disagreements")
    args = parser.parse_args()
    chance, counts = random.Random(args.seed), Counter[str]()
    for each in damaged_verdicts(*_sample(args.files, args.count, chance), 4, chance):
        counts.update(damaged=1, refused=each.is_refused, missed=each.is_missed, false=each.is_falsely_refused)
        counts.update(rejected=each.is_refused and each.is_rejected)
        if (each.is_missed or each.is_falsely_refused) and counts["missed"] + counts["false"] <= args.show:
            print("missed:" if each.is_missed else f"accepted, but {each.errors}:", each.excerpt.translation, sep="\n")
    print("| Damaged | Refused | Of those, with the status 2 | Of those, passed | Accepted, but said to be refused |")
    row = " | ".join(str(counts[key]) for key in ("damaged", "refused", "rejected", "missed", "false"))
    print(f"|---|---|---|---|---|\n| {row} |")


if __name__ == "__main__":
    main()
