"""mtrain-markup mtrain"""

import argparse
import logging
from pathlib import Path
from typing import get_args

import mtrain_markup
from mtrain_markup import system
from mtrain_markup.cli import mtrain_flags, options
from mtrain_markup.cli.commands.evaluate import format_scores
from mtrain_markup.cli.console import Bars
from mtrain_markup.compat import mtrain as compatibility
from mtrain_markup.engines.phrase_based.engine_folder import MANIFEST, Casing, EngineOptions
from mtrain_markup.engines.phrase_based.moses.backend import training_programs
from mtrain_markup.errors import InputError
from mtrain_markup.external import programs
from mtrain_markup.formats.corpus import Corpus, open_corpus
from mtrain_markup.parallel import count_threads
from mtrain_markup.progress import SILENT
from mtrain_markup.workflows.train import hold_out, train_on
from mtrain_markup.workflows.training.ownership import EVALUATION, evaluation_files, own_files
from mtrain_markup.workflows.training.stage import check_output

logger = logging.getLogger(__name__)

_MEMORY_MB = 2048


def run(args: argparse.Namespace) -> int:
    mtrain_flags.set_logging(args)
    chosen = _engine_options(args)
    folder = compatibility.engine_in(args.output_dir)
    check_output(folder, MANIFEST, args.force)
    if args.eval:
        _check_room_for_evaluation(folder, chosen)
    if args.temp_dir and not args.temp_dir.is_dir():
        raise InputError(f"There is no folder {args.temp_dir} for --temp_dir.")
    training = open_corpus(args.corpus, args.source_language, args.target_language)
    training, test = _set_aside(training, args.eval, chosen)
    training, tuning = _set_aside(training, args.tune, chosen)
    if tuning and isinstance(args.tune, Path) and not args.preprocess_external_tune:
        tuning = compatibility.untokenized(tuning)
    if args.eval_tool:
        logger.info("--eval_tool %s is not run: scores are those of 'mtrain-markup evaluate'.", args.eval_tool)
    if args.dry_run:
        sizes = [part.size if part else 0 for part in (training, tuning, test)]
        print(
            f"Would train {folder} with the {chosen.backend} back end, {chosen.strategy} and {chosen.casing}: "
            f"{sizes[0]} pairs for training, {sizes[1]} for tuning and {sizes[2]} for evaluation. Nothing was written."
        )
        return 0
    progress = Bars() if logger.isEnabledFor(logging.INFO) else SILENT
    threads = count_threads(args.threads)
    selection = [str(args.tune), str(args.eval), args.preprocess_external_tune]
    train_on(training, tuning, chosen, folder, threads, _MEMORY_MB, progress, selection, temp_dir=args.temp_dir)
    if test:
        with mtrain_markup.load(folder, threads=threads) as translator:
            results = folder / EVALUATION
            print(format_scores(compatibility.evaluate(translator, test, results, args.eval_lowercase, progress)))
        logger.info("The texts that were scored are in %s.", results)
    logger.info("Done. Translate with: mtrain-markup mtrans %s", system.shell_word(folder))
    return 0


def parser() -> argparse.ArgumentParser:
    parser = mtrain_flags.new_parser(
        "mtrain",
        "Train an engine, with the command line of mtrain's Moses back end.",
        "mtrain-markup mtrain data/corpus de en -o engine -t 1000 -e 1000 --xml_input strip-reinsert",
    )
    add, held_out = parser.add_argument, "N pairs held out of the corpus, or a second corpus"
    add("corpus", metavar="BASEPATH", type=Path, help="a prefix: corpus for corpus.de and corpus.en")
    add("source_language", metavar="SRC", help="the source language, such as de")
    add("target_language", metavar="TRG", help="the target language, such as en")
    add(
        *("-o", "--output_dir"),
        type=Path,
        default=Path(),
        metavar="DIR",
        help="the engine's folder; if it holds other files, DIR/engine (default: the current folder)",
    )
    add("--force", action="store_true", help="replace an engine there, once the new one is complete")
    add("-t", "--tune", type=options.count_or_prefix, metavar="N|PREFIX", help=f"tune on {held_out}")
    add("-e", "--eval", type=options.count_or_prefix, metavar="N|PREFIX", help=f"score {held_out}")
    add("-c", "--caser", choices=get_args(Casing), default="truecasing", help="default: truecasing")
    add("--masking", choices=("alignment", "identity"), help="mask tags as well as URLs and e-mail addresses")
    add("-n", "--n_gram_order", type=int, default=5, metavar="N", help="of the language model, 2 to 6 (default: 5)")
    add("--min_tokens", type=int, default=1, metavar="N", help="drop shorter sentences (default: 1)")
    add("--max_tokens", type=int, default=80, metavar="N", help="drop longer sentences (default: 80)")
    add("--threads", type=options.positive, metavar="N", help="default: every core")
    add("--temp_dir", type=Path, metavar="DIR", help="for work files (default: beside the engine)")
    add("--dry_run", action="store_true", help="check the options, corpora and programs, and write nothing")
    add("--keep_uncompressed_models", action="store_true", help="keep text tables, which the embedded decoder needs")
    add("--preprocess_external_tune", action="store_true", help="the tuning corpus is raw text, not tokenized")
    add("--eval_lowercase", action="store_true", help="lowercase translation and reference before scoring")
    add("--eval_tool", metavar="NAME", help="accepted; scores are always those of 'mtrain-markup evaluate'")
    mtrain_flags.add_shared(parser, "moses if it is installed, else embedded")
    return parser


def _engine_options(args: argparse.Namespace) -> EngineOptions:
    backend = args.backend or ("embedded" if programs.missing(programs.TRAINING) else "moses")
    if backend == "moses":
        training_programs()
    elif not args.backend:
        logger.warning(
            "Moses or fast_align was not found, so the embedded back end trains. See 'mtrain-markup doctor'."
        )
    compacts = backend == "moses" and not programs.missing(programs.COMPACTING)
    if compacts and not args.keep_uncompressed_models:
        logger.info("Without --keep_uncompressed_models, only Moses will be able to decode this engine.")
    if args.masking and args.xml_input not in (None, "mask"):
        logger.info("Tags follow --xml_input %s; --masking covers URLs and e-mail addresses.", args.xml_input)
    return EngineOptions(
        args.source_language,
        args.target_language,
        strategy=compatibility.strategy_for(args.xml_input, args.masking),
        backend=backend,
        casing=args.caser,
        order=args.n_gram_order,
        min_tokens=args.min_tokens,
        max_tokens=args.max_tokens,
        compact_only=compacts and not args.keep_uncompressed_models,
    )


def _check_room_for_evaluation(folder: Path, chosen: EngineOptions) -> None:
    own = own_files(folder, MANIFEST)
    for name in evaluation_files(chosen.source_language, chosen.target_language):
        if name not in own and (folder / name).exists():
            raise InputError(f"--eval would replace {folder / name}, which is not from an earlier training. Move it.")


def _set_aside(corpus: Corpus, wanted: int | Path | None, chosen: EngineOptions) -> tuple[Corpus, Corpus | None]:
    if isinstance(wanted, Path):
        return corpus, open_corpus(wanted, chosen.source_language, chosen.target_language)
    return hold_out(corpus, wanted, chosen.seed) if wanted else (corpus, None)
