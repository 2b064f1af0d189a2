"""mtrain-markup mtrans"""

import argparse
import logging
from pathlib import Path

import mtrain_markup
from mtrain_markup.cli import mtrain_flags, options
from mtrain_markup.cli.results import Reports, write_results
from mtrain_markup.compat import mtrain as compatibility
from mtrain_markup.engines.phrase_based.engine_folder import read_manifest
from mtrain_markup.external import programs
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.protection import Protection
from mtrain_markup.markup.result import Result

logger = logging.getLogger(__name__)


def parser() -> argparse.ArgumentParser:
    parser = mtrain_flags.new_parser(
        "mtrans",
        "Translate standard input, with the command line of mtrain's mtrans.",
        "mtrain-markup mtrans engine --xml_input strip-reinsert < help.de > help.en",
    )
    parser.add_argument("engine", metavar="ENGINE", type=Path, help="the folder that 'mtrain' or 'train' wrote")
    parser.add_argument("-l", "--lowercase", action="store_true", help="lowercase the output, except tags and URLs")
    parser.add_argument("--skip_preprocess", action="store_true", help="the input is tokenized and cased already")
    parser.add_argument("--skip_detokenize", action="store_true", help="leave spaces between all tokens and tags")
    parser.add_argument("--threads", type=options.positive, default=1, metavar="N", help="default: 1")
    mtrain_flags.add_shared(parser, "the engine's; embedded if Moses is not installed")
    return parser


def run(args: argparse.Namespace) -> int:
    mtrain_flags.set_logging(args)
    folder = compatibility.engine_in(args.engine)
    compatibility.refuse_mtrain_engine(folder)
    trained = read_manifest(folder if folder.is_dir() else args.engine)
    backend = args.backend or trained.backend
    if backend == "moses" and not (args.backend or trained.compact_only) and programs.missing(programs.DECODING):
        logger.warning("Moses was not found, so the embedded decoder translates. See 'mtrain-markup doctor'.")
        backend = "embedded"
    # An engine knows only the masks that it was trained on.
    keeps_strategy = not args.xml_input or (args.xml_input == "mask" and trained.strategy == "identity-masking")
    strategy = None if keeps_strategy else compatibility.XML_INPUTS[args.xml_input]
    protection = Protection(trained.patterns, trained.copy_elements)
    rewrite = compatibility.Rewriter(
        trained.target_language,
        protection,
        lowercase=args.lowercase,
        tokenize=args.skip_detokenize,
        capitalize=args.skip_preprocess,
    )
    lines = read_lines(None)
    own_memory = not args.skip_preprocess  # a memory holds text as people write it
    with mtrain_markup.load(
        folder, strategy=strategy, backend=backend, threads=args.threads, own_memory=own_memory
    ) as translator:
        if args.skip_preprocess:
            results = compatibility.translate_pretokenized(translator, lines)
        else:
            results = translator.translate_all(lines)
        rewritten = (
            each if each.error else Result(rewrite(parse(each.text, translator.syntaxes)), problems=each.problems)
            for each in results
        )
        return write_results(rewritten, None, Reports())
