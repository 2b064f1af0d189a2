"""Time and memory of train-transfer and transfer, beside those of an earlier release."""

from pathlib import Path

from benchmarks.measuring import COMMAND, Cost, kept, lines, measure, new_parser, print_table, write_lines

JOBS = {
    "1,000 segments": ["docs-de-en/test"],
    "5,888 segments": ["docs-de-en/test", "docs-de-en/tune", "salesforce/en-de", "eurlex/eurlex"],
}
TURNS = 3


def main():
    parser = new_parser(__doc__)
    parser.add_argument("release", type=Path, help="a checkout of the release, with its extension built in place")
    arguments = parser.parse_args()
    data, work = arguments.data.resolve(), arguments.work.resolve()
    checkouts = {"release": arguments.release, "present": Path(__file__).parent.parent}

    def run(name, *words):
        return measure([*COMMAND, *words, "--threads", 1], cwd=checkouts[name])

    def train(name):
        return run(name, "train-transfer", data / "docs-de-en/train", "en", "de", "-o", work / name, "--force")

    costs = {
        "train-transfer": [Cost(*kept(work, f"train-{name}", lambda name=name: train(name))) for name in checkouts]
    }
    for job, prefixes in JOBS.items():
        for side in ("en", "de"):
            write_lines(
                work / f"job.{side}", (line for prefix in prefixes for line in lines(data / f"{prefix}.{side}"))
            )
        words = ["transfer", work / "job.en", work / "job.de", "--strip-tags", "--model"]
        turns = [[run(name, *words, work / name) for name in checkouts] for _ in range(TURNS)]
        costs[f"transfer, {job}"] = [min(each, key=lambda cost: cost.cpu) for each in zip(*turns, strict=True)]
    print_table(
        ["", "CPU seconds: release", "present", "ratio", "GB: release", "present"],
        [
            [name, old.cpu, new.cpu, old.cpu / new.cpu, f"{old.gigabytes:.2f}", f"{new.gigabytes:.2f}"]
            for name, (old, new) in costs.items()
        ],
    )


if __name__ == "__main__":
    main()
