"""What a memory's matches, and its guidance of the phrase-based search, add to an engine's translations."""

import argparse
from pathlib import Path

from sacrebleu import BLEU
from sacrebleu.significance import PairedTest

import mtrain_markup
from benchmarks.measuring import lines, print_table
from mtrain_markup.evaluation.tag_metrics import measure_tags
from mtrain_markup.markup.entities import decode
from mtrain_markup.markup.parsing import parse


def plain(texts):
    return [decode(parse(text).text) for text in texts]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", type=Path, help="one that has its training corpus as its memory")
    parser.add_argument("corpus", help="a prefix")
    parser.add_argument("--show", action="store_true", help="print what guidance changed")
    arguments = parser.parse_args()
    with mtrain_markup.load(arguments.engine, own_memory=False) as bare, mtrain_markup.load(arguments.engine) as full:
        sources, references = (lines(f"{arguments.corpus}.{code}") for code in bare.engine.languages)
        alone, guided = ([result.text for result in each.translate_all(sources)] for each in (bare, full))
        full.engine.engine = bare.engine  # the memory in front of the unguided search
        matched = [result.text for result in full.translate_all(sources)]
    systems = {"matches": matched, "no memory": alone, "matches and guidance": guided}
    test = PairedTest(
        [(name, plain(texts)) for name, texts in systems.items()], {"BLEU": BLEU()}, [plain(references)], "bs"
    )
    rows = []
    for (name, texts), bleu in zip(systems.items(), test()[1]["BLEU"], strict=True):
        changed = sum(map(str.__ne__, texts, matched))
        tags = measure_tags(*([parse(text) for text in side] for side in (sources, references, texts)))
        rows.append(
            [name, changed, f"{bleu.score:.2f}", f"{bleu.p_value:.3f}" if changed else "", tags["span_match"].value]
        )
    print_table(["", "segments unlike the first row's", "BLEU", "p beside the first row", "span match"], rows)
    for texts in zip(sources, matched, guided, references, strict=True) if arguments.show else ():
        if texts[1] != texts[2]:
            print(*texts, sep="\n", end="\n\n")


if __name__ == "__main__":
    main()
