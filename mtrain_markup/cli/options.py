"""Arguments that several commands share. Engines are imported late, since not every command has one."""

import argparse
import textwrap
from pathlib import Path
from typing import get_args

from mtrain_markup import neural
from mtrain_markup.errors import InputError
from mtrain_markup.formats.encoding import Encoding, Encodings
from mtrain_markup.formats.table import (
    CORPUS_FILES,
    FORMAT_NAMES,
    WITH_BOTH_LANGUAGES,
    WITH_ONE_LANGUAGE,
    format_stated,
)
from mtrain_markup.markup.result import DOUBTFUL_BELOW
from mtrain_markup.markup.syntaxes import OPTIONAL
from mtrain_markup.placement.bitext import Uncertain

_HIGHEST_PORT = 65535

TRANSLATED_FILES = textwrap.fill(
    f"Give a file in {WITH_BOTH_LANGUAGES}, or a source and its translation: lines, {WITH_ONE_LANGUAGE}.", 110
)


def new_parser(
    command: str, description: str, example: str, kind: type[argparse.ArgumentParser] = argparse.ArgumentParser
) -> argparse.ArgumentParser:
    # Abbreviated flags would stop working whenever a later release adds a similar one.
    return kind(
        prog=f"mtrain-markup {command}",
        description=description,
        epilog=f"example:\n  {example}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number of at least 1")
    return int(text)


def port(text: str) -> int:
    if not text.isdecimal() or int(text) > _HIGHEST_PORT:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 0 to {_HIGHEST_PORT}")
    return int(text)


def count_or_prefix(text: str) -> int | Path:
    return int(text) if text.isdecimal() else Path(text)


def _named_pattern(text: str) -> tuple[str, str]:
    name, _, pattern = text.partition("=")
    if not pattern:
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=REGEX, such as 'ticket=[A-Z]+-[0-9]+'")
    return name, pattern


def _setting(text: str) -> tuple[str, str]:
    key, sign, value = text.partition("=")
    if not key or not sign:
        raise argparse.ArgumentTypeError("write it as KEY=VALUE, such as timeout=60")
    return key, value


def add_corpus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus",
        metavar="CORPUS",
        type=Path,
        nargs="+",
        help=f"a prefix (train for train.de and train.en), {CORPUS_FILES}, or a folder of those",
    )
    parser.add_argument("source_language", metavar="SRC", help="the source language, such as de")
    parser.add_argument("target_language", metavar="TRG", help="the target language, such as en")


def add_strategy(parser: argparse.ArgumentParser, default: str, *, has_outside: bool = False) -> None:
    from mtrain_markup.engines import outside
    from mtrain_markup.engines.phrase_based.strategies import STRATEGIES

    choices, text = list(STRATEGIES), f"one of {', '.join(STRATEGIES)} (default: {default})"
    if has_outside:
        choices = list(dict.fromkeys([*choices, *outside.STRATEGIES]))
        text += f"; for an outside engine {', '.join(outside.STRATEGIES)} (default: {outside.DEFAULT_STRATEGY})"
    parser.add_argument("--strategy", choices=choices, metavar="S", help=text)
    parser.add_argument(
        "--force-masks",
        action=argparse.BooleanOptionalAction,
        help="with a masking strategy, make the decoder copy each mask",
    )


def add_backend(parser: argparse.ArgumentParser, default: str) -> None:
    from mtrain_markup.engines.phrase_based.backends import BACKENDS

    parser.add_argument("--backend", choices=BACKENDS, help=f"whose programs do the work (default: {default})")


def add_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--langs", nargs=2, metavar=("SRC", "TRG"), help="checked against the model's; chooses two of a TMX file's"
    )
    parser.add_argument(
        "--model",
        type=Path,
        metavar="MODEL|ENGINE",
        help="from 'train-transfer' or 'train'; without it, words are aligned on the input alone",
    )


def add_outside(parser: argparse.ArgumentParser, placing: str, *, several: bool = False) -> "argparse._ArgumentGroup":
    """`placing` says what places the tags without `--model`."""
    from mtrain_markup.engines.outside.kinds import FORMS

    group = parser.add_argument_group("outside engines", textwrap.fill(f"These are {FORMS}.", 76))
    group.add_argument(
        "--model",
        type=Path,
        action="append" if several else "store",
        default=[] if several else None,
        metavar="MODEL|ENGINE",
        help=f"from 'train-transfer' or 'train'; without it, {placing}",
    )
    group.add_argument(
        "--engine-option",
        action="append",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="such as model=NAME, timeout=SECONDS, batch=N or concurrency=N; repeatable",
    )
    return group


def add_several_outside(parser: argparse.ArgumentParser, placing: str, languages: str) -> None:
    """For a command that takes several engines. `languages` says how often `--langs` is given."""
    group = add_outside(parser, placing, several=True)
    group.add_argument("--langs", nargs=2, action="append", default=[], metavar=("SRC", "TRG"), help=languages)


