"""mtrain-markup translate"""

from pathlib import Path

from mtrain_markup.cli import options
from mtrain_markup.cli.results import write_results
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.workflows.translate import load


def run(argv: list[str]) -> int:
    parser = options.new_parser(
        "translate",
        "Translate tagged text, one segment a line. Each line is answered as soon as it arrives.",
        "mtrain-markup translate engine -i help.de -o help.en --report tags.jsonl",
    )
    parser.add_argument("engine", metavar="ENGINE", type=Path, help="a folder that 'train' wrote")
    parser.add_argument("-i", "--input", type=Path, metavar="FILE", help="default: standard input")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    options.add_strategy(parser, "the engine's")
    options.add_handling(parser)
    parser.add_argument(
        "--no-repair", action="store_true", help="give the paper's raw placement, which may be ill-formed"
    )
    options.add_backend(parser, "the engine's")
    parser.add_argument("--threads", type=options.positive, default=1, metavar="N", help="default: 1")
    options.add_encoding(parser)
    options.add_protection(parser)
    args = parser.parse_args(argv)
    lines = read_lines(args.input, args.encoding)
    with load(
        args.engine,
        strategy=args.strategy,
        uncertain=args.uncertain,
        threshold=args.threshold,
        repair=not args.no_repair,
        force_masks=args.force_masks,
        patterns=dict(args.pattern),
        copy_elements=args.copy_element,
        backend=args.backend,
        threads=args.threads,
    ) as translator:
        threshold = 0 if translator.strategy == "strip" else args.threshold
        write_results(translator.translate_all(lines), args.output, args.report, threshold)
    return 0
