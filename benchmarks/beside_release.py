"""Time and memory of translate, transfer and train-transfer, beside those of an earlier release."""

from pathlib import Path

from benchmarks.measuring import COMMAND, Cost, kept, lines, measure, new_parser, print_table, write_lines

JOBS = {
    "1,000 segments": ["docs-de-en/test"],
    "5,888 segments": ["docs-de-en/test", "docs-de-en/tune", "salesforce/en-de", "eurlex/eurlex"],
}
TAGGED = 3000
TURNS = 3
# A text that comes back unchanged keeps its tags without placement, so the second engine changes every word.
ENGINES = ["command:cat", "command:tr a-z A-Z"]


def pairs_of(data, prefixes):
    sides = ([line for prefix in prefixes for line in lines(data / f"{prefix}.{side}")] for side in ("en", "de"))
    return list(zip(*sides, strict=True))


def main():
    parser = new_parser(__doc__)
    parser.add_argument("release", type=Path, help="a checkout of the release, with its extension built in place")
    parser.add_argument("--no-model", action="store_true", help="leave out the rows that need a trained model")
    arguments = parser.parse_args()
    data, work = arguments.data.resolve(), arguments.work.resolve()
    checkouts = {"release": arguments.release, "present": Path(__file__).parent.parent}

    work.mkdir(parents=True, exist_ok=True)
    source, target = work / "job.en", work / "job.de"

    def run(name, *words, stdin=None):
        return measure([*COMMAND, *words, "--threads", 1], stdin, cwd=checkouts[name])

    def best(words_for, stdin=None):
        """The two take turns, so that a busy machine slows both."""
        turns = [[run(name, *words_for(name), stdin=stdin) for name in checkouts] for _ in range(TURNS)]
        return [min(each, key=lambda cost: cost.cpu) for each in zip(*turns, strict=True)]

    def train(name):
        return run(name, "train-transfer", data / "docs-de-en/train", "en", "de", "-o", work / name, "--force")

    def save(pairs):
        for path, side in zip((source, target), zip(*pairs, strict=True), strict=True):
            write_lines(path, side)

    costs, transfer = {}, ["transfer", source, target, "--strip-tags"]
    save([pair for pair in pairs_of(data, JOBS["5,888 segments"]) if "<" in pair[0]][:TAGGED])
    for engine in ENGINES:
        words = ["translate", engine, "--langs", "en", "de"]
        costs[f"translate {engine}, {TAGGED:,} tagged segments"] = best(lambda name, words=words: words, source)
    costs[f"transfer, {TAGGED:,} tagged segments"] = best(lambda name: transfer)
    if not arguments.no_model:
        trained = (kept(work, f"train-{name}", lambda name=name: train(name)) for name in checkouts)
        costs["train-transfer"] = [Cost(*each) for each in trained]
        for job, prefixes in JOBS.items():
            save(pairs_of(data, prefixes))
            costs[f"transfer with a model, {job}"] = best(lambda name: [*transfer, "--model", work / name])
    print_table(
        ["", "CPU seconds: release", "present", "ratio", "GB: release", "present"],
        [
            [name, old.cpu, new.cpu, old.cpu / new.cpu, f"{old.gigabytes:.2f}", f"{new.gigabytes:.2f}"]
            for name, (old, new) in costs.items()
        ],
    )


if __name__ == "__main__":
    main()
