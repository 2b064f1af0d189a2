"""Training, translating and scoring several strategies on one split of a corpus."""

import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from mtrain_markup.alignment.in_process import InProcessAligner
from mtrain_markup.engines import outside
from mtrain_markup.engines.outside.settings import EngineSettings
from mtrain_markup.engines.phrase_based.engine_folder import MANIFEST, EngineOptions
from mtrain_markup.engines.phrase_based.strategies import DEFAULT_STRATEGY, STRATEGIES, strategy_named
from mtrain_markup.engines.phrase_based.strategies.reinsertion import HybridReinsertion
from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.breakdown import Labels, break_down, label_elements
from mtrain_markup.evaluation.comparison import Comparison, score_strategies
from mtrain_markup.evaluation.reordering import link_words, words_to_align
from mtrain_markup.evaluation.report import render_report
from mtrain_markup.formats.corpus import Corpus
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Pair, Segment
from mtrain_markup.parallel import count_threads
from mtrain_markup.placement.methods import LEARNED
from mtrain_markup.placement.model import MANIFEST as MODEL_MANIFEST
from mtrain_markup.placement.training.trainer import Trainer
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.text.tokenizing import Tokenizer
from mtrain_markup.version import __version__
from mtrain_markup.workflows import comparison_folder as layout
from mtrain_markup.workflows.train import hold_out, train_on
from mtrain_markup.workflows.training.stage import staged
from mtrain_markup.workflows.translate import Translator, load, results_of

logger = logging.getLogger(__name__)

_MOST_PAIRS_TO_ALIGN = 20_000  # of the training text, to help align the test set for the breakdown


@dataclass(frozen=True)
class CorpusSplit:
    training: Corpus
    tuning: Corpus | None
    test: Corpus


def split_corpus(corpus: Corpus, test: int | Corpus, tune: int | Corpus | None, seed: int) -> CorpusSplit:
    """Draw the three sets. A number holds that many pairs out of the corpus; the test set is drawn first."""
    if isinstance(test, int):
        corpus, test = hold_out(corpus, test, seed)
    if isinstance(tune, int):
        corpus, tune = hold_out(corpus, tune, seed) if tune else (corpus, None)
    return CorpusSplit(corpus, tune, test)


def compare(
    split: CorpusSplit,
    options: EngineOptions,
    folder: Path,
    *,
    strategies: Sequence[str] = (),
    repair: bool = True,
    threads: int | None = None,
    memory_mb: int = 2048,
    force: bool = False,
    progress: Progress = SILENT,
) -> dict[str, Any]:
    """Fill the folder, and return what its results.json holds. Without `strategies`, all are compared.

    The split must have been read in the syntaxes that the options name.
    Engines and outputs that an earlier run with the same data and options finished are kept.
    """
    engines = plan_engines(strategies or list(STRATEGIES))
    threads, setup = count_threads(threads), _setup(split, options)
    sources, results = _begin(split, options, folder, setup, force)
    results["repair"] = repair
    rows: dict[str, dict[str, Any]] = {}
    for number, (trained_for, served) in enumerate(engines.items(), 1):
        engine = f"{layout.ENGINES}/{trained_for}"
        for strategy in served:
            output = f"{layout.OUTPUTS if repair else layout.RAW_OUTPUTS}/{strategy}.{options.target_language}"
            if not (folder / output).is_file():
                if not (folder / engine / MANIFEST).is_file():
                    logger.info("Engine %d of %d, for %s.", number, len(engines), ", ".join(served))
                    own = replace(options, strategy=trained_for)
                    train_on(split.training, split.tuning, own, folder / engine, threads, memory_mb, progress, setup)
                with load(
                    folder / engine, strategy=strategy, repair=repair, threads=threads, own_memory=False
                ) as translator:
                    _translate(translator, sources, folder / output, progress)
            rows[strategy] = {"engine": engine, "output": output}
    results["strategies"] = {strategy: rows[strategy] for strategy in STRATEGIES if strategy in rows}
    return _finish(results, split, options, folder, threads, progress)


