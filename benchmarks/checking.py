"""How often `check` cries wolf on people's translations, how much damage it catches, and how quickly.

python -m benchmarks.checking lines SOURCE TARGET [SOURCE TARGET]...
python -m benchmarks.checking catalogs FILE.po|FILE.mo...      (needs pofilter and msgfmt)
python -m benchmarks.checking moved SOURCE TARGET [--model MODEL] [--aligner neural]
"""

import argparse
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from translate.storage import factory, pypo

import mtrain_markup
from benchmarks.damage import MOVES, PLACEHOLDER_DAMAGE, TAG_DAMAGE, Damage
from mtrain_markup.formats.lines import read_lines

POFILTER_TESTS = ("printf", "pythonbraceformat", "xmltags")


class Sample(NamedTuple):
    source: str
    target: str
    flags: Sequence[str] = ()  # gettext's, such as c-format


def read_samples(source: Path, target: Path) -> list[Sample]:
    return [Sample(*pair) for pair in zip(read_lines(source), read_lines(target), strict=True)]


def damaged(samples: Sequence[Sample], ways: Mapping[str, Damage]) -> dict[str, list[Sample]]:
    chance = random.Random(1)
    return {
        name: [each._replace(target=text) for each in samples if (text := damage(each.target, chance)) != each.target]
        for name, damage in ways.items()
    }


def ours(samples: Sequence[Sample], severities: Sequence[str] = ("error",)) -> set[int]:
    problems = (mtrain_markup.check(each.source, each.target) for each in samples)
    return {number for number, found in enumerate(problems) if any(each.severity in severities for each in found)}


def speed(source: Path, target: Path) -> float:
    """Segments a CPU second, reading included."""
    started = time.process_time()
    count = sum(1 for _ in mtrain_markup.check_files(source, target))
    return count / (time.process_time() - started)


def show(title: str, samples: Sequence[Sample], numbers: set[int], most: int) -> None:
    for number in random.Random(1).sample(sorted(numbers), min(most, len(numbers))):
        source, target, _ = samples[number]
        print(f"{title}: {[each.message for each in mtrain_markup.check(source, target)]}\n  {source!r}\n  {target!r}")


def lines(args: argparse.Namespace) -> None:
    print("| Target | Segments | With an error | With any problem | Damaged copies | Caught | Segments a CPU second |")
    print("|---|---|---|---|---|---|---|")
    for source, target in zip(args.files[::2], args.files[1::2], strict=True):
        samples = read_samples(source, target)
        flagged, warned = ours(samples), ours(samples, ("error", "warning"))
        intact = [each for number, each in enumerate(samples) if number not in flagged]
        copies = [copy for each in damaged(intact, TAG_DAMAGE).values() for copy in each]
        caught = ours(copies)
        print(
            f"| {target} | {len(samples)} | {len(flagged) / len(samples):.1%} | {len(warned) / len(samples):.1%} "
            f"| {len(copies)} | {len(caught)} | {speed(source, target):.0f} |"
        )
        show("flagged", samples, flagged, args.show)
        show("missed", copies, set(range(len(copies))) - caught, args.show)


def read_catalog(path: Path) -> list[Sample]:
    """Without plurals. A compiled catalog has lost its flags, so one with a %s or a %d is taken for C's."""
    samples = []
    for unit in factory.getobject(str(path)).units:
        if unit.istranslated() and unit.source and not unit.hasplural():
            if path.suffix == ".mo":
                flags = ["c-format"] if re.search("%[sd]", unit.source) else []
            else:
                flags = re.findall(r"[\w-]+-format", " ".join(unit.typecomments))
            samples.append(Sample(str(unit.source), str(unit.target), flags))
    return samples


