"""Fit the unsupervised methods' confidence weights in placement/confidence.py, on the training text of docs-de-en."""

import random

from benchmarks.measuring import lines, new_parser, write_lines
from mtrain_markup import train_transfer
from mtrain_markup.markup.parsing import parse
from mtrain_markup.placement import confidence
from mtrain_markup.placement.evidence import LONGEST_SIDE, PairAligner, split_pair
from mtrain_markup.placement.methods import UNSUPERVISED
from mtrain_markup.placement.model import PlacementModel
from mtrain_markup.placement.projection.method import Projection
from mtrain_markup.placement.training.calibration import try_method

TRAINING_PAIRS, TRIAL_PAIRS = 2000, 5000


def main():
    """Defaults matter where a corpus is small or absent, so they come from a small model."""
    arguments = new_parser(__doc__).parse_args()
    work = arguments.work
    work.mkdir(parents=True, exist_ok=True)
    pairs = list(zip(*(lines(arguments.data / f"docs-de-en/train.{side}") for side in ("en", "de")), strict=True))
    random.Random(1).shuffle(pairs)
    for side, language in enumerate(("en", "de")):
        write_lines(work / f"small.{language}", (pair[side] for pair in pairs[:TRAINING_PAIRS]))
    train_transfer(work / "small", "en", "de", work / "small-model", force=True)
    model = PlacementModel.load(work / "small-model")
    pair_aligner, trials = PairAligner(model.lexicon), []
    for pair in pairs[-TRIAL_PAIRS:]:
        source, reference = map(parse, pair)
        sides = split_pair(source, reference, model.lexicon.subwords)
        if all(0 < side.size <= LONGEST_SIDE for side in sides):
            trials.append((pair_aligner.add(*sides), sides, reference))
    pair_aligner.learn()
    tagged = [
        (pair_aligner.evidence(number, *sides), reference) for number, sides, reference in trials if reference.tags
    ]
    found = [each for name in UNSUPERVISED for trial in tagged for each in try_method(Projection(name), *trial)]
    features, outcomes = zip(*found, strict=True)
    print("UNSUPERVISED_WEIGHTS =", tuple(round(weight, 2) for weight in confidence.fit(features, outcomes, ())))


if __name__ == "__main__":
    main()
