"""Training an engine."""

import logging
import random
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mtrain_markup.engines.phrase_based import engine_folder, recasing
from mtrain_markup.engines.phrase_based.backends import backend_class
from mtrain_markup.engines.phrase_based.base import Backend, CorpusFiles
from mtrain_markup.engines.phrase_based.engine_folder import Casing, EngineOptions
from mtrain_markup.engines.phrase_based.moses_formats.escaping import to_line
from mtrain_markup.engines.phrase_based.preparation import load_preparer
from mtrain_markup.engines.phrase_based.strategies import DEFAULT_STRATEGY, PLAIN_STRATEGY, strategy_named
from mtrain_markup.errors import InputError
from mtrain_markup.formats.corpus import Corpus, open_corpus, paths_of
from mtrain_markup.formats.encoding import Encodings
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.markup.segment import Pair
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.parallel import count_threads, ordered_map
from mtrain_markup.placement.finishing.finish import Handling
from mtrain_markup.placement.methods import LEARNED
from mtrain_markup.placement.training.trainer import Trainer
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.text.casing import Casings, is_tag
from mtrain_markup.text.german import Respeller
from mtrain_markup.text.languages import rules_of
from mtrain_markup.workflows.memories import write_memory
from mtrain_markup.workflows.training.stage import Stage, check_output, check_outside, fingerprint, staged
from mtrain_markup.workflows.training.usable_pairs import clean, reason_to_drop, with_equal_tags

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrainingSummary:
    """Says how many pairs were trained on and tuned on, and how many were dropped for each reason."""

    pairs: int
    dropped: Mapping[str, int]
    tuning_pairs: int


def train(
    corpus: Location | Sequence[Location],
    source_language: str,
    target_language: str,
    output: Location,
    *,
    strategy: str = DEFAULT_STRATEGY,
    tune: int | Location | None = None,
    backend: str = "embedded",
    casing: Casing = "truecasing",
    split_compounds: bool = True,
    order: int = 5,
    min_tokens: int = 1,
    max_tokens: int = 80,
    force_masks: bool = False,
    patterns: Mapping[str, str] | None = None,
    copy_elements: Sequence[str] = (),
    syntaxes: Collection[str] = (),
    compact_only: bool = False,
    keep_memory: bool = True,
    seed: int = 1,
    threads: int | None = None,
    memory_mb: int = 2048,
    temp_dir: Location | None = None,
    encoding: str = "utf-8",
    source_encoding: str | None = None,
    target_encoding: str | None = None,
    tune_source_encoding: str | None = None,
    tune_target_encoding: str | None = None,
    force: bool = False,
    progress: Progress = SILENT,
) -> TrainingSummary:
    """Train an engine on the files CORPUS.SOURCE_LANGUAGE and CORPUS.TARGET_LANGUAGE, into `output`.

    `tune` is a second corpus, or a number of pairs to hold out of this one. The other arguments
    are the options of `mtrain-markup train`. `threads` defaults to every core. With `keep_memory`, the corpus is
    also the engine's memory. Without it, the folder holds no copy of the corpus.
    """
    options = EngineOptions(
        source_language,
        target_language,
        strategy=strategy,
        backend=backend,
        casing=casing,
        split_compounds=split_compounds,
        order=order,
        min_tokens=min_tokens,
        max_tokens=max_tokens,
        force_masks=force_masks,
        patterns=dict(patterns or {}),
        copy_elements=tuple(copy_elements),
        syntaxes=tuple(sorted(check_syntaxes(syntaxes))),
        compact_only=compact_only,
        seed=seed,
    )
    syntaxes = options.syntaxes
    check_output(Path(output), engine_folder.MANIFEST, force)
    own = {"source": source_encoding, "target": target_encoding}
    encodings = Encodings(encoding, own | {"tune-source": tune_source_encoding, "tune-target": tune_target_encoding})
    training = open_corpus(paths_of(corpus), source_language, target_language, encodings.of_corpus(), syntaxes)
    tuning, memory = None, training if keep_memory else None
    if isinstance(tune, int):
        training, tuning = hold_out(training, tune, seed) if tune else (training, None)
    elif tune is not None:
        tuning = open_corpus(Path(tune), source_language, target_language, encodings.of_corpus("tune-"), syntaxes)
    selection = [str(tune), asdict(encodings)]
    scratch = None if temp_dir is None else Path(temp_dir)
    summary = train_on(
        training, tuning, options, Path(output), threads, memory_mb, progress, selection, scratch, memory, keep_memory
    )
    if (remembered := Path(output, engine_folder.REMEMBERED)).exists():
        logger.info("What 'remember' added is kept, and still wins. To forget it, remove %s.", remembered)
    return summary


