"""How little `repair` changes in people's translations, and how well it mends damaged copies of them.

python -m benchmarks.repairing SOURCE TARGET [--model MODEL] [--swapped-pairs] [--most N] [--show N]

A tag is at the translator's place if the same characters, white space aside, stand before it.
"""

import argparse
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import mtrain_markup
from benchmarks.damage import INNERMOST, MOVES, TAG, TAG_DAMAGE, Damage
from mtrain_markup.formats.lines import read_lines

CONFIDENCES = (0.99, 0.9, 0.5, 0.0)  # the lower ends of the bands


def _one_pair(change: Callable[[re.Match[str]], str]) -> Damage:
    def damage(text: str, chance: random.Random) -> str:
        if not (pairs := list(INNERMOST.finditer(text))):
            return text
        pair = chance.choice(pairs)
        return text[: pair.start()] + change(pair) + text[pair.end() :]

    return damage


def _pair_doubled(text: str, chance: random.Random) -> str:
    """Another word is put into a copy of a pair."""
    pairs = list(INNERMOST.finditer(text))
    hidden = TAG.sub(lambda tag: "|" * len(tag.group()), INNERMOST.sub(lambda pair: "|" * len(pair.group()), text))
    if not pairs or not (others := list(re.finditer(r"(?<![\w&#])\w+", hidden))):
        return text
    pair, word = chance.choice(pairs), chance.choice(others)
    return text[: word.start()] + pair[1] + word.group() + pair[4] + text[word.end() :]


def _overlapping(text: str, chance: random.Random) -> str:
    """A pair's end tag comes after the next pair's start tag."""
    neighbours = [(one, other) for one, other in pairwise(INNERMOST.finditer(text)) if one[4] != other[4]]
    if not neighbours:
        return text
    one, other = chance.choice(neighbours)
    return text[: one.start(4)] + text[one.end() : other.end(1)] + one[4] + text[other.end(1) :]


DAMAGE: dict[str, Damage] = TAG_DAMAGE | {
    "pair dropped": _one_pair(lambda pair: pair[3]),
    "pair doubled": _pair_doubled,
    "pair as Markdown": _one_pair(lambda pair: f"**{pair[3]}**" if pair[3].strip() == pair[3] != "" else pair.group()),
    "pair invented": lambda text, _: re.sub(r"(?<= )\w+(?= [^<>]*(?:<|$))", r"<u>\g<0></u>", text, count=1),
    "overlapping": _overlapping,
}


def places(text: str) -> Counter[tuple[str, int]]:
    return Counter((tag.group(), len(words(text[: tag.start()]))) for tag in TAG.finditer(text))


def words(text: str) -> str:
    return re.sub(r"\s", "", TAG.sub("", text))


def repaired(
    pairs: Sequence[tuple[str, str]], tagger: mtrain_markup.Tagger, swapped_pairs: bool = False
) -> list[mtrain_markup.RepairedSegment]:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "source"), Path(folder, "target")
        for file, lines in zip(files, zip(*pairs, strict=True), strict=True):
            file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return mtrain_markup.repair_files(*files, output=files[1], tagger=tagger, swapped_pairs=swapped_pairs)


def has_error(problems: Sequence[mtrain_markup.Problem]) -> bool:
    return any(each.severity == "error" for each in problems)


def score(reference: str, result: mtrain_markup.Result, bands: Counter[tuple[float, bool]]) -> Counter[str]:
    wanted, found = places(reference), places(result.text)
    text = TAG.sub("", result.text)
    for tag in result.tags:
        if tag.status == "repaired" and tag.offset is not None and TAG.fullmatch(tag.tag):
            is_right = (tag.tag, len(words(text[: tag.offset]))) in wanted
            bands[next(least for least in CONFIDENCES if tag.confidence >= least), is_right] += 1
    return Counter(
        copies=1,
        intact=not has_error(mtrain_markup.check(result.source, result.text)),
        same_words=words(result.text) == words(reference),
        tags=wanted.total(),
        placed=(wanted & found).total(),
        restored=result.text == reference,
    )


def row(name: str, counts: Counter[str]) -> str:
    shares = [counts[key] / counts["copies"] for key in ("intact", "same_words")]
    shares += (counts["placed"] / counts["tags"], counts["restored"] / counts["copies"])
    return f"| {name} | {counts['copies']} | {' | '.join(f'{share:.1%}' for share in shares)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs=2)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--swapped-pairs", action="store_true")
    parser.add_argument("--most", type=int, default=300, metavar="N", help="copies for each kind of damage")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print this many misses of each kind")
    args = parser.parse_args()
    tagger, chance = mtrain_markup.Tagger(args.model), random.Random(1)
    pairs = list(zip(*map(read_lines, args.files), strict=True))
    tagged = [each for each in repaired(pairs, tagger, args.swapped_pairs) if TAG.search(each.result.source)]
    changed = [each for each in tagged if each.result.text != each.original]
    print(
        f"People's translations with tags: {len(tagged)}, changed: {len(changed)} ({len(changed) / len(tagged):.1%})\n"
    )
    for each in changed[: args.show]:
        print(f"changed:\n  {each.result.source}\n  {each.original}\n  {each.result.text}")
    intact = [pair for pair in pairs if TAG.search(pair[1]) and not has_error(mtrain_markup.check(*pair))]
    print("| Damage | Copies | Intact | Same words | Tags at the translator's place | Byte for byte as before |")
    print("|---|---|---|---|---|---|")
    swapped = {"two pairs swapped": MOVES["two pairs swapped"]}  # which is no error
    total, bands = Counter[str](), Counter[tuple[float, bool]]()
    for name, damage in (DAMAGE | (swapped if args.swapped_pairs else {})).items():
        copies = {number: damage(target, chance) for number, (_, target) in enumerate(intact)}
        numbers = [number for number, copy in copies.items() if copy != intact[number][1]]
        due = set(chance.sample(numbers, min(args.most, len(numbers))))
        # The rest of the file stays as it is, and without a model it is all there is to learn from.
        mixed = [
            (source, copies[number] if number in due else target) for number, (source, target) in enumerate(intact)
        ]
        results, counts, shown = repaired(mixed, tagger, args.swapped_pairs) if due else [], Counter[str](), 0
        for number in sorted(due):
            (source, reference), result = intact[number], results[number].result
            counts += (own := score(reference, result, bands))
            is_broken = not (own["intact"] and own["same_words"])
            if args.show and (is_broken or (not own["restored"] and (shown := shown + 1) <= args.show)):
                print(
                    f"{name}, {'broken' if is_broken else 'missed'}:\n  {source}\n  {copies[number]}\n  {result.text}"
                )
        if counts:
            print(row(name, counts), flush=True)
        total += counts
    print(row("all", total))
    print("\n| Confidence from | Repaired tags | At the translator's place |\n|---|---|---|")
    for least in CONFIDENCES:
        if count := bands[least, True] + bands[least, False]:
            print(f"| {least} | {count} | {bands[least, True] / count:.1%} |")


if __name__ == "__main__":
    main()
