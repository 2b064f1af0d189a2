"""Training with Moses's programs, fast_align and atools."""

import logging
import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from mtrain_markup.alignment.fast_align import FastAlignAligner
from mtrain_markup.alignment.pharaoh import format_links
from mtrain_markup.engines.phrase_based.base import Backend, CorpusFiles, Request
from mtrain_markup.engines.phrase_based.embedded.backend import ORDERS, EmbeddedBackend
from mtrain_markup.engines.phrase_based.embedded.files import writing
from mtrain_markup.engines.phrase_based.moses import tables, tuning
from mtrain_markup.engines.phrase_based.moses_formats.ini import (
    INI,
    LANGUAGE_MODEL,
    PHRASE_TABLE,
    REORDERING_TABLE,
    Feature,
    read_ini,
    untuned_ini,
)
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.external import plain_paths, programs
from mtrain_markup.external.children import Command
from mtrain_markup.external.steps import Step

logger = logging.getLogger(__name__)

BINARY_LANGUAGE_MODEL = "lm.binary"
COMPACT_PHRASE_TABLE = "phrase-table.minphr"
COMPACT_REORDERING_TABLE = "reordering-table.minlexr"
_LEAST_MEMORY_MB = 100  # lmplz refuses much less


def training_programs() -> Mapping[str, Path]:
    """Find the programs that training needs, or raise EngineError if the installation cannot train."""
    found = programs.require(programs.TRAINING, "Training with Moses", "train with --backend embedded")
    for script in programs.SCRIPTS:
        if not plain_paths.is_plain(found[script].resolve()):
            raise EngineError(
                f"{found[script].resolve()} cannot run from a path with spaces or punctuation. "
                "Move Moses to another folder, or train with --backend embedded."
            )
    if not shutil.which("perl"):
        raise EngineError("Moses's training scripts need perl, which is not on PATH. Install it.")
    return found


