"""Build the files of mtrain_markup/placement/built_in from Debian's packages. See corpora/README.md."""

import argparse
import json
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from corpora.built_in import rankers
from corpora.built_in.sources import KINDS, LANGUAGES, PACKAGES
from corpora.built_in.workshop import Workshop
from corpora.libreoffice import plain
from mtrain_markup import neural
from mtrain_markup.placement import built_in
from mtrain_markup.placement.built_in.languages import LEXICONS
from mtrain_markup.progress import SILENT

_TELLING = 40  # characters; a shorter line of a test set may stand on any page


def write_lexicons(workshop: Workshop) -> None:
    LEXICONS.mkdir(exist_ok=True)
    for language in LANGUAGES:
        np.savez_compressed(LEXICONS / f"{language}.npz", **workshop.lexicon(language, KINDS)._asdict())


def write_ranker(workshop: Workshop, has_encoder: bool, threads: int) -> None:
    compare = neural.load_encoder(None, None, "cpu", threads, SILENT).compare if has_encoder else None
    examples = [example for language in LANGUAGES for example in rankers.examples_in(workshop, language, compare)]
    ranker = rankers.train(examples, built_in.built_in_ranker(False) if has_encoder else None, threads)
    arrays = {name: array.astype(np.float16) for name, array in ranker.arrays().items()}
    np.savez_compressed(built_in.FOLDER / f"{built_in.ranker_name(has_encoder)}.npz", **arrays)
    print(f"{len(examples)} elements")
    path = built_in.FOLDER / built_in.CONFIDENCE_WEIGHTS
    weights = {built_in.ranker_name(has_encoder): rankers.fit_confidence(workshop, ranker, compare)}
    path.write_text(json.dumps(json.loads(path.read_bytes()) | weights) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("packages", "lexicons", "ranker", "ranker-neural"))
    parser.add_argument("--folder", type=Path, default=Path("build/built-in"), help="where the packages are unpacked")
    parser.add_argument("--leave-out", type=Path, nargs="*", default=[], help="the English side of test sets")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    lines = (plain(line) for path in arguments.leave_out for line in path.read_text("utf-8").splitlines())
    workshop = Workshop(arguments.folder, {line for line in lines if len(line) > _TELLING})
    if arguments.step == "packages":
        print(*PACKAGES)
    elif arguments.step == "lexicons":
        write_lexicons(workshop)
    else:
        with threadpool_limits(1, "blas"):
            write_ranker(workshop, arguments.step == "ranker-neural", arguments.threads)


if __name__ == "__main__":
    main()