def hold_out(corpus: Corpus, count: int, seed: int) -> tuple[Corpus, Corpus]:
    """Split a corpus into the rest and a seeded sample of `count` pairs, in that order."""
    if not 0 < count < corpus.size:
        raise InputError(f"Cannot hold {count} pairs out of a corpus of {corpus.size}. Choose a smaller number.")
    chosen = set(random.Random(seed).sample(range(corpus.size), count))

    def part(is_sample: bool, size: int) -> Corpus:
        def pairs() -> Iterator[Pair]:
            return (pair for index, pair in enumerate(corpus.pairs()) if (index in chosen) == is_sample)

        return Corpus(corpus.files, size, pairs)

    return part(False, corpus.size - count), part(True, count)


def train_on(
    training: Corpus,
    tuning: Corpus | None,
    options: EngineOptions,
    output: Path,
    threads: int | None,
    memory_mb: int,
    progress: Progress,
    selection: object,
    temp_dir: Path | None = None,
    memory: Corpus | None = None,
    keeps_corpus: bool = True,
) -> TrainingSummary:
    """Train into `output`, replacing it. `selection` says how the corpora were drawn from their files.

    `memory` becomes the engine's translation memory. Without `keeps_corpus`, no other file quotes the corpus either.
    """
    threads = count_threads(threads)
    files = training.files + (tuning.files if tuning else ())
    check_outside(output, files)
    recipe = [asdict(options), fingerprint(files), selection, keeps_corpus]
    with staged(output, recipe, temp_dir) as stage:
        logs = (stage.result if keeps_corpus else stage.scratch) / "logs"  # Moses's programs may quote sentences
        builder = backend_class(options.backend)(
            stage.scratch, logs, threads, options.seed, memory_mb, progress, options.compact_only
        )
        summary = _EngineTraining(stage, builder, options, keeps_corpus, progress).run(training, tuning)
        if memory:
            stage.step("memory", lambda: _keep_memory(stage.result, options, memory, progress))
        engine_folder.write_manifest(stage.result, options, asdict(summary))
    return summary


def _keep_memory(folder: Path, options: EngineOptions, corpus: Corpus, progress: Progress) -> None:
    for unfinished in folder.glob(f"{engine_folder.MEMORY}*"):
        unfinished.unlink()
    languages = options.source_language, options.target_language
    write_memory(folder / engine_folder.MEMORY, languages, corpus, progress).close()