def peers(samples: Sequence[Sample]) -> tuple[set[int], set[int]]:
    """What pofilter finds in markup and placeholders, and what msgfmt --check-format does."""
    catalog = pypo.pofile()
    for number, (source, target, flags) in enumerate(samples):
        unit = catalog.addsourceunit(source)
        unit.target = target
        unit.setcontext(str(number))
        for flag in flags:
            unit.settypecomment(flag)
    with tempfile.TemporaryDirectory() as folder:
        path, found = Path(folder, "all.po"), Path(folder, "found.po")
        catalog.savefile(str(path))
        tests = [f"--test={name}" for name in POFILTER_TESTS]
        subprocess.run(["pofilter", "--progress=none", *tests, path, found], check=True)
        units = factory.getobject(str(found)).units if found.exists() else []
        filtered = {int(unit.getcontext()) for unit in units if not unit.isheader()}
        complaints = subprocess.run(["msgfmt", "--check-format", "-o", found, path], capture_output=True).stderr
        written = path.read_bytes().split(b"\n")
    refused = set()
    for line in re.findall(rb"all\.po:(\d+): .*format", complaints):
        context = next(written[at] for at in range(int(line) - 1, 0, -1) if written[at].startswith(b"msgctxt"))
        refused.add(int(context.split(b'"')[1]))
    return filtered, refused


def catalogs(args: argparse.Namespace) -> None:
    samples = list({each[:2]: each for path in args.files for each in read_catalog(path)}.values())
    mtrain_markup.check("", "")
    started = time.process_time()
    flagged = ours(samples)
    print(f"{len(samples) / (time.process_time() - started):.0f} segments a CPU second\n")
    print("| Translations | Count | check | pofilter | msgfmt | pofilter's, not ours | msgfmt's, not ours |")
    print("|---|---|---|---|---|---|---|")

    def row(name: str, samples: Sequence[Sample], flagged: set[int]) -> set[int]:
        filtered, refused = peers(samples)
        counts = map(len, (samples, flagged, filtered, refused, filtered - flagged, refused - flagged))
        print(f"| {name} | {' | '.join(map(str, counts))} |")
        show("only pofilter", samples, filtered - flagged - refused, args.show)
        show("msgfmt", samples, refused - flagged, args.show)
        return filtered | refused

    suspect = row("as shipped", samples, flagged) | flagged
    show("flagged", samples, flagged, 3 * args.show)
    intact = [each for number, each in enumerate(samples) if number not in suspect]
    formats = damaged([each for each in intact if each.flags], PLACEHOLDER_DAMAGE)
    tagged = damaged([each for each in intact if "</" in each.source], TAG_DAMAGE)
    for name, ways in (("a placeholder damaged", formats), ("a tag damaged", tagged)):
        copies = [copy for each in ways.values() for copy in each[:2000]]
        row(name, copies, ours(copies))


def moved(args: argparse.Namespace) -> None:
    """Each way's copies are checked in a file of their own, since the aligner learns from what it is given."""
    tagger = mtrain_markup.Tagger(args.model, aligner=args.aligner)

    def warned(samples: Sequence[Sample]) -> set[int]:
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder, "source"), Path(folder, "target")
            for side, path in enumerate(files):
                path.write_text("".join(f"{each[side]}\n" for each in samples), encoding="utf-8")
            checked = mtrain_markup.check_files(*files, tagger=tagger)
            return {each.line - 1 for each in checked if any(p.kind == "misplaced" for p in each.result.problems)}

    print("| Target | With a pair | Warned as they are | Move | Copies | Recall | Precision, as many intact as moved |")
    print("|---|---|---|---|---|---|---|")
    for source, target in zip(args.files[::2], args.files[1::2], strict=True):
        samples = [each for each in read_samples(source, target) if "</" in each.source]
        alarms = len(warned(samples)) / len(samples)
        for name, copies in damaged(samples, MOVES).items():
            recall = len(warned(copies)) / len(copies)
            print(
                f"| {target} | {len(samples)} | {alarms:.1%} | {name} | {len(copies)} | {recall:.1%} "
                f"| {recall / (recall + alarms):.1%} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    jobs = {job.__name__: job for job in (lines, catalogs, moved)}
    parser.add_argument("job", choices=jobs)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print this many of each disagreement")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--aligner", choices=["neural"])
    args = parser.parse_args()
    jobs[args.job](args)


if __name__ == "__main__":
    main()
