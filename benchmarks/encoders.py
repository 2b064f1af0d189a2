"""The neural aligner's accuracy with each encoder, on the dev halves of corpora.unseen, and its speed."""

import time
from pathlib import Path
from statistics import mean

from benchmarks.measuring import COMMAND, Cost, kept, lines, measure, new_parser, print_table
from benchmarks.transfer import accuracy, outcomes
from mtrain_markup import Tagger, neural
from mtrain_markup.markup.parsing import parse
from mtrain_markup.progress import SILENT

BITCOIN = [f"bitcoin-{code}" for code in ("ar", "de", "el", "hi", "hu", "id", "ja", "ko", "uk")]
KINDS = {
    "web prose": ["web-de", "web-hu", "web-uk", *BITCOIN],
    "legal text": ["legal-de", "legal-ja", "legal-ko", "legal-tr"],
    "interface": ["interface-fi", "interface-ja", "interface-ko", "interface-uk"],
    "guides": ["guide-de", "course-ko"],
    "Hindi spans": ["spans-hi"],
}
MOST = 130  # pairs of a set
ENCODERS = [
    (neural.DEFAULT_ENCODER, 8),
    (neural.DEFAULT_ENCODER, 5),
    (neural.DEFAULT_ENCODER, 4),
    ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", 8),
    ("sentence-transformers/distiluse-base-multilingual-cased-v2", 4),
    ("distilbert/distilbert-base-multilingual-cased", 4),
]
DOCS = "docs-de-en/test"
TURNS = 2


def accuracies(data, **options):
    tagger = Tagger(threads=1, device="cpu", **options)

    def tagged(name):
        return outcomes(tagger, *(lines(data / f"unseen/{name}.dev.{code}")[:MOST] for code in ("en", name[-2:])))

    return [accuracy([tag for name in names for tag in tagged(name)]) for names in KINDS.values()]


def encoder_seconds(data):
    """CPU seconds for every third pair. The encoders take turns, so that a busy machine slows all alike."""
    texts = ([parse(line).text for line in lines(data / f"{DOCS}.{side}")] for side in ("en", "de"))
    pairs = list(zip(*texts, strict=True))
    encoders = {"LaBSE, 8 layers, PyTorch": neural.load_encoder(None, 8, "cpu", 1, SILENT).compare}
    encoders |= {f"{name}, {layers}": neural.load_aligner(name, layers, "cpu", 1, SILENT) for name, layers in ENCODERS}
    seconds = dict.fromkeys(encoders, 0.0)
    for first in (0, 3, 6):
        for name, compare in encoders.items():
            started = time.process_time()
            compare(pairs[first::9])
            seconds[name] += time.process_time() - started
    return seconds


def command_costs(data, release):
    """The quickest run of each whole command, its start included."""
    command = [*COMMAND, "transfer", data / f"{DOCS}.en", data / f"{DOCS}.de", "--strip-tags", "--threads", 1]
    present = Path(__file__).parent.parent
    systems = {"release": (release, "neural"), "present": (present, "neural"), "no encoder": (present, "in-process")}
    turns = [
        {name: measure([*command, "--aligner", aligner], cwd=folder) for name, (folder, aligner) in systems.items()}
        for _ in range(TURNS)
    ]
    return {name: min((turn[name] for turn in turns), key=lambda cost: cost.cpu) for name in systems}


def main():
    parser = new_parser(__doc__)
    parser.add_argument("release", type=Path, help="a checkout of the release, with its extension built in place")
    arguments = parser.parse_args()
    data, work = arguments.data.resolve(), arguments.work

    costs = kept(work, "encoders-command", lambda: command_costs(data, arguments.release))
    costs = {name: Cost(*cost) for name, cost in costs.items()}
    rows = [[name, cost.cpu, f"{costs['release'].cpu / cost.cpu:.2f}", cost.gigabytes] for name, cost in costs.items()]
    print_table(["the whole command", "CPU seconds", "ratio", "GB"], rows)

    seconds = kept(work, "encoders-seconds", lambda: encoder_seconds(data))
    first = next(iter(seconds.values()))
    rows = [[name, each, f"{first / each:.2f}"] for name, each in seconds.items()]
    print_table(["the encoder alone", "CPU seconds", "ratio"], rows)

    systems = {"none": {}} | {
        f"{name.partition('/')[2]}-{layers}": {"aligner": "neural", "encoder": name, "encoder_layers": layers}
        for name, layers in ENCODERS
    }
    found = {
        name: kept(work, f"encoders-{name}", lambda options=options: accuracies(data, **options))
        for name, options in systems.items()
    }
    print_table(["tag accuracy", *KINDS, "mean"], [[name, *row, mean(row)] for name, row in found.items()])


if __name__ == "__main__":
    main()
