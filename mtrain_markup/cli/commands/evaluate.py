"""mtrain-markup evaluate"""

import argparse
import json
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mtrain_markup.cli import options
from mtrain_markup.evaluation.scores import METRICS, score
from mtrain_markup.markup.checking import check
from mtrain_markup.markup.checking.kinds import errors_in

logger = logging.getLogger(__name__)


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "evaluate",
        "Score a translation's text and tags. Each file has one segment a line, or is XLIFF or TMX.\n"
        "Without a reference, you get the figures that need none.",
        "mtrain-markup evaluate --source test.de --reference test.en --hypothesis output.en\n"
        "  mtrain-markup evaluate translated.xlf",
    )
    translation = parser.add_mutually_exclusive_group()
    translation.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a translated XLIFF or TMX file")
    parser.add_argument("--source", type=Path, metavar="FILE", help="not needed beside an XLIFF or TMX file")
    parser.add_argument("--reference", type=Path, metavar="FILE", help="the right translation, with its tags")
    translation.add_argument("--hypothesis", type=Path, metavar="FILE", help="the translation to score")
    parser.add_argument(
        "--langs",
        nargs=2,
        metavar=("SRC", "TRG"),
        help="TRG chooses the tokenizer and the stemmer (default: what the files or their suffixes say, or English)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object instead of the table")
    options.add_syntax(parser)
    options.add_encodings(parser, "source", "reference", "hypothesis")
    return parser


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.evaluation.inputs import read_translation

    languages = options.languages(args)
    files = args.source, args.reference, args.file or args.hypothesis
    sources, references, hypotheses, language = read_translation(
        *files, languages, options.encodings(args), args.syntax
    )
    scores = score(sources, references, hypotheses, language)
    print(json.dumps(scores, indent=2) if args.json else format_scores(scores))
    if damaged := sum(bool(errors_in(check(*pair))) for pair in zip(sources, hypotheses, strict=True)):
        logger.info("Segments with damaged markup: %d. 'mtrain-markup check' names them.", damaged)
    return 0


def format_scores(scores: Mapping[str, Any]) -> str:
    """A line for each figure that could be computed, with its signature or what it counts."""
    same_text = f"over the {scores['same_text_segments']} tagged segments that have the reference's text"
    notes = {
        "tags_kept": f"tag figures count the {scores['tagged_segments']} segments whose source has tags",
        "tag_accuracy": same_text,
        "average_distance": "characters",
        **scores["signatures"],
    }
    rows = [("segments", str(scores["segments"]), "" if scores["tagged_segments"] else "none has tags in its source")]
    rows += [
        (metric.title, metric.format(scores[name]), notes.get(name, ""))
        for name, metric in METRICS.items()
        if scores[name] is not None
    ]
    width = max(len(title) for title, _, _ in rows)
    return "\n".join(f"{title:{width}} {value:>7}  {note}".rstrip() for title, value, note in rows)
