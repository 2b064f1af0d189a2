"""The systems of Zenkel et al. side by side, and the cost of training them. It takes hours on two cores."""

import time

from benchmarks.measuring import COMMAND, Cost, kept, lines, measure, new_parser, print_table
from benchmarks.transfer import SALESFORCE, accuracy, calibration_error, judged, tag_all
from mtrain_markup import Tagger
from mtrain_markup.external import programs
from mtrain_markup.placement.methods import SEARCHES, UNSUPERVISED

THREADS = 2
ENCODERS = ("FacebookAI/xlm-roberta-base", "google-bert/bert-base-multilingual-cased")
MODELS = {
    "seq2seq": ["--method", "seq2seq"],
    "untuned": ["--aligner", "neural", "--method", "perfect-match"],
    "tuned": ["--aligner", "neural", "--method", "perfect-match", "--fine-tune"],
}
DOCS = "docs-de-en/test"
GERMAN_SETS = (DOCS, "salesforce/en-de")


class Benchmark:
    def __init__(self, data, work):
        self.data, self.work = data, work

    def scores(self, name, prefix, language, **options):
        """Tag accuracy, the calibration error, the percentage of tagged segments that fell back, and the seconds."""

        def run():
            sources, references = (lines(self.data / f"{prefix}.{side}") for side in ("en", language))
            tagger, started = Tagger(threads=THREADS, **options), time.perf_counter()
            results = tag_all(tagger, sources, references)
            seconds, found = time.perf_counter() - started, judged(results, references)
            fell_back = [result.fell_back for result in results if result.tags]
            return accuracy(found), calibration_error(found), 100 * sum(fell_back) / len(fell_back), seconds

        return kept(self.work, f"{name}-{prefix}".replace("/", "-"), run)

    def on_salesforce(self, name, **options):
        return [self.scores(name, f"salesforce/en-{code}", code, **options)[0] for code in SALESFORCE]

    def on_german(self, name, **options):
        return [self.scores(name, prefix, "de", **options) for prefix in GERMAN_SETS]

    def trained(self, name):
        command = [*COMMAND, "train-transfer", self.data / "docs-de-en/train", "en", "de", "-o", self.work / name]
        command += [*MODELS[name], "--threads", THREADS, "--force"]
        return self.work / name, Cost(*kept(self.work, f"train-{name}", lambda: measure(command)))

    def without_training(self):
        aligners = ["neural"] if programs.missing(programs.ALIGNING) else ["fast-align", "neural"]
        systems = {f"{a} {method}": {"aligner": a, "method": method} for a in aligners for method in UNSUPERVISED}
        systems["in-process perfect-match"] = {"method": "perfect-match"}
        systems |= {name: {"method": "perfect-match", "aligner": "neural", "encoder": name} for name in ENCODERS}
        return {name: self.on_salesforce(name, **options) for name, options in systems.items()}

    def with_training(self):
        systems = {search: {"model": self.trained("seq2seq")[0], "search": search} for search in SEARCHES}
        systems |= {name: {"model": self.trained(name)[0]} for name in MODELS if name != "seq2seq"}
        return {name: self.on_german(name, **options) for name, options in systems.items()}


def main():
    arguments = new_parser(__doc__).parse_args()
    benchmark = Benchmark(arguments.data, arguments.work)
    rows = benchmark.without_training()
    print_table(["Salesforce", *SALESFORCE, "mean"], [[name, *row, sum(row) / len(row)] for name, row in rows.items()])
    trained = benchmark.with_training()
    for column, title in enumerate(("tag accuracy", "calibration error", "fell back", "seconds")):
        print_table([title, *GERMAN_SETS], [[name, *(each[column] for each in row)] for name, row in trained.items()])
    costs = {name: benchmark.trained(name)[1] for name in MODELS}
    rows = [[name, cost.wall / 60, cost.cpu / 60, cost.gigabytes] for name, cost in costs.items()]
    print_table(["training", "minutes", "CPU minutes", "GB"], rows)


if __name__ == "__main__":
    main()
