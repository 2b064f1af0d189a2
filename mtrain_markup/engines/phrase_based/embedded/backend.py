"""Training without any outside program."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from mtrain_markup import _native
from mtrain_markup.alignment.in_process import InProcessAligner
from mtrain_markup.engines.phrase_based.base import Backend, CorpusFiles, Request
from mtrain_markup.engines.phrase_based.embedded import files
from mtrain_markup.engines.phrase_based.embedded.cache import write_cache
from mtrain_markup.engines.phrase_based.embedded.tuning import tune
from mtrain_markup.engines.phrase_based.moses_formats.ini import (
    INI,
    LANGUAGE_MODEL,
    PHRASE_TABLE,
    REORDERING_TABLE,
    read_ini,
    untuned_ini,
)
from mtrain_markup.engines.phrase_based.moses_formats.input import split_words
from mtrain_markup.errors import EngineError, InputError

logger = logging.getLogger(__name__)

ORDERS = range(2, 7)  # what KenLM, and so Moses, can load


class EmbeddedBackend(Backend):
    def align(self, corpus: CorpusFiles, alignment: Path) -> None:
        aligner = InProcessAligner(self.threads, self.progress)
        pairs = zip(_read_sentences(corpus.source), _read_sentences(corpus.target), strict=True)
        with files.writing(alignment) as file:
            file.writelines(aligner.pharaoh_lines(pairs))

    def build_language_model(self, text: Path, arpa: Path, order: int) -> None:
        if order not in ORDERS:
            raise InputError(f"the language model's order must be from 2 to 6, not {order}")
        with (
            self.progress.step("Building the language model"),
            files.reading(text) as lines,
            files.writing(arpa) as file,
        ):
            _native.estimate_language_model(lines, order, file)

    def build_tables(self, corpus: CorpusFiles, alignment: Path, model: Path) -> None:
        """Also leaves the word translation tables, lex.f2e and lex.e2f, in the scratch folder."""
        model.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            pairs = _native.build_tables(
                stack.enter_context(files.reading(corpus.source)),
                stack.enter_context(files.reading(corpus.target)),
                stack.enter_context(files.reading(alignment)),
                stack.enter_context(files.writing_gzip(model / PHRASE_TABLE, self.threads)),
                stack.enter_context(files.writing_gzip(model / REORDERING_TABLE, self.threads)),
                stack.enter_context(files.writing(self.scratch / "lex.f2e")),
                stack.enter_context(files.writing(self.scratch / "lex.e2f")),
                files.resources(self.scratch, self.memory_mb, self.threads),
                stack.enter_context(self.progress.step("Extracting phrases", 100)),
            )
            if not pairs:
                raise EngineError(f"{corpus.source} yields no phrase pairs; train on more, or shorter, segments")
        logger.info("extracted %d phrase pairs", pairs)

    def assemble(self, model: Path, order: int) -> None:
        workers = min(self.threads, 3)
        share = files.resources(self.scratch, self.memory_mb // workers, self.threads // workers)
        with self.progress.step("Indexing the models", 3) as advance, ThreadPoolExecutor(workers) as pool:
            for cache in [
                pool.submit(write_cache, _native.PhraseTable, model / PHRASE_TABLE, share),
                pool.submit(write_cache, _native.ReorderingTable, model / REORDERING_TABLE, share),
                pool.submit(write_cache, _native.LanguageModel, model / LANGUAGE_MODEL, share),
            ]:
                cache.result()
                advance(1)
        untuned_ini(model, order).write()

    def tune(self, model: Path, requests: Sequence[Request], references: Sequence[Sequence[str]]) -> None:
        ini = read_ini(model / INI)
        weights = tune(ini, requests, references, seed=self.seed, threads=self.threads, progress=self.progress)
        ini.with_weights(weights).write()


def _read_sentences(path: Path) -> Iterator[Sequence[str]]:
    # Split as the compiled steps do, so that links count the same words.
    with path.open(encoding="utf-8", newline="\n") as lines:
        yield from map(split_words, lines)
