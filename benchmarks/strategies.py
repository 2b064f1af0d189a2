"""Every strategy on docs-de-en and on its tag-injected twin, and whether injected tags help learned placement."""

import json

from benchmarks.measuring import COMMAND, kept, lines, measure, new_parser, print_table, write_lines
from benchmarks.transfer import TEST_SETS, accuracy, outcomes
from mtrain_markup import Tagger, train_transfer

PARTS, LANGUAGES = ("train", "tune", "test"), ("de", "en")
FIGURES = ("bleu", "span_match", "reachable_span_match", "tags_kept", "well_formed", "stray_spaces")
FEW_PAIRS = 5000


def twin_of(corpus, work):
    """All three parts are aligned and tagged together, and then divided as before."""
    twin = work / "injected"
    if not (twin / "test.en").exists():
        for language in LANGUAGES:
            write_lines(work / f"all.{language}", (x for part in PARTS for x in lines(corpus / f"{part}.{language}")))
        measure([*COMMAND, "inject", work / "all", *LANGUAGES, "-o", twin / "all"])
        for language in LANGUAGES:
            rest = lines(twin / f"all.{language}")
            for part in PARTS:
                size = len(lines(corpus / f"{part}.{language}"))
                write_lines(twin / f"{part}.{language}", rest[:size])
                rest = rest[size:]
    return twin


def compare(corpus, folder):
    sets = ["--tune", corpus / "tune", "--test", corpus / "test"]
    measure([*COMMAND, "compare", corpus / "train", *LANGUAGES, *sets, "-o", folder])
    strategies = json.loads((folder / "results.json").read_bytes())["strategies"]
    print_table([corpus.name, *FIGURES], [[name, *map(found.get, FIGURES)] for name, found in strategies.items()])


def with_injected_tags(data, work, twin):
    """A small corpus with its own tags, with injected ones instead, and with both."""
    step = len(lines(twin / "train.de")) // FEW_PAIRS
    own, rows = data / "docs-de-en", []
    sets = [prefix for prefix, language in TEST_SETS.values() if language == "de"]
    for name, corpora in {"own tags": [own], "injected tags": [twin], "both": [own, twin]}.items():
        for code in LANGUAGES:
            write_lines(work / f"few.{code}", (x for each in corpora for x in lines(each / f"train.{code}")[::step]))
        train_transfer(work / "few", "en", "de", work / "few-model", force=True)
        tagger = Tagger(work / "few-model", threads=None)
        found = (outcomes(tagger, lines(data / f"{prefix}.en"), lines(data / f"{prefix}.de")) for prefix in sets)
        rows.append([name, *map(accuracy, found)])
    return ["tag accuracy", *sets], rows


def main():
    arguments = new_parser(__doc__).parse_args()
    data, work = arguments.data, arguments.work
    work.mkdir(parents=True, exist_ok=True)
    compare(data / "docs-de-en", work / "real-comparison")
    twin = twin_of(data / "docs-de-en", work)
    compare(twin, work / "injected-comparison")
    print_table(*kept(work, "injected-tags", lambda: with_injected_tags(data, work, twin)))


if __name__ == "__main__":
    main()