class _EngineTraining:
    def __init__(
        self, stage: Stage, backend: Backend, options: EngineOptions, keeps_corpus: bool, progress: Progress
    ) -> None:
        self._stage, self._backend, self._options, self._progress = stage, backend, options, progress
        self._keeps_corpus = keeps_corpus
        # Whichever reinsertion an engine is trained for, it gets the same tables and weights.
        shown_as = PLAIN_STRATEGY if engine_folder.has_placement_model(options.strategy) else options.strategy
        self._strategy = strategy_named(shown_as)(Handling(), options.force_masks)
        self._folder = stage.result
        self._model = stage.result / engine_folder.MODEL
        self._uncased = CorpusFiles(stage.scratch / "words.source", stage.scratch / "words.target")
        self._corpus = CorpusFiles(stage.scratch / "corpus.source", stage.scratch / "corpus.target")

    def run(self, training: Corpus, tuning: Corpus | None) -> TrainingSummary:
        step, backend, model, order = self._stage.step, self._backend, self._model, self._options.order
        alignment = self._stage.scratch / "alignment"
        model.mkdir(exist_ok=True)
        counts = step("cleaning", lambda: self._clean(training))
        step("casing", self._case)
        step("word alignment", lambda: backend.align(self._corpus, alignment))
        step("language model", lambda: backend.build_language_model(self._corpus.target, model / "lm.arpa", order))
        step("phrase tables", lambda: backend.build_tables(self._corpus, alignment, model))
        step("assembly", lambda: backend.assemble(model, order))
        if self._options.casing == "recasing":
            step("recaser", self._train_recaser)
        if engine_folder.has_placement_model(self._options.strategy):
            step("tag placement", lambda: self._learn_placement(training))
        tuning_pairs = step("tuning", lambda: self._tune(tuning)) if tuning else 0
        return TrainingSummary(counts["pairs"], counts["dropped"], tuning_pairs)

    def _clean(self, corpus: Corpus) -> dict[str, Any]:
        dropped: Counter[str] = Counter()
        with (
            self._progress.step("Cleaning the corpus", corpus.size) as advance,
            self._uncased.source.open("wb") as sources,
            self._uncased.target.open("wb") as targets,
        ):

            def counted() -> Iterator[Pair]:
                for pair in corpus.pairs():
                    advance(1)
                    yield pair

            for source, target in clean(counted(), self._options, self._strategy, dropped, self._backend.threads):
                sources.write(source.encode() + b"\n")
                targets.write(target.encode() + b"\n")
        kept = corpus.size - dropped.total()
        reasons = "; ".join(f"{count} with {reason}" for reason, count in dropped.most_common())
        if not kept:
            raise InputError(f"No pair of the corpus is fit to train on: {reasons}.")
        logger.info("Kept %d of %d pairs; dropped %s.", kept, corpus.size, reasons or "none")
        return {"pairs": kept, "dropped": dict(dropped.most_common())}

    def _case(self) -> None:
        sides = (
            (self._uncased.source, self._corpus.source, engine_folder.SOURCE_CASINGS, False),
            (self._uncased.target, self._corpus.target, engine_folder.TARGET_CASINGS, True),
        )

        def case(side: tuple[Path, Path, str, bool]) -> None:
            uncased, cased, name, is_target = side
            (self._folder / name).parent.mkdir(exist_ok=True)
            Casings.learn(_sentences(uncased)).save(self._folder / name)
            if (
                not is_target
                and self._options.split_compounds
                and rules_of(self._options.source_language).splits_compounds
            ):
                respeller = Respeller.learn(_sentences(uncased), _sentences(self._uncased.target))
                respeller.save(self._folder / engine_folder.SOURCE_COUNTS)
            preparer = load_preparer(self._folder, self._options, self._strategy, target=is_target)
            sentences = _sentences(uncased)
            if preparer.respeller:
                sentences = map(preparer.respeller.words, sentences)
            _write_sentences(cased, map(preparer.case, sentences))

        with self._progress.step("Learning letter case", len(sides)) as advance:
            for _ in ordered_map(case, sides, min(self._backend.threads, len(sides))):
                advance(1)

    def _train_recaser(self) -> None:
        text = self._stage.scratch / "recaser.text"
        casings = Casings.load(self._folder / engine_folder.TARGET_CASINGS)
        # The recaser sees finished words, from which the stand-ins for tags are gone.
        sentences = (
            [word for word in words if not word.startswith("__xml") and not is_tag(word)]
            for words in _sentences(self._uncased.target)
        )
        _write_sentences(text, map(casings.truecase, sentences))
        self._backend.build_language_model(text, self._folder / engine_folder.RECASING_MODEL, recasing.ORDER)

    def _learn_placement(self, corpus: Corpus) -> None:
        options, folder = self._options, self._folder / engine_folder.PLACEMENT
        languages = options.source_language, options.target_language
        folder.mkdir(exist_ok=True)
        trainer = Trainer(
            languages,
            options.seed,
            self._backend.threads,
            self._progress,
            syntaxes=options.syntaxes,
            keeps_corpus=self._keeps_corpus,
        )
        trainer.train(corpus.pairs, corpus.size, LEARNED, folder)

    def _tune(self, corpus: Corpus) -> int:
        source_side = load_preparer(self._folder, self._options, self._strategy)
        target_side = load_preparer(self._folder, self._options, self._strategy, target=True)
        requests, references = [], []
        for source_segment, target_segment in map(with_equal_tags, corpus.pairs()):
            source, prepared = source_side.prepare(source_segment)
            target, reference = target_side.prepare(target_segment)
            if not reason_to_drop(len(source.tokens), len(target.tokens), self._options):
                requests.append(prepared.request)
                references.append(reference.request.words)
        if requests:
            self._backend.tune(self._model, requests, references)
        else:
            logger.warning("No pair of the tuning set is usable, so the engine keeps its default weights.")
        return len(requests)


def _sentences(path: Path) -> Iterator[list[str]]:
    return (line.split(" ") for line in read_lines(path))


def _write_sentences(path: Path, sentences: Iterator[Sequence[str]]) -> None:
    with path.open("wb") as stream:
        stream.writelines(to_line(words).encode() + b"\n" for words in sentences)
