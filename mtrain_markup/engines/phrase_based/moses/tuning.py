"""Tuning with mert-moses.pl."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mtrain_markup.engines.phrase_based.base import Request
from mtrain_markup.engines.phrase_based.moses.requests import ShortenedRequest, longest_phrase
from mtrain_markup.engines.phrase_based.moses_formats.escaping import to_line
from mtrain_markup.engines.phrase_based.moses_formats.ini import INI, MosesIni, Weights, read_ini
from mtrain_markup.engines.phrase_based.moses_formats.input import format_request
from mtrain_markup.errors import EngineError
from mtrain_markup.external.plain_paths import fresh_folder
from mtrain_markup.external.steps import Step
from mtrain_markup.progress import Progress

ROUNDS = 8  # as in the embedded back end
_RESTARTS = 5  # with the script's 20, optimizing takes far longer than decoding


def tune(
    found: Mapping[str, Path],
    step: Step,
    ini: MosesIni,
    requests: Sequence[Request],
    references: Sequence[Sequence[str]],
    work: Path,
    threads: int,
    progress: Progress,
) -> Weights:
    """Return the weights of the round whose translations scored the best BLEU."""
    # Zones can leave Moses without any translation of a sentence, which MERT does not survive.
    safe = (ShortenedRequest(replace(request, zones=()), longest_phrase(ini)).request for request in requests)
    with fresh_folder(work) as root, progress.step("Tuning with mert-moses.pl", ROUNDS) as advance:
        _write_lines(root / "source", map(format_request, safe))
        _write_lines(root / "reference", map(to_line, references))
        (root / "model").symlink_to(ini.path.parent.resolve())
        (root / "moses").symlink_to(found["moses"])
        (root / "bin").symlink_to(found["mert"].resolve().parent)
        start = root / "start.ini"
        _with_absolute_paths(ini, root / "model", start).write()
        if not any(feature.kind == "PhraseDictionaryCompact" for feature in ini.features):
            start = _filtered(found["filter-model-given-input.pl"], start, root, step.logs)
        command: list[str | Path] = [found["mert-moses.pl"]]
        command += [root / "source", root / "reference", root / "moses", start, "--no-filter-phrase-table"]
        command += ["--working-dir", root / "mert", "--mertdir", root / "bin"]
        command += ["--predictable-seeds", "--return-best-dev", "--maximum-iterations", str(ROUNDS)]
        command += ["--random-restarts", str(_RESTARTS)]
        parallel = f" -threads {threads}" if threads > 1 else ""
        command += ["--decoder-flags", f"-xml-input exclusive -v 0{parallel}"]
        if threads > 1:
            command += ["--threads", str(threads)]
        shown = 0

        def count_rounds() -> None:
            nonlocal shown
            finished = len(list(root.glob("mert/run*.weights.txt")))
            advance(finished - shown)
            shown = finished

        with step.start(command, root) as wait:
            wait(count_rounds)
        advance(ROUNDS - shown)
        weights = _tuned_weights(root / "mert" / "moses.ini", ini, step)
    shutil.rmtree(work)
    return weights


def _filtered(script: Path, ini: Path, root: Path, logs: Path) -> Path:
    """Cut the text tables down to what the tuning set needs, and return the moses.ini that names the results.

    mert-moses.pl would give this script a relative path. The script completes that with `pwd`, which
    resolves the link that hides a path with spaces.
    """
    step = Step("Filtering the tables for tuning", script.stem, logs)
    step.run([script, root / "filtered", ini, root / "source"], root)
    if not (filtered := root / "filtered" / INI).is_file():
        raise step.failure(f"{script.name} wrote no {INI}")
    return filtered


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


def _with_absolute_paths(ini: MosesIni, model: Path, path: Path) -> MosesIni:
    """Make the paths of the models absolute, since mert-moses.pl changes directory before it starts Moses."""
    features = tuple(
        replace(feature, arguments={**feature.arguments, "path": str(model / feature.arguments["path"])})
        if "path" in feature.arguments
        else feature
        for feature in ini.features
    )
    return replace(ini, path=path, features=features)


def _tuned_weights(result: Path, start: MosesIni, step: Step) -> Weights:
    try:
        weights = read_ini(result).weights
    except EngineError as error:
        raise step.failure(f"mert-moses.pl left no usable weights ({error})") from None
    for name, initial in start.weights.items():
        if len(weights.get(name, ())) != len(initial):
            raise step.failure(f"mert-moses.pl left no weights for {name}")
    tuned = {name: weights[name] for name in start.weights if not name.startswith("UnknownWordPenalty")}
    if not any(map(any, tuned.values())):
        raise step.failure("mert-moses.pl set every weight to zero")
    return tuned
