"""mtrain-markup transfer"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import mtrain_markup
from mtrain_markup import neural, system
from mtrain_markup.cli import options
from mtrain_markup.cli.console import Bars
from mtrain_markup.errors import InputError
from mtrain_markup.formats.documents import refuse_unless_lines
from mtrain_markup.formats.input import Input
from mtrain_markup.formats.table import LINES, format_of
from mtrain_markup.placement.methods import ALIGNERS, IN_PROCESS, LEARNED, METHODS, SEARCHES


def run(args: argparse.Namespace) -> int:
    from mtrain_markup.cli.results import Reports, write_document, write_results
    from mtrain_markup.workflows.transfer import transfer_files

    links = None if args.aligner in (None, *ALIGNERS) else Path(args.aligner)
    if links and not links.exists():
        raise InputError(f"There is no aligner or file '{links}'. Give {', '.join(ALIGNERS)} or a file of links.")
    if args.aligned_text and not links:
        raise InputError("--aligned-text says which tokens a file of links counts. Give that file with --aligner.")
    title = f"Tags for {(args.target or args.source).name}"
    reports = Reports(args.report, args.html, args.syntax, title)
    inputs = [args.source if args.target else None, links, args.aligned_text, *options.model_files(args)]
    reports.refuse_clashes(*inputs, outputs=[args.output])
    reports.refuse_clashes(args.target or args.source, outputs=[] if args.output else [None])  # only -o may replace it
    is_document = args.target is None or not all(_has_lines(path, args.format) for path in (args.source, args.target))
    if is_document and (links or args.strip_tags):
        raise InputError("A file of links and --strip-tags are for line files. A document's targets keep their tags.")
    # Only the learned method has any use for a model's encoder beside a file of links.
    aligner = args.aligner if not links else None if args.method in (None, LEARNED) else IN_PROCESS
    tagger = mtrain_markup.Tagger(
        args.model,
        languages=options.languages(args),
        method=args.method,
        aligner=aligner,
        encoder=args.encoder,
        encoder_layers=args.encoder_layers,
        search=args.search,
        device=args.device,
        uncertain=args.uncertain,
        threshold=args.threshold,
        strip_tags=args.strip_tags,
        syntaxes=args.syntax,
        threads=args.threads,
        progress=Bars(),
    )
    could_do_better = tagger.method == LEARNED and not (tagger.placer.compare or args.aligner)
    reports = replace(reports, syntaxes=tagger.syntaxes, advice=_neural_advice() if could_do_better else "")
    if is_document:
        choices = {"strict": args.strict, "format": args.format, "encoding": options.encodings(args)}
        work = partial(tagger.transfer_document, args.source, args.output, translation=args.target, **choices)
        return write_document(work, args.output, reports)

    def results() -> Iterator[mtrain_markup.Result]:
        # The files are read only once the output is open, so that an edit at any later time is noticed.
        with system.building_up():  # This reads and aligns all pairs.
            placed = transfer_files(tagger, args.source, args.target, links, args.aligned_text, options.encodings(args))
        yield from placed

    return write_results(results(), args.output, reports, args.strict, args.source)


def _neural_advice() -> str:
    advice = "With so many doubtful tags, the neural aligner would help much: add --aligner neural."
    return advice if neural.has_aligner() else f"{advice} {neural.GETTING_THE_ALIGNER}"


def _has_lines(path: Path, stated_format: str | None) -> bool:
    """A pipe is not looked at, for that would use it up."""
    if stated_format or not path.is_file():
        return stated_format in (None, LINES)
    file = Input(path)
    if format_of(file):
        return False
    refuse_unless_lines(file)
    return True


def parser() -> argparse.ArgumentParser:
    parser = options.new_parser(
        "transfer",
        "Put a source's tags into a translation that already exists, without changing a character of it.\n"
        f"{options.TRANSLATED_FILES}",
        "mtrain-markup transfer help.en plain.de --langs en de --model model -o help.de --report tags.jsonl",
    )
    parser.add_argument("source", metavar="SOURCE", type=Path, help="the tagged source, or a bilingual file")
    parser.add_argument("target", metavar="TARGET", type=Path, nargs="?", help="its translation, without tags")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    options.add_model(parser)
    parser.add_argument("--method", choices=METHODS, help=f"default: the model's, or else {LEARNED}")
    parser.add_argument(
        "--aligner",
        metavar="A",
        help="in-process, neural, fast-align, or a file with a line of links such as '0-0 1-2' for each pair "
        "(default: the model's, or else in-process)",
    )
    parser.add_argument(
        "--aligned-text",
        type=Path,
        metavar="FILE",
        help="the tokens that those links count, as 'source ||| target' (default: the space-separated words)",
    )
    parser.add_argument("--strip-tags", action="store_true", help="first remove the translation's tags, but no content")
    options.add_handling(parser)
    options.add_html(parser)
    parser.add_argument("--threads", type=options.positive, metavar="N", help="default: every core")
    options.add_format(parser)
    options.add_syntax(parser)
    options.add_encodings(parser, "source", "target", "links", "aligned-text")
    options.add_strict(parser)
    options.add_neural(parser).add_argument(
        "--search",
        choices=SEARCHES,
        help="for --method seq2seq: fallback (default) searches greedily, and uses the alignment where that "
        "changes the text or the tags; constrained considers only outputs that keep both",
    )
    return parser
