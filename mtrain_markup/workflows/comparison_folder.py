"""What the folder of a comparison holds. docs/guide/evaluation.md describes it for users."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from mtrain_markup import system
from mtrain_markup.engines import outside
from mtrain_markup.engines.phrase_based.engine_folder import MANIFEST
from mtrain_markup.engines.phrase_based.strategies import STRATEGIES
from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.comparison import Comparison
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.formats.output import open_output
from mtrain_markup.manifests import files_in
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment
from mtrain_markup.placement import model
from mtrain_markup.workflows.training.ownership import own_files, remove_files
from mtrain_markup.workflows.training.stage import discard_stage

SETUP = "setup.json"
RESULTS = "results.json"
REPORT = "report.html"
ENGINES = "engines"
OUTPUTS = "outputs"
RAW_OUTPUTS = "outputs-no-repair"
TEST = "test"
MODEL, ANSWERS = "model", "answers.jsonl"  # for an outside engine

_SETUP_KEYS = {"package_version", "source_language", "target_language", "test_set"}


def claim(folder: Path, setup: Mapping[str, Any], force: bool) -> bool:
    """Make the folder this comparison's, and say whether it was so already. Others' files are never touched."""
    setup = json.loads(json.dumps(setup))
    system.real_path(folder)  # refuses a loop of links
    if (folder / SETUP).is_file():
        earlier = _read_json(folder / SETUP)
        if not earlier.keys() >= _SETUP_KEYS:
            raise InputError(f"{folder / SETUP} is not that of a comparison. Choose a new or empty folder.")
        if not force:
            if changed := [key.replace("_", " ") for key in setup | earlier if earlier.get(key) != setup.get(key)]:
                raise InputError(
                    f"{folder} holds a comparison that differs in: {', '.join(changed)}. "
                    "Choose another folder, or add --force to replace it."
                )
            return True
        # A model that was trained here goes, unless this run names it as its own.
        before, now = earlier.get("placement_model"), setup.get("placement_model")
        has_model = (before is True or now is True) and now != str((folder / MODEL).resolve())
        _clear(folder, _file_names(earlier), _file_names(setup), has_model)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files. Choose a new or empty folder for the comparison.")
    write_json(folder / SETUP, setup)
    return False


def _file_names(setup: Mapping[str, Any]) -> list[str]:
    """List what a comparison in these languages may write, besides its setup, its models and the answers."""
    source, target = setup["source_language"], setup["target_language"]
    names = [RESULTS, REPORT, f"{TEST}.{source}", f"{TEST}.{target}"]
    strategies = outside.STRATEGIES if "outside_engine" in setup else STRATEGIES
    for outputs, strategy in product((OUTPUTS, RAW_OUTPUTS), strategies):
        names += [f"{outputs}/{strategy}.{target}", f"{outputs}/{strategy}.failures"]
    return names


def _clear(folder: Path, old: list[str], new: list[str], has_model: bool) -> None:
    """Remove an earlier comparison's files, and no others."""
    present = files_in(folder)
    obstacles = [folder / name for name in new if name not in old and name in present]
    trained = {f"{ENGINES}/{strategy}": MANIFEST for strategy in STRATEGIES}
    trained |= {MODEL: model.MANIFEST} if has_model else {}
    names = [name for name in present if name in old]
    for place, manifest in trained.items():
        own = own_files(folder / place, manifest)
        if (folder / place).is_symlink() or ((folder / place / manifest).exists() and not own):
            obstacles.append(folder / place)
        names += [f"{place}/{name}" for name in own]
    obstacles += [folder / name for name in (OUTPUTS, RAW_OUTPUTS, ENGINES) if (folder / name).is_symlink()]
    if obstacles:
        raise InputError(f"{obstacles[0]} is in the way, and is not from the earlier comparison. Move it.")
    for place in trained:
        discard_stage(folder / place)
    remove_files(folder, names)


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path) as stream:
        stream.write(text.encode())


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def write_segments(path: Path, segments: Iterable[str]) -> None:
    """Write one segment a line. Line breaks inside a segment, as XLIFF and TMX allow them, become spaces."""
    write_text(path, "".join(segment.replace("\n", " ").replace("\r", " ") + "\n" for segment in segments))


def read_comparison(folder: Path, results: Mapping[str, Any] | None = None) -> Comparison:
    """Read the test set and the outputs that `results` names, by default those of a finished comparison."""
    if results is None:
        if not (folder / RESULTS).is_file():
            raise InputError(f"{folder} has no {RESULTS}. Give the folder of a finished 'mtrain-markup compare'.")
        results = _read_json(folder / RESULTS)
    try:
        names = [f"{TEST}.{results[key]}" for key in ("source_language", "target_language")]
        outputs = {strategy: row["output"] for strategy, row in results["strategies"].items()}
        size, bare = results["corpus"]["test"], results["corpus"]["bare_native_code"]
        syntaxes = list(results.get("syntaxes", ()))
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{folder / RESULTS} is damaged. Run the comparison again.") from None

    def read(name: str) -> Sequence[Segment]:
        segments = [parse(line, syntaxes, bare_native_code=bare) for line in read_lines(folder / name)]
        if len(segments) != size:
            raise InputError(
                f"{folder / name} has {len(segments)} lines, not {size}. Delete it and run the comparison again."
            )
        return segments

    return Comparison(read(names[0]), read(names[1]), {strategy: read(name) for strategy, name in outputs.items()})


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise InputError(f"{path} is damaged. Run the comparison again, into a new folder.") from None