@dataclass(frozen=True)
class MosesBackend(Backend):
    def __post_init__(self) -> None:
        training_programs()
        plain_paths.check_usable(self.scratch)
        if self.compact_only and programs.missing(programs.COMPACTING):
            logger.warning("This Moses was built without cmph and has no compact tables, so the text tables are kept.")

    def align(self, corpus: CorpusFiles, alignment: Path) -> None:
        aligner = FastAlignAligner(self.threads, self.progress, self.scratch, self.logs)
        with writing(alignment) as file:
            file.writelines(
                f"{format_links(links)}\n".encode() for links in aligner.align_stream(tables.read_pairs(corpus))
            )

    def build_language_model(self, text: Path, arpa: Path, order: int) -> None:
        if order not in ORDERS:
            raise InputError(f"the language model's order must be from 2 to 6, not {order}")
        step = Step(f"Building the language model {arpa.name}", f"lmplz-{arpa.stem}", self.logs)
        sentences = self.scratch / "lmplz.input"
        with text.open("rb") as lines, sentences.open("wb") as kept:
            kept.writelines(line.rstrip(b"\n") + b"\n" for line in lines if line.strip())  # lmplz counts blank lines
        command: Command = [
            *(training_programs()["lmplz"], "-o", str(order), "-S", f"{self._memory_mb(1)}M", "-T", "."),
            *("--discount_fallback", "--skip_symbols"),
        ]
        with self.progress.step("Building the language model with lmplz"), _removed_on_failure(arpa):
            step.run(command, self.scratch, sentences, arpa)
            with arpa.open("rb") as model:
                model.seek(max(0, model.seek(0, os.SEEK_END) - 16))
                if not model.read().rstrip().endswith(b"\\end\\"):
                    raise step.failure("lmplz wrote an incomplete model")
        sentences.unlink()

    def build_tables(self, corpus: CorpusFiles, alignment: Path, model: Path) -> None:
        script = training_programs()["train-model.perl"]
        step = Step("Phrase extraction", "train-model", self.logs)
        work, sort_mb = self.scratch / "train-model", self._memory_mb(3)  # three sorts run at once
        with self.progress.step("Extracting phrases with train-model.perl"):
            pairs = tables.build_tables(script, step, corpus, alignment, model, work, self.threads, sort_mb)
        logger.info("Extracted %d phrase pairs.", pairs)

    def assemble(self, model: Path, order: int) -> None:
        compacts = not programs.missing(programs.COMPACTING)
        keeps_text = not (compacts and self.compact_only)
        with self.progress.step("Converting the models for Moses", 3 if compacts else 1) as advance:
            command: Command = [training_programs()["build_binary"], LANGUAGE_MODEL, BINARY_LANGUAGE_MODEL]
            self._convert("Converting the language model", command, model / BINARY_LANGUAGE_MODEL)
            advance(1)
            if compacts:
                for program, text, compact in zip(
                    programs.COMPACTING,
                    (PHRASE_TABLE, REORDERING_TABLE),
                    (COMPACT_PHRASE_TABLE, COMPACT_REORDERING_TABLE),
                    strict=True,
                ):
                    if keeps_text or (model / text).exists():  # else an interrupted run had got further
                        self._compact(program, model / text, model / compact)
                    advance(1)
        if keeps_text:
            # Its memory-mapped copies let the embedded decoder open this engine as quickly as its own.
            EmbeddedBackend(self.scratch, self.logs, self.threads, self.seed, self.memory_mb, self.progress).assemble(
                model, order
            )
        ini = untuned_ini(model, order)
        replace(ini, features=tuple(_converted(feature, compacts) for feature in ini.features)).write()
        if not keeps_text:
            (model / PHRASE_TABLE).unlink(missing_ok=True)
            (model / REORDERING_TABLE).unlink(missing_ok=True)

    def tune(self, model: Path, requests: Sequence[Request], references: Sequence[Sequence[str]]) -> None:
        if not requests or len(requests) != len(references):
            raise InputError(f"cannot tune on {len(requests)} sentences with {len(references)} references")
        ini, step, work = read_ini(model / INI), Step("Tuning", "mert-moses", self.logs), self.scratch / "tuning"
        weights = tuning.tune(training_programs(), step, ini, requests, references, work, self.threads, self.progress)
        ini.with_weights(weights).write()

    def _compact(self, program: str, text: Path, compact: Path) -> None:
        command: list[str | Path] = [programs.find(program) or program, "-in", text.name, "-out", compact.stem]
        command += ["-T", self.scratch.resolve(), "-threads", str(self.threads)]
        if text.name == PHRASE_TABLE:
            command += ["-nscores", "4"]
        self._convert(f"Compacting {text.name}", command, compact)

    def _convert(self, title: str, command: Command, result: Path) -> None:
        step = Step(title, Path(command[0]).name, self.logs)
        result.unlink(missing_ok=True)
        with _removed_on_failure(result):
            step.run(command, result.parent)
            if not result.is_file() or not result.stat().st_size:
                raise step.failure(f"{step.name} wrote no {result.name}")

    def _memory_mb(self, shares: int) -> int:
        return max(self.memory_mb // shares, _LEAST_MEMORY_MB)


def _converted(feature: Feature, compact: bool) -> Feature:
    """Point a feature at Moses's binary file. The embedded decoder finds the text model beside that."""
    kind, path = feature.kind, feature.arguments.get("path")
    if path == LANGUAGE_MODEL:
        path = BINARY_LANGUAGE_MODEL
    elif compact and path == PHRASE_TABLE:
        kind, path = "PhraseDictionaryCompact", COMPACT_PHRASE_TABLE
    elif compact and path == REORDERING_TABLE:
        path = Path(COMPACT_REORDERING_TABLE).stem  # Moses adds the suffix, and fails if it is there
    return replace(feature, kind=kind, arguments={**feature.arguments, "path": path}) if path else feature


@contextmanager
def _removed_on_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BaseException:
        path.unlink(missing_ok=True)
        raise