def compare_outside(
    split: CorpusSplit,
    options: EngineOptions,
    folder: Path,
    engine: str,
    *,
    engine_options: Mapping[str, object],
    model: Path | bool = True,
    strategies: Sequence[str] = (),
    threads: int | None = None,
    force: bool = False,
    progress: Progress = SILENT,
) -> dict[str, Any]:
    """Compare an outside engine's strategies. `model` is a folder, or says whether to train one on the split."""
    languages = options.source_language, options.target_language
    chosen = set(map(outside.strategy_named, strategies or outside.STRATEGIES))
    threads = count_threads(threads)
    settings = EngineSettings(engine, languages, engine_options)
    setup = _setup(split, options) | {
        "outside_engine": hashlib.sha256(json.dumps([settings.identity, settings.stand_ins]).encode()).hexdigest(),
        "placement_model": str(model.resolve()) if isinstance(model, Path) else model,
    }

    def opened(strategy: str, model: Path | None, answers: Path | None) -> Translator:
        return load(
            engine,
            languages=languages,
            model=model,
            engine_options=engine_options,
            answers=answers,
            strategy=strategy,
            patterns=options.patterns,
            copy_elements=options.copy_elements,
            syntaxes=options.syntaxes,
            threads=threads,
            progress=progress,
        )

    placing = model if isinstance(model, Path) else folder / layout.MODEL if model else None
    if not (folder / layout.SETUP).exists():  # a wrong name shall neither claim the folder nor wait for the training
        opened(outside.STRIP, model if isinstance(model, Path) else None, None).close()
    sources, results = _begin(split, options, folder, setup, force)
    results |= {"outside_engine": settings.label, "placement_model": setup["placement_model"], "strategies": {}}
    for strategy in filter(chosen.__contains__, outside.STRATEGIES):
        output = f"{layout.OUTPUTS}/{strategy}.{options.target_language}"
        if not (folder / output).is_file():
            if model is True and not (folder / layout.MODEL / MODEL_MANIFEST).is_file():
                with staged(folder / layout.MODEL, setup) as stage:
                    trainer = Trainer(languages, options.seed, threads, progress, syntaxes=options.syntaxes)
                    trainer.train(split.training.pairs, split.training.size, LEARNED, stage.result)
            with opened(strategy, placing, folder / layout.ANSWERS) as translator:
                _translate(translator, sources, folder / output, SILENT)  # the engine shows its own progress
        results["strategies"][strategy] = {"output": output}
    return _finish(results, split, options, folder, threads, progress)


def _begin(
    split: CorpusSplit, options: EngineOptions, folder: Path, setup: Mapping[str, Any], force: bool
) -> tuple[list[Segment], dict[str, Any]]:
    """Claim the folder and write the test set. Return its sources, and the results' description of the run."""
    test = list(split.test.pairs())
    if not any(source.tags for source, _ in test):
        raise InputError(
            "No source segment of the test set has tags, so there is nothing to compare. "
            "Choose a larger or another test set, or add tags with 'mtrain-markup inject'."
        )
    if layout.claim(folder, setup, force):
        logger.info("Resuming the comparison in %s.", folder)
    for side, language in enumerate((options.source_language, options.target_language)):
        layout.write_segments(folder / f"{layout.TEST}.{language}", (pair[side].render() for pair in test))
    results = _describe(split, test, options)
    repeated = results["corpus"]["test_in_training"]
    if 2 * repeated > len(test) and setup.get("placement_model", True) is True:
        logger.warning("%d of %d test sources are also trained on, which inflates the scores.", repeated, len(test))
    return [source for source, _ in test], results


def _finish(
    results: dict[str, Any], split: CorpusSplit, options: EngineOptions, folder: Path, threads: int, progress: Progress
) -> dict[str, Any]:
    """Score the outputs that the results name, and write the report."""
    rows, comparison = results["strategies"], layout.read_comparison(folder, results)
    results |= score_strategies(comparison, options.target_language, options.seed, progress)
    for strategy, row in results["strategies"].items():
        failures = _failures_of(folder / rows[strategy]["output"])
        row |= rows[strategy] | {"failed_segments": failures.read_bytes().count(b"\n") if failures.exists() else 0}
    labels = _label(comparison, split.training, options, threads, progress)
    results["breakdown"] = break_down(comparison.references, labels, comparison.tagged_outputs)
    layout.write_text(folder / layout.REPORT, render_report(comparison, results))
    layout.write_json(folder / layout.RESULTS, results)
    return results


