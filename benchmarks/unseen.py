"""Tag accuracy and confidence on kinds of text that the built-in ranker has not learned from."""

from statistics import mean

from benchmarks.measuring import kept, lines, new_parser, print_table
from benchmarks.transfer import SALESFORCE, accuracy, most_confident, outcomes
from mtrain_markup import Tagger


def _unseen(name, languages):
    return [(f"unseen/{name}-{code}.test", code) for code in languages.split()]


GROUPS = {
    "business help": [(f"salesforce/en-{code}", code) for code in SALESFORCE],
    "an essay": _unseen("essay", "de el fa ja ko th uk vi"),
    "articles": _unseen("w3c", "de hu uk") + _unseen("wai", "id ja ko"),
    "web pages": _unseen("bitcoin", "ar da de el fa hi hu id ja ko ro uk"),
}
MOST = 300  # pairs of a set from corpora.unseen
SYSTEMS = {"learned": {}, "learned-neural": {"aligner": "neural"}}


def figures(tagger, data, prefix, language):
    """Accuracy, the mean confidence, and the accuracy of the 70% most confident tags."""
    most = MOST if prefix.startswith("unseen") else None
    found = outcomes(tagger, *(lines(data / f"{prefix}.{side}")[:most] for side in ("en", language)))
    return accuracy(found), 100 * mean(confidence for confidence, _ in found), accuracy(most_confident(found, 0.7))


def main():
    arguments = new_parser(__doc__).parse_args()
    cells = {}
    for system, options in SYSTEMS.items():
        tagger = Tagger(**options)
        for group, sets in GROUPS.items():
            found = []
            for prefix, language in sets:
                name, task = f"unseen-{system}-{prefix}".replace("/", "-"), (tagger, arguments.data, prefix, language)
                found.append(kept(arguments.work, name, lambda task=task: figures(*task)))
                cells.setdefault(prefix, []).append(found[-1])
            cells.setdefault(f"mean of {group}", []).append([mean(column) for column in zip(*found, strict=True)])
    rows = [[name, *("{:.1f} ({:.1f}), {:.1f}".format(*cell) for cell in row)] for name, row in cells.items()]
    print_table(["accuracy (confidence), the surest 70%", *SYSTEMS], rows)


if __name__ == "__main__":
    main()