def model_files(args: argparse.Namespace) -> list[Path]:
    """What `--model` and `--encoder` read."""
    if not (args.model or args.encoder):
        return []
    from mtrain_markup.workflows.engine_files import engine_files

    return engine_files(args.model, args.encoder)


def languages(args: argparse.Namespace) -> tuple[str, str] | None:
    return (args.langs[0], args.langs[1]) if args.langs else None


def add_languages(parser: argparse.ArgumentParser, meaning: str) -> None:
    """For a command that works on a project."""
    parser.add_argument(
        "--lang",
        action="extend",
        default=[],
        type=lambda text: text.replace(",", " ").split(),
        metavar="L",
        help=f"{meaning}; repeatable",
    )


def add_protection(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "text to copy", 'Addresses, placeholders, code, amounts and content under translate="no" are always copied.'
    )
    group.add_argument(
        "--pattern",
        action="append",
        default=[],
        type=_named_pattern,
        metavar="NAME=REGEX",
        help="also copy what this regular expression matches; repeatable",
    )
    group.add_argument(
        "--copy-element",
        action="append",
        default=[],
        metavar="NAME",
        help="also copy the content of this element, such as code or span.command; repeatable",
    )


def add_syntax(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--syntax",
        action="append",
        default=[],
        choices=OPTIONAL,
        metavar="NAME",
        help=f"also read this as markup, though it could be plain text: {' or '.join(OPTIONAL)}; repeatable",
    )


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        type=_stated_format,
        metavar="F",
        help=f"one of {', '.join(FORMAT_NAMES)} (default: what the file's name or content says); "
        "XML takes ITS rules or lists of elements, as in xml:rules.its or xml:inline=b,i,untranslated=code",
    )


def _stated_format(text: str) -> str:
    name, colon, settings = text.partition(":")
    try:
        format_stated(name, settings)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    return name.lower() + colon + settings


def add_uncertainty(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--uncertain",
        choices=get_args(Uncertain),
        default="aggressive",
        help="aggressive keeps a doubtful tag at its likeliest place (default); conservative leaves it out",
    )
    parser.add_argument(
        "--threshold",
        type=float,
        metavar="P",
        help=f"a tag is doubtful when its confidence is below P (default: {DOUBTFUL_BELOW}; 0.5 for leaving it out)",
    )


def add_handling(parser: argparse.ArgumentParser) -> None:
    add_uncertainty(parser)
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="write each segment's texts, tags and problems as JSON lines"
    )


def add_memory(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group("approved translations and terms")
    group.add_argument(
        "--memory",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a corpus, or a file from 'remember', that wins over the engine's own memory; repeatable, the last first",
    )
    group.add_argument("--no-memory", action="store_true", help="do not use the engine's own memory")
    group.add_argument("--terms", type=Path, metavar="FILE", help="a glossary to enforce: TSV, CSV or TBX")
    return group


def add_html(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--html", type=Path, metavar="FILE", help="write a page for review, with the worst first")


def add_strict(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--strict", action="store_true", help="stop at a segment that fails, instead of keeping it as it came"
    )


def add_neural(parser: argparse.ArgumentParser) -> "argparse._ArgumentGroup":
    group = parser.add_argument_group(
        "neural networks", f"Aligning needs {neural.INSTALL_ALIGNER}, and the rest {neural.INSTALL_COMMAND}"
    )
    group.add_argument(
        "--encoder",
        metavar="NAME|FOLDER",
        help=f"for --aligner neural, a multilingual encoder (default: {neural.DEFAULT_ENCODER})",
    )
    group.add_argument(
        "--encoder-layers",
        type=positive,
        metavar="N",
        help="how many of its layers to run (default: 5 of LaBSE's, and two thirds of another's)",
    )
    group.add_argument("--device", choices=neural.DEVICES, default="auto", help="default: a GPU if there is one")
    return group


def add_encoding(parser: argparse.ArgumentParser) -> None:
    """For a command that reads one text."""
    parser.add_argument("--encoding", default="utf-8", help="of input without a byte order mark (default: utf-8)")


def encoding(args: argparse.Namespace) -> Encoding:
    return Encoding(args.encoding, "--encoding")


def add_encodings(parser: argparse.ArgumentParser, *roles: str) -> None:
    """For a command that reads several, each in a role such as `source` or `tune-target`."""
    group = parser.add_argument_group("encodings", "For files that have no byte order mark, and declare none.")
    group.add_argument("--encoding", default="utf-8", help="of those without a flag of their own (default: utf-8)")
    for role in roles:
        group.add_argument(f"--{role}-encoding", metavar="ENCODING", help=f"of the {role.replace('-', ' ')} file")
    parser.set_defaults(file_roles=roles)


def encodings(args: argparse.Namespace) -> Encodings:
    own = {role: getattr(args, f"{role.replace('-', '_')}_encoding") for role in args.file_roles}
    return Encodings(args.encoding, own)
