"""Draws errors and repairs from the real translations of programs, so that they can be read and labelled.

python -m benchmarks.real_catalogs PROJECT... [--errors 200] [--repairs 100] [--seed 1]

Each PROJECT is a text file with a path on each line, relative to it: PO files, or a source and then its translations.
An empty line comes before each further source.
The draw goes round the projects, and in each round its messages, so that no project or message dominates.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import TypeVar

import mtrain_markup
from mtrain_markup import CheckedSegment, RepairedSegment
from mtrain_markup.errors import UnreadableTranslation

Item = TypeVar("Item")
Found = TypeVar("Found", bound=CheckedSegment)


def errors_of(segment: CheckedSegment) -> list[str]:
    return [f"{each.message} [{each.kind}]" for each in segment.result.problems if each.severity == "error"]


def inputs_of(project: Path) -> Iterator[list[Path]]:
    """Each PO file, and each translation with its source."""
    for block in project.read_text("utf-8").split("\n\n"):
        paths = [project.parent / line for line in block.splitlines()]
        yield from ([path] for path in paths) if paths[0].suffix == ".po" else ([paths[0], path] for path in paths[1:])


def examine(project: Path) -> tuple[int, list[CheckedSegment], list[RepairedSegment]]:
    """The number of translations that ship, those with an error, and their repairs."""
    count, errors, repairs = 0, list[CheckedSegment](), list[RepairedSegment]()
    for files in inputs_of(project):
        try:
            shipped = [each for each in mtrain_markup.check_files(*files) if not each.is_fuzzy]
        except mtrain_markup.InputError as refusal:
            print(f"Not read: {refusal}")
            continue
        count += sum(bool(each.result.text) for each in shipped)
        if found := list(filter(errors_of, shipped)):
            errors += found
            with tempfile.TemporaryDirectory() as folder, suppress(UnreadableTranslation):
                repaired = mtrain_markup.repair_files(*files, output=Path(folder, files[-1].name))
                repairs += (each for each in repaired if each.mended and not each.is_fuzzy)
    return count, errors, repairs


def in_turn(groups: Iterable[Iterable[Item]]) -> Iterator[Item]:
    return (each for each in chain.from_iterable(zip_longest(*groups)) if each is not None)


def drawn(projects: Sequence[Sequence[Found]], count: int, chance: random.Random) -> list[Found]:
    def by_message(segments: Sequence[Found]) -> Iterator[Found]:
        messages = defaultdict[str, list[Found]](list)
        for each in chance.sample(segments, len(segments)):
            messages[each.result.source].append(each)
        return in_turn(messages.values())

    return list(islice(in_turn(map(by_message, projects)), count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--errors", type=int, default=200)
    parser.add_argument("--repairs", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    results, chance = list(map(examine, args.projects)), random.Random(args.seed)
    print("| Project | Translations | With an error | Repaired | Left to a person |\n|---|---|---|---|---|")
    for project, (count, errors, repairs) in zip(args.projects, results, strict=True):
        left = 1 - len(repairs) / max(1, len(errors))
        print(f"| {project.stem} | {count:,} | {len(errors):,} | {len(repairs):,} | {left:.0%} |")
    for number, error in enumerate(drawn([errors for _, errors, _ in results], args.errors, chance), 1):
        print(f"\nError {number}, {error.file}:{error.line}: {'; '.join(errors_of(error))}")
        print(f"  {error.result.source!r}\n  {error.result.text!r}")
    for number, repair in enumerate(drawn([repairs for _, _, repairs in results], args.repairs, chance), 1):
        print(f"\nRepair {number}, {repair.file}:{repair.line}")
        print(f"  {repair.result.source!r}\n  {repair.original!r}\n  {repair.result.text!r}")


if __name__ == "__main__":
    main()