def plan_engines(strategies: Sequence[str]) -> dict[str, list[str]]:
    """Map the strategy that each engine is trained for to those that it serves. Each kind of mask needs one."""
    groups: dict[str | None, list[str]] = {}
    for name in dict.fromkeys(strategies):
        groups.setdefault(strategy_named(name).masks, []).append(name)
    maskless = DEFAULT_STRATEGY if DEFAULT_STRATEGY in groups.get(None, ()) else HybridReinsertion.name
    return {names[0] if masks else maskless: names for masks, names in groups.items()}


def _setup(split: CorpusSplit, options: EngineOptions) -> dict[str, Any]:
    """Describe all that engines and outputs depend on. Text counts by its content, so files may move."""

    def digest(corpus: Corpus) -> str:
        content = hashlib.sha256()
        for source, target in corpus.pairs():
            content.update(f"{source.render()}\0{target.render()}\0".encode())
        return content.hexdigest()

    return {
        "package_version": __version__,
        **{name: value for name, value in vars(options).items() if name != "strategy"},
        "training_set": digest(split.training),
        "tuning_set": digest(split.tuning) if split.tuning else None,
        "test_set": digest(split.test),
    }


def _describe(split: CorpusSplit, test: Sequence[Pair], options: EngineOptions) -> dict[str, Any]:
    syntaxes = list(options.syntaxes)
    texts = {source.text for source, _ in test}
    seen = {source.text for source, _ in split.training.pairs() if source.text in texts}
    repeated = sum(source.text in seen for source, _ in test)
    return {
        "package_version": __version__,
        "source_language": options.source_language,
        "target_language": options.target_language,
        "backend": options.backend,
        "seed": options.seed,
        "repair": True,
        "syntaxes": syntaxes,
        "corpus": {
            "training": split.training.size,
            "tuning": split.tuning.size if split.tuning else 0,
            "test": len(test),
            "tagged_test": sum(bool(source.tags) for source, _ in test),
            "test_in_training": repeated,
            # Read back from a line file, the <ph> of a TMX file would otherwise pass for a pair around text.
            "bare_native_code": any(parse(side.render(), syntaxes).text != side.text for pair in test for side in pair),
        },
    }


def _translate(translator: Translator, sources: Sequence[Segment], output: Path, progress: Progress) -> None:
    strategy, lines, failures = translator.strategy, [], []
    with progress.step(f"Translating with {strategy}", len(sources)) as advance:
        for number, result in enumerate(results_of(translator.pipeline, sources), 1):
            lines.append(result.text)
            if result.error:
                failures.append(f"line {number}: {result.error}")
            advance(1)
    _failures_of(output).unlink(missing_ok=True)
    if failures:
        layout.write_segments(_failures_of(output), failures)
        logger.warning("%s failed on %d segments, which %s lists.", strategy, len(failures), _failures_of(output))
    layout.write_segments(output, lines)


def _failures_of(output: Path) -> Path:
    return output.with_suffix(".failures")


def _label(
    comparison: Comparison, training: Corpus, options: EngineOptions, threads: int, progress: Progress
) -> list[Labels]:
    first, second = Tokenizer(options.source_language), Tokenizer(options.target_language)
    test = [
        (first.tokenize(source), second.tokenize(reference))
        for source, reference in zip(comparison.sources, comparison.references, strict=True)
    ]
    if training.size > _MOST_PAIRS_TO_ALIGN:
        training = hold_out(training, _MOST_PAIRS_TO_ALIGN, options.seed)[1]
    words = [(words_to_align(source), words_to_align(reference)) for source, reference in test]
    with progress.step("Looking for reorderings", training.size) as advance:
        for source, target in training.pairs():
            words.append((words_to_align(first.tokenize(source)), words_to_align(second.tokenize(target))))
            advance(1)
    links = link_words(InProcessAligner(threads, progress, every_word=True), words)
    return [label_elements(*pair, found) for pair, found in zip(test, links, strict=False)]
