"""Time and memory of training against the size of the corpus. The plot needs matplotlib."""

import re
import shutil
import zlib
from collections import Counter
from itertools import count, islice
from math import isqrt

from isal import igzip

from benchmarks.measuring import COMMAND, kept, lines, measure, new_parser, print_table, write_lines

SIZES = (66_000, 660_000, 1_700_000)
STABLE_WORDS = 100
PARTS = re.compile(r"(<[^>]*>|&\w+;|[^\W\d_]+)")


def grown(original, size):
    """The corpus, then copies in which all but its commonest words get one of a few made-up endings.

    A word's ending is fixed within a copy and varies between copies. The choice widens with the root of
    the copy's number, so the vocabulary grows as that of real text does, and nearly all long phrases are new.
    """
    divided = [PARTS.split(line) for line in original]
    words = Counter(part for parts in divided for part in parts if part.isalpha())
    changing = [word for word, _ in words.most_common()[STABLE_WORDS:]]

    def copies():
        yield from original
        for copy in count(1):
            choices = 2 + isqrt(2 * copy)
            numbers = {
                word: (zlib.crc32(f"{copy} {word.lower()}".encode()) * 40503 >> 16) % choices for word in changing
            }
            spelling = {word: f"{word}q{chr(96 + number)}" for word, number in numbers.items() if number}
            yield from ("".join([spelling.get(part, part) for part in parts]) for parts in divided)

    return islice(copies(), size)


def train(data, work, size, options):
    corpus, engine = work / "grown", work / "engine"
    for language in ("de", "en"):
        write_lines(f"{corpus}.{language}", grown(lines(data / f"docs-de-en/train.{language}"), size))
    command = [*COMMAND, "train", corpus, "de", "en", "-o", engine, "--threads", 1, "--force", *options]
    cost = measure(command)
    write_lines(work / "one.de", lines(data / "docs-de-en/tune.de")[:1])
    start = min(measure([*COMMAND, "translate", engine], work / "one.de").wall for _ in range(3))
    with igzip.open(engine / "model/phrase-table.gz") as table:
        phrases = sum(block.count(b"\n") for block in iter(lambda: table.read(1 << 22), b""))
    words = len(lines(engine / "casing/source.txt"))
    shutil.rmtree(engine)
    return {"pairs": size, "words": words, "phrases": phrases, **cost._asdict(), "start": start}


def plot(results, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3), layout="constrained")
    millions = [result["pairs"] / 1e6 for result in results]
    panels = (("cpu", "CPU minutes", 60), ("gigabytes", "peak memory, GB", 1))
    for axes, (key, label, unit) in zip(figure.subplots(1, 2), panels, strict=True):
        values = [result[key] / unit for result in results]
        axes.plot(millions, values, "o-")
        for point in zip(millions, values, strict=True):
            axes.annotate(f"{point[1]:.1f}", point, xytext=(3, 9), textcoords="offset points", ha="center")
        axes.set(xlabel="million pairs", ylabel=label, xlim=0, ylim=(0, 1.2 * max(values)))
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


def main():
    parser = new_parser(__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--bare", action="store_true", help="without learned placement and without a memory")
    arguments = parser.parse_args()
    data, work = arguments.data, arguments.work
    name, options = ("bare", ["--strategy", "hybrid-reinsertion", "--no-memory"]) if arguments.bare else ("scale", [])
    results = [
        kept(work, f"{name}-{size}", lambda size=size: train(data, work, size, options)) for size in arguments.sizes
    ]
    print_table(
        ["pairs", "German words", "phrase pairs", "CPU seconds", "GB", "seconds to the first translation"],
        [
            [
                *(f"{row[key]:,.0f}" for key in ("pairs", "words", "phrases", "cpu")),
                row["gigabytes"],
                row["start"],
            ]
            for row in results
        ],
    )
    if len(results) > 1:
        plot(results, work / "scale.png")


if __name__ == "__main__":
    main()
