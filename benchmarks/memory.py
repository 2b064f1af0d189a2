"""What a large memory costs, and whether its index finds the best near match."""

import random
import shutil
import sqlite3
import time
from collections import defaultdict
from contextlib import closing
from itertools import count
from pathlib import Path
from statistics import mean, quantiles

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from benchmarks.measuring import COMMAND, kept, lines, measure, new_parser, print_table, write_lines
from benchmarks.scale import grown
from mtrain_markup.markup.checking import NO_PATTERNS
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Context
from mtrain_markup.memory.lookup import LEAST_SIMILARITY, Memory
from mtrain_markup.memory.outline import Outline
from mtrain_markup.memory.store import Store

LANGUAGES = "en", "de"


def fill(corpus, work, size):
    for language in LANGUAGES:
        write_lines(work / f"grown.{language}", grown(lines(corpus / f"train.{language}"), size))
    cost = measure([*COMMAND, "remember", work / "large.sqlite", work / "grown", "--langs", *LANGUAGES])
    return {
        "sources": column(work, "count(*)")[0],
        "file, MB": (work / "large.sqlite").stat().st_size >> 20,
        "filling it, CPU seconds": cost.cpu,
        "filling it, peak MB": 1024 * cost.gigabytes,
    }


def column(work, expression):
    with closing(sqlite3.connect(work / "large.sqlite")) as connection:
        return [value for (value,) in connection.execute(f"SELECT {expression} FROM pairs")]


def commands(corpus, work, engine):
    """Run these first: a child starts with its parent's peak memory."""
    for language in LANGUAGES:
        write_lines(work / f"reviewed.{language}", lines(corpus / f"tune.{language}")[:300])
    write_lines(work / "one.en", lines(corpus / "test.en")[:1])
    copy = Path(shutil.copy(work / "large.sqlite", work / "copy.sqlite"))
    figures = {"remember 300 pairs, CPU seconds": measure([*COMMAND, "remember", copy, work / "reviewed"]).cpu}
    copy.unlink()
    for name, memory in (("without", []), ("with", ["--memory", work / "large.sqlite"])):
        command = [*COMMAND, "translate", engine, "--no-memory", "--threads", 1, *memory]
        figures[f"first translation {name} it, CPU seconds"] = min(measure(command, work / "one.en").cpu for _ in "123")
        cost = measure(command, corpus / "test.en")
        figures[f"test set {name} it, CPU seconds"] = cost.cpu
        figures[f"test set {name} it, peak MB"] = 1024 * cost.gigabytes
    return figures


def timed(name, look_up, sources):
    found, times = [], []
    for segment in map(parse, sources):
        started = time.process_time()
        found.append(look_up(segment))
        times.append(1000 * (time.process_time() - started))
    figures = {
        f"{name}, mean ms": f"{mean(times):.2f}",
        f"{name}, 99th percentile": f"{quantiles(times, n=100)[-1]:.2f}",
    }
    return found, figures


def look_ups(corpus, work, scanned):
    stored, new = random.Random(1).sample(column(work, "source"), 1000), lines(corpus / "test.en")
    with closing(Memory([Store(work / "large.sqlite", LANGUAGES)], LANGUAGES)) as memory:

        def match(segment):
            return memory.match(segment, Context(), NO_PATTERNS, (), is_xml=False)

        intact = [source for source in stored if (found := match(parse(source))) and found.score == 100]
        figures = timed("exact look-up, found", match, intact)[1]
        figures |= timed("exact look-up, not found", match, [f"Zzz {source}" for source in new])[1]
        near, own = timed("near look-up", memory.near_matches, new)
    # For the full scan, each word becomes one character.
    signs = defaultdict(map(chr, count(0x10000)).__next__)
    texts = ["".join(map(signs.__getitem__, words.split())) for words in column(work, "words")]
    hits = []
    for source, matches in zip(new[:scanned], near, strict=False):
        text = "".join(map(signs.__getitem__, Outline(parse(source)).words))
        best = extractOne(text, texts, scorer=Levenshtein.normalized_similarity, score_cutoff=LEAST_SIMILARITY - 0.01)
        if text and best and best[1] >= LEAST_SIMILARITY:
            hits.append(bool(matches) and matches[0].score == min(98, int(100 * best[1] + 1e-9)))
    return figures | own | {"sources with a near match in a full scan": len(hits), "the best was found": sum(hits)}


def main():
    parser = new_parser(__doc__)
    parser.add_argument("engine", type=Path, help="from English to German")
    parser.add_argument("--size", type=int, default=1_130_000, help="pairs, some of which repeat a source")
    parser.add_argument("--scanned", type=int, default=1000, help="sources for the full scan, which is slow")
    arguments = parser.parse_args()
    corpus, work = arguments.data / "docs-de-en", arguments.work
    figures = kept(work, "memory-filling", lambda: fill(corpus, work, arguments.size))
    figures |= kept(work, "memory-commands", lambda: commands(corpus, work, arguments.engine))
    figures |= kept(work, "memory-look-ups", lambda: look_ups(corpus, work, arguments.scanned))
    print_table(["", "measured"], figures.items())


if __name__ == "__main__":
    main()
