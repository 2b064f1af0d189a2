"""How many segments of an engine's own corpus come back from its memory: as they are, and with changes."""

import argparse
import random
import re
import tempfile
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

import mtrain_markup
from benchmarks.measuring import lines, print_table, write_lines
from mtrain_markup.evaluation.tag_metrics import measure_tags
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


def sides(prefix, translator):
    return [lines(f"{prefix}.{code}") for code in (translator.source_language, translator.target_language)]


def is_intact(problems):
    return not any(each.severity == "error" for each in problems)


def count_changed_numbers(problems):
    return sum(each.kind == "changed-number" for each in problems)


def changed_sources(translator, arguments):
    pairs, wordings = list(zip(*sides(arguments.corpus, translator), strict=True)), defaultdict(set)
    for source, target in pairs:
        wordings[wording(source)].add(wording(target))
    newest, chance = dict(pairs), random.Random(arguments.seed)
    for name, change in CHANGES.items():
        counts = Counter()
        for source in chance.sample(list(newest), len(newest)):
            changed = change(source, chance) if change else source
            if change and changed == source:
                continue
            if not is_intact(own := mtrain_markup.check(source, newest[source])):
                counts["broken"] += 1
                continue
            result = translator.translate(changed)
            is_right = result.text == newest[source]
            if change:
                has_numbers = count_changed_numbers(result.problems) <= count_changed_numbers(own)
                is_right = (
                    wording(result.text) in wordings[wording(source)] and is_intact(result.problems) and has_numbers
                )
            is_right &= result.origin == "memory"
            counts.update({"all": 1, "right": is_right})
            if arguments.show and (not is_right or counts["all"] <= arguments.show):
                notes = [problem.message for problem in result.problems]
                print("right" if is_right else "MISS", name, result.origin, result.score, notes)
                print(*(f"  {text}" for text in (changed, newest[source], result.text)), sep="\n")
            if counts["all"] == arguments.size:
                break
        yield [name, counts["all"], 100 * counts["right"] / counts["all"], counts["broken"]]


def placed_tags(arguments, languages, sources, targets):
    """The memory has held-out pairs without their tags, and their translators' tags say where the new ones belong."""
    with tempfile.TemporaryDirectory() as folder:
        for code, texts in zip(languages, (sources, targets), strict=True):
            write_lines(Path(folder, f"bare.{code}"), (parse(text).text for text in texts))
        with mtrain_markup.load(arguments.engine, memories=Path(folder, "bare"), own_memory=False) as translator:
            results = list(translator.translate_all(sources))
    same = [
        (parse(source), parse(target), parse(result.text))
        for source, target, result in zip(sources, targets, results, strict=True)
        if result.origin == "memory" and wording(result.text) == wording(target) and is_intact(result.problems)
    ]
    return [len(sources), 100 * len(same) / len(sources), measure_tags(*zip(*same, strict=True))["tag_accuracy"].value]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="one that has the corpus as its memory")
    parser.add_argument("corpus", help="a prefix")
    parser.add_argument("held_out", help="the prefix of tagged pairs that the engine has not seen")
    parser.add_argument("--size", type=int, default=500, help="segments for each kind of change")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--show", type=int, default=0, help="print the misses, and this many matches of each kind")
    arguments = parser.parse_args()
    approved = "% with the approved wording and intact markup"
    with mtrain_markup.load(arguments.engine) as translator:
        rows = list(changed_sources(translator, arguments))
    print_table(["change", "segments", approved, "broken entries left out"], rows)
    row = placed_tags(arguments, translator.pipeline.engine.profile.languages, *sides(arguments.held_out, translator))
    print_table(["held-out segments", approved, "tag accuracy"], [row])


if __name__ == "__main__":
    main()
