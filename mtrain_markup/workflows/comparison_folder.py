"""What the folder of a comparison holds. docs/comparison.md describes it for users."""

import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from mtrain_markup.errors import InputError
from mtrain_markup.evaluation.comparison import Comparison
from mtrain_markup.formats.lines import read_lines
from mtrain_markup.formats.output import open_output
from mtrain_markup.markup.parsing import parse
from mtrain_markup.markup.segment import Segment

SETUP = "setup.json"
RESULTS = "results.json"
REPORT = "report.html"
ENGINES = "engines"
OUTPUTS = "outputs"
RAW_OUTPUTS = "outputs-no-repair"
TEST = "test"


def claim(folder: Path, setup: Mapping[str, Any], force: bool) -> bool:
    """Make the folder this comparison's, and say whether it was so already. Others' files are never touched."""
    setup = json.loads(json.dumps(setup))
    if (folder / SETUP).is_file():
        earlier = _read_json(folder / SETUP)
        if "package_version" not in earlier:
            raise InputError(f"{folder / SETUP} is not that of a comparison. Choose a new or empty folder.")
        if not force:
            if changed := [key.replace("_", " ") for key in setup if earlier.get(key) != setup[key]]:
                raise InputError(
                    f"{folder} holds a comparison that differs in: {', '.join(changed)}. "
                    "Choose another folder, or add --force to replace it."
                )
            return True
        for name in (RESULTS, REPORT):
            (folder / name).unlink(missing_ok=True)
        for name in (OUTPUTS, RAW_OUTPUTS, ENGINES):
            if (folder / name).exists():
                shutil.rmtree(folder / name)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} holds other files. Choose a new or empty folder for the comparison.")
    write_json(folder / SETUP, setup)
    return False


def write_text(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open_output(path) as stream:
        stream.write(text.encode())


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def write_segments(path: Path, segments: Iterable[str]) -> None:
    """A segment of an XLIFF or TMX file may hold line breaks, which become spaces."""
    write_text(path, "".join(segment.replace("\n", " ").replace("\r", " ") + "\n" for segment in segments))


def read_comparison(folder: Path, results: Mapping[str, Any] | None = None) -> Comparison:
    """The test set and the outputs that `results` names; by default, those of a finished comparison."""
    if results is None:
        if not (folder / RESULTS).is_file():
            raise InputError(f"{folder} has no {RESULTS}. Give the folder of a finished 'mtrain-markup compare'.")
        results = _read_json(folder / RESULTS)
    try:
        names = [f"{TEST}.{results[key]}" for key in ("source_language", "target_language")]
        outputs = {strategy: row["output"] for strategy, row in results["strategies"].items()}
        size, bare = results["corpus"]["test"], results["corpus"]["bare_native_code"]
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder / RESULTS} is damaged ({error!r}). Run the comparison again.") from None

    def read(name: str) -> Sequence[Segment]:
        segments = [parse(line, bare_native_code=bare) for line in read_lines(folder / name)]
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
