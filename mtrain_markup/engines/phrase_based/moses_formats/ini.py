"""Reading and writing moses.ini, and the names of the files in a model folder."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mtrain_markup import system
from mtrain_markup.errors import EngineError

INI = "moses.ini"
PHRASE_TABLE = "phrase-table.gz"
REORDERING_TABLE = "reordering-table.gz"
LANGUAGE_MODEL = "lm.arpa"

Weights = Mapping[str, tuple[float, ...]]  # by feature name


@dataclass(frozen=True)
class Feature:
    """A line of [feature], such as `KENLM name=LM0 path=lm.arpa`."""

    kind: str
    name: str  # given, or numbered after the kind as Moses does
    arguments: Mapping[str, str]

    def render(self) -> str:
        return " ".join([self.kind, *(f"{key}={value}" for key, value in self.arguments.items())])


@dataclass(frozen=True)
class MosesIni:
    path: Path
    settings: Mapping[str, tuple[str, ...]]  # the lines of every other section, by its name
    features: tuple[Feature, ...]
    weights: Weights

    def with_settings(self, settings: Mapping[str, tuple[str, ...]]) -> "MosesIni":
        return replace(self, settings={**self.settings, **settings})

    def with_weights(self, weights: Weights) -> "MosesIni":
        return replace(self, weights={**self.weights, **weights})

    def files(self) -> list[Path]:
        """This file, and each name under which a decoder may look for one of its models."""
        names = [feature.arguments["path"] for feature in self.features if "path" in feature.arguments]
        models = (folder / f"{name}{end}" for name in names for folder in self.model_folders() for end in ("", ".gz"))
        return [self.path, *models]

    def model_folders(self) -> tuple[Path, Path]:
        """What a relative model path starts from: the ini's folder, else the working directory."""
        return self.path.parent, Path()

    def render(self) -> str:
        sections = {
            **self.settings,
            "feature": [feature.render() for feature in self.features],
            "weight": [format_values(name, values) for name, values in self.weights.items()],
        }
        return "\n".join("\n".join([f"[{name}]", *lines, ""]) for name, lines in sections.items())

    def write(self) -> None:
        """Replace the file in one step, so that an interruption leaves the old one."""
        system.write_file(self.path, self.render().encode())


def read_ini(path: Path) -> MosesIni:
    try:
        return parse_ini(path.read_text(encoding="utf-8-sig"), path)
    except OSError as error:
        raise EngineError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError:
        raise EngineError(f"{path} is not a moses.ini: it is not UTF-8 text") from None


def parse_ini(text: str, path: Path) -> MosesIni:
    sections: dict[str, list[str]] = {}
    section = None
    for number, raw_line in enumerate(text.split("\n"), 1):
        line = raw_line.partition("#")[0].strip()
        if line.startswith("[") and line.endswith("]"):
            section = sections.setdefault(line[1:-1].strip(), [])
        elif line and section is None:
            raise EngineError(f"{path}, line {number}: expected a section such as [feature]")
        elif line and section is not None:
            section.append(line)
    features = _parse_features(sections.pop("feature", []))
    if not features:
        raise EngineError(f"{path} has no [feature] section; it must be in the format of Moses 2 or later")
    weights = parse_weights(" ".join(sections.pop("weight", [])), str(path))
    return MosesIni(path, {name: tuple(lines) for name, lines in sections.items()}, features, weights)


def _parse_features(lines: Iterable[str]) -> tuple[Feature, ...]:
    features = []
    unnamed: Counter[str] = Counter()
    for line in lines:
        kind, *pairs = line.split()
        arguments = {key: value for key, _, value in (pair.partition("=") for pair in pairs)}
        features.append(Feature(kind, arguments.get("name", f"{kind}{unnamed[kind]}"), arguments))
        unnamed[kind] += "name" not in arguments
    return tuple(features)


def parse_weights(text: str, origin: str) -> Weights:
    """Read `LM0= 0.5 TranslationModel0= 0.2 0.2 0.2 0.2`. Errors name the origin."""
    weights: dict[str, tuple[float, ...]] = {}
    name = None
    for word in text.split():
        if word.endswith("="):
            name = word[:-1]
            weights[name] = ()
            continue
        try:
            value = float(word)
        except ValueError:
            value = math.nan
        if name is None or not math.isfinite(value):
            raise EngineError(f"{origin}: expected weights such as 'LM0= 0.5', found {word!r}")
        weights[name] += (value,)
    return weights


def format_values(name: str, values: Sequence[float]) -> str:
    return " ".join([f"{name}=", *(f"{value:g}" for value in values)])


def untuned_ini(model: Path, order: int) -> MosesIni:
    """The standard model with Moses's initial weights, and the search that every back end uses."""
    return parse_ini(
        f"""
        [input-factors]
        0
        [mapping]
        0 T 0
        [distortion-limit]
        6
        [search-algorithm]
        1
        [cube-pruning-pop-limit]
        400
        [stack]
        200
        [feature]
        UnknownWordPenalty
        WordPenalty
        PhrasePenalty
        PhraseDictionaryMemory name=TranslationModel0 num-features=4 path={PHRASE_TABLE} \
            input-factor=0 output-factor=0 table-limit=20
        LexicalReordering name=LexicalReordering0 num-features=6 type=wbe-msd-bidirectional-fe-allff \
            input-factor=0 output-factor=0 path={REORDERING_TABLE}
        Distortion
        KENLM name=LM0 factor=0 path={LANGUAGE_MODEL} order={order}
        [weight]
        UnknownWordPenalty0= 1
        WordPenalty0= -1
        PhrasePenalty0= 0.2
        TranslationModel0= 0.2 0.2 0.2 0.2
        LexicalReordering0= 0.3 0.3 0.3 0.3 0.3 0.3
        Distortion0= 0.3
        LM0= 0.5
        """,
        model / INI,
    )
