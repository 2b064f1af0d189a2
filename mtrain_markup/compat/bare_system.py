"""Markup for a Moses system that was trained elsewhere: a moses.ini without an engine folder."""

import gzip
import logging
import os
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from mtrain_markup.engines.phrase_based.backends import open_decoder
from mtrain_markup.engines.phrase_based.engine import PhraseBasedEngine
from mtrain_markup.engines.phrase_based.engine_folder import EngineOptions
from mtrain_markup.engines.phrase_based.moses_formats.escaping import unescape
from mtrain_markup.engines.phrase_based.moses_formats.ini import MosesIni, read_ini
from mtrain_markup.engines.phrase_based.preparation import Preparer, load_strategy
from mtrain_markup.engines.phrase_based.strategies import PLAIN_STRATEGY
from mtrain_markup.engines.phrase_based.strategies.base import Strategy
from mtrain_markup.engines.phrase_based.target_text import TargetWriter
from mtrain_markup.errors import InputError
from mtrain_markup.external import programs
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.protection import MASK, Protection
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.parallel import count_threads
from mtrain_markup.pipeline import Options
from mtrain_markup.placement.bitext import Uncertain
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.system import Location
from mtrain_markup.text.casing import Casings
from mtrain_markup.text.moses_tokenizing import MosesTokenizer
from mtrain_markup.text.tokenizing import HYPHEN
from mtrain_markup.workflows.translate import Translator, open_translator

logger = logging.getLogger(__name__)

_SAMPLED_PHRASES = 200_000


@dataclass(frozen=True)
class Conventions:
    """Says how a Moses system's training text was prepared. What is None is inferred from its phrase table."""

    lowercase: bool | None = None
    truecase_model: Location | None = None
    split_hyphens: bool | None = None

    def __post_init__(self) -> None:
        if self.lowercase and self.truecase_model:
            raise InputError("A system is lowercased or truecased, not both. Leave out one of the two options.")

    def preparer(self, options: EngineOptions, strategy: Strategy, ini: Path | None) -> Preparer:
        lowercase = False if self.truecase_model else self.lowercase
        split_hyphens = self.split_hyphens
        if ini and None in (lowercase, split_hyphens):
            words = _source_words(read_ini(ini))
            if lowercase is None:
                lowercase = bool(words) and all(word == word.lower() or MASK.fullmatch(word) for word in words)
            if split_hyphens is None:
                split_hyphens = HYPHEN in words
            logger.info(
                "%s: input is %s, and hyphens are %s. --lowercase, --truecase-model and --split-hyphens overrule this.",
                "Going by the phrase table" if words else "The phrase table is not readable text, so by default",
                "truecased" if self.truecase_model else "lowercased" if lowercase else "left in its case",
                "split off" if split_hyphens else "left in their words",
            )
        truecaser = read_truecase_model(Path(self.truecase_model)) if self.truecase_model else None
        protection = Protection(options.patterns, options.copy_elements)
        tokenizer = MosesTokenizer(options.source_language, protection, truecaser or (), bool(split_hyphens))
        return Preparer(tokenizer, strategy, truecaser=truecaser, lower=bool(lowercase))


def bare_target_writer(target_language: str) -> TargetWriter:
    """Make a writer without a vocabulary: sentences get a capital, and copied words the source's spelling."""
    return TargetWriter(target_language, vocabulary=())


def load_bare(
    ini: str | os.PathLike[str],
    source_language: str,
    target_language: str,
    *,
    strategy: str | None = None,
    uncertain: Uncertain = "aggressive",
    threshold: float | None = None,
    repair: bool = True,
    force_masks: bool | None = None,
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    syntaxes: Collection[str] = (),
    backend: str | None = None,
    threads: int = 1,
    memories: Sequence[Location] = (),
    terms: Location | None = None,
    lowercase: bool | None = None,
    truecase_model: Location | None = None,
    split_hyphens: bool | None = None,
) -> Translator:
    """Open a moses.ini, as `load` opens an engine folder. The back end is Moses if it is installed.

    The last three arguments say how the system's training text was prepared.
    """
    options = EngineOptions(
        source_language,
        target_language,
        strategy=strategy or PLAIN_STRATEGY,
        backend=backend or ("embedded" if programs.missing(programs.DECODING) else "moses"),
        force_masks=bool(force_masks),
        patterns=dict(patterns or {}),
        copy_elements=tuple(copy_elements),
    )
    threads, syntaxes = count_threads(threads), check_syntaxes(syntaxes)
    chosen = load_strategy(None, options.strategy, Handling(uncertain, threshold, repair), options.force_masks)
    preparer = Conventions(lowercase, truecase_model, split_hyphens).preparer(options, chosen, Path(ini))
    decoder = open_decoder(options.backend, Path(ini), threads)
    languages = source_language, target_language
    engine = PhraseBasedEngine(decoder, preparer, bare_target_writer(target_language), languages, threads)
    defaults = Options(chosen.handling, syntaxes=syntaxes)
    return open_translator(engine, defaults, memories, terms)


def read_truecase_model(path: Path) -> Casings:
    """Read what Moses's train-truecaser.perl wrote: lines such as `the (90/100) The (10)`."""
    spellings = {}
    for number, line in enumerate(read_lines(path), 1):
        items = line.split()
        if len(items) % 2 or not all(count[0] + count[-1] == "()" for count in items[1::2]):
            raise InputError(
                f"{path}, line {number}: expected a truecasing model's line, such as 'the (9/10) The (1)'."
            )
        if items:
            spellings[unescape(items[0]).lower()] = unescape(" ".join(items[::2]))
    return Casings(spellings)


def _source_words(ini: MosesIni) -> set[str]:
    """Collect the source words of the phrase table's first entries. A binary table gives none."""
    given = (each.arguments.get("path", "") for each in ini.features if each.kind.startswith("PhraseDictionary"))
    stem = next(given, "").removesuffix(".minphr")
    for path in (folder / name for folder in ini.model_folders() for name in (stem, f"{stem}.gz")):
        try:
            with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as lines:
                entries = (line.partition(b" ||| ") for line in islice(lines, _SAMPLED_PHRASES))
                words = {word for source, separator, _ in entries if separator for word in source.split()}
        except (OSError, EOFError, zlib.error):
            continue  # the decoder reports a table that is missing or damaged
        return {word.decode("utf-8", "replace") for word in words}
    return set()
