"""How many segments of an engine's own corpus come back from its memory: as they are, and with changes."""

import argparse
import random
import re
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

import mtrain_markup
from benchmarks.measuring import lines, print_table
from mtrain_markup.markup.parsing import parse

TAG = re.compile(r"<[^<>]+>")
NUMBER = re.compile(r"(?<![^\s(>])\d+(?=[\s<),]|\.?$)(?![^<>]*>)(?!,\d)")
WORD = re.compile(r"(?<![^\s>])[^\W\d_]{4,}(?![^\s<.,])(?![^<>]*>)")


def as_codes(source, chance):
    """As a CAT tool would show it."""
    segment, numbers = parse(source), count(1)
    spellings = {"open": '<g id="{}">', "close": "</g>", "point": '<x id="{}"/>'}
    kinds = iter(tag.kind if tag.partner is not None else "point" for tag in segment.tags if tag.syntax == "xml")
    return TAG.sub(lambda _: spellings[next(kinds, "point")].format(next(numbers)), source)


def without_tags(source, chance):
    return TAG.sub("", source)


def with_another_pair(source, chance):
    words = list(WORD.finditer(source))
    if not words:
        return source
    word = chance.choice(words)
    return f"{source[: word.start()]}<u>{word.group()}</u>{source[word.end() :]}"


def with_a_moved_pair(source, chance):
    return with_another_pair(without_tags(source, chance), chance) if TAG.search(source) else source


def with_other_numbers(source, chance):
    return NUMBER.sub(lambda number: str(int(number.group()) + 3), source)


CHANGES = {
    "none": None,
    "tags as XLIFF's codes": as_codes,
    "tags left out": without_tags,
    "one more pair": with_another_pair,
    "tags left out, and a new pair": with_a_moved_pair,
    "other numbers": with_other_numbers,
}


def wording(text):
    return re.sub(r"[\s\d]", "", TAG.sub("", text))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="one that has the corpus as its memory")
    parser.add_argument("corpus", help="a prefix")
    parser.add_argument("--size", type=int, default=500, help="segments for each kind of change")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="print the misses, and this many matches of each kind")
    arguments = parser.parse_args()
    with mtrain_markup.load(arguments.engine) as translator:
        sides = (
            lines(f"{arguments.corpus}.{code}") for code in (translator.source_language, translator.target_language)
        )
        pairs, wordings, rows = list(zip(*sides, strict=True)), defaultdict(set), []
        for source, target in pairs:
            wordings[wording(source)].add(wording(target))
        newest, chance = dict(pairs), random.Random(arguments.seed)
        for name, change in CHANGES.items():
            counts = Counter()
            for source in chance.sample(list(newest), len(newest)):
                changed = change(source, chance) if change else source
                if change and changed == source:
                    continue
                if any(problem.severity == "error" for problem in mtrain_markup.check(source, newest[source])):
                    counts["broken"] += 1
                    continue
                result = translator.translate(changed)
                is_approved = (
                    wording(result.text) in wordings[wording(source)] if change else result.text == newest[source]
                )
                is_intact = not any(
                    each.severity == "error" or each.kind == "changed-number" for each in result.problems
                )
                is_right = result.origin == "memory" and is_approved and (is_intact or not change)
                counts.update({"all": 1, "right": is_right})
                if arguments.show and (not is_right or counts["all"] <= arguments.show):
                    notes = [problem.message for problem in result.problems]
                    print("right" if is_right else "MISS", name, result.origin, result.score, notes)
                    print(*(f"  {text}" for text in (changed, newest[source], result.text)), sep="\n")
                if counts["all"] == arguments.size:
                    break
            rows.append([name, counts["all"], 100 * counts["right"] / counts["all"], counts["broken"]])
    print_table(
        ["change", "segments", "% with the approved wording and intact markup", "broken entries left out"], rows
    )


if __name__ == "__main__":
    main()
