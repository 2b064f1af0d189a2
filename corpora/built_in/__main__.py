"""Build the files of mtrain_markup/placement/built_in from Debian's packages. See corpora/README.md."""

import argparse
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from corpora.built_in import adaptation, general, rankers
from corpora.built_in.lessons import lessons
from corpora.built_in.sources import FURTHER_LANGUAGES, KINDS, LANGUAGES, MAIN_LANGUAGES, PACKAGES
from corpora.built_in.workshop import Workshop
from corpora.libreoffice import plain
from mtrain_markup import neural
from mtrain_markup.alignment.similarity import Compare
from mtrain_markup.placement import built_in, confidence
from mtrain_markup.placement.built_in.languages import LEXICONS
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.progress import SILENT

_TELLING = 40  # characters; a shorter line of a test set may stand on any page


def write_lexicons(workshop: Workshop) -> None:
    LEXICONS.mkdir(exist_ok=True)
    for language in (*LANGUAGES, *FURTHER_LANGUAGES):
        np.savez_compressed(LEXICONS / f"{language}.npz", **workshop.whole_lexicon(language)._asdict())


def write_ranker(workshop: Workshop, compare: Compare | None, threads: int) -> None:
    """The manuals' ranker, which works beside a model."""
    trials = {
        (kind, language): rankers.trials_of(workshop, kind, language, compare, threads)
        for kind in KINDS
        for language in LANGUAGES
    }
    weights = _save(
        built_in.ranker_name(compare is not None), rankers.trained(workshop, None, compare, threads), trials
    )
    for kind in KINDS:
        found = {language: trials[kind, language] for language in MAIN_LANGUAGES}
        found["others"] = [each for other in LANGUAGES if other not in found for each in trials[kind, other]]
        print(f"{kind} left out:", *(f"{language} {_figures(each, weights)};" for language, each in found.items()))


def write_ranker_alone(workshop: Workshop, compare: Compare | None, threads: int) -> None:
    tried = (each for each in lessons(workshop) if not each.is_manual)
    trials = {lesson: adaptation.trials_of(workshop, lesson, compare, threads) for lesson in tried}
    ranker = adaptation.ranker_alone(workshop, None, compare, threads)
    weights = _save(built_in.ranker_name(compare is not None, is_alone=True), ranker, trials)
    for project in sorted({lesson.project for lesson in trials}):
        found = [each for lesson, own in trials.items() if lesson.project == project for each in own]
        print(f"{project} left out: {_figures(found, weights)}")


def _save(name: str, ranker: Ranker, trials: Mapping[Any, list[rankers.Trial]]) -> confidence.Weights:
    """With the confidences that fit the trials."""
    arrays = {key: array.astype(np.float16) for key, array in ranker.arrays().items()}
    np.savez_compressed(built_in.FOLDER / f"{name}.npz", **arrays)
    features, outcomes = zip(*(trial for found in trials.values() for trial in found), strict=True)
    weights, path = confidence.fit(features, outcomes, ()), built_in.FOLDER / built_in.CONFIDENCE_WEIGHTS
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {name: weights}) + "\n")
    return weights


def _figures(trials: Sequence[rankers.Trial], weights: confidence.Weights) -> str:
    """Tag accuracy, and the mean confidence."""
    confidences = [confidence.probability(features, weights) for features, _ in trials]
    return f"{100 * np.mean([is_right for _, is_right in trials]):.1f} ({100 * np.mean(confidences):.1f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("step", choices=("packages", "lexicons", "ranker", "ranker-alone"))
    parser.add_argument("--neural", action="store_true", help="make the ranker that also reads the encoder")
    parser.add_argument("--folder", type=Path, default=Path("build/built-in"), help="where the packages are unpacked")
    parser.add_argument("--leave-out", type=Path, nargs="*", default=[], help="the English side of test sets")
    parser.add_argument("--threads", type=int, default=2)
    arguments = parser.parse_args()
    lines = (plain(line) for path in arguments.leave_out for line in path.read_text("utf-8").splitlines())
    workshop = Workshop(arguments.folder, {line for line in lines if len(line) > _TELLING})
    if arguments.step == "packages":
        print(*PACKAGES, *general.PACKAGES)
    elif arguments.step == "lexicons":
        write_lexicons(workshop)
    else:
        compare = neural.load_aligner(None, None, "cpu", arguments.threads, SILENT) if arguments.neural else None
        write = write_ranker if arguments.step == "ranker" else write_ranker_alone
        with threadpool_limits(1, "blas"):
            write(workshop, compare, arguments.threads)


if __name__ == "__main__":
    main()
