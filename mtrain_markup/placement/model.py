"""What a corpus taught about placing tags, and the folder that holds it. See docs/reference/engine-folder.md."""

import gzip
import json
import mmap
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mtrain_markup import system
from mtrain_markup.errors import EngineError
from mtrain_markup.manifests import blaming, check_folder, describe_files, files_in
from mtrain_markup.neural import ENCODER
from mtrain_markup.placement.built_in import built_in_weights
from mtrain_markup.placement.confidence import UNSUPERVISED_WEIGHTS, Weights
from mtrain_markup.placement.evidence import TOKENIZATIONS, Lexicon
from mtrain_markup.placement.learned.glossary import Glossary, Term
from mtrain_markup.placement.learned.method import USUAL_TRUST, LearnedPlacement
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.methods import LEARNED, UNSUPERVISED, Method, check_method
from mtrain_markup.placement.projection.method import Projection
from mtrain_markup.text.subwords import Subwords
from mtrain_markup.version import __version__

FORMAT_VERSION = 3
_BY_SYLLABLE = 3  # the first format whose Korean stems are syllables
MANIFEST = "transfer.json"
CORPUS = "corpus.txt.gz"

_SUBWORDS = "subwords.model"
_RANKER = "ranker.npz"
_GLOSSARY = "glossary.json"
_REMEDY = "Copy or train the model again."


@dataclass(frozen=True)
class PlacementModel:
    """`method` is the best one that the corpus allowed. `weights` rate each method's proposals.

    With `has_encoder`, those weights and the ranker learned from the neural aligner's evidence.
    `trust` is the share of the say that the ranker has beside the built-in one.
    With `has_own_shortlist`, it has learned from all of a tag's places, and may choose one that the other rules out.
    """

    languages: tuple[str, str]
    method: str
    lexicon: Lexicon
    ranker: Ranker | None = None
    weights: Mapping[str, Weights] = field(default_factory=dict)
    copied_labels: frozenset[str] = frozenset()
    glossary: Glossary = field(default_factory=Glossary)
    has_encoder: bool = False
    trust: float = USUAL_TRUST
    has_own_shortlist: bool = False

    def weights_for(self, method: str, has_encoder: bool) -> Weights:
        if method in self.weights:
            return self.weights[method]
        return UNSUPERVISED_WEIGHTS if method in UNSUPERVISED else built_in_weights(has_encoder)

    def save(self, folder: Path, details: Mapping[str, Any]) -> None:
        """Into a folder that already has the corpus. The manifest comes last: without it, a folder is unfinished."""
        (folder / _SUBWORDS).write_bytes(self.lexicon.subwords.model)
        for tokenization, counts in zip(TOKENIZATIONS, self.lexicon.counts, strict=True):
            (folder / f"{tokenization}.counts").write_bytes(counts)
        if self.ranker:
            with (folder / _RANKER).open("wb") as stream:
                self.ranker.write(stream)
        (folder / _GLOSSARY).write_bytes(json.dumps(self.glossary.terms).encode() + b"\n")
        manifest = {
            "format_version": FORMAT_VERSION,
            "package_version": __version__,
            "source_language": self.languages[0],
            "target_language": self.languages[1],
            "method": self.method,
            **details,
            "copied_elements": sorted(self.copied_labels),
            "glossary_elements": sorted(self.glossary.labels),
            "trust": self.trust,
            "own_shortlist": self.has_own_shortlist,
            "confidence_weights": self.weights,
            **describe_files(folder, (name for name in files_in(folder) if name != MANIFEST)),
        }
        system.write_file(folder / MANIFEST, json.dumps(manifest, indent=2).encode() + b"\n")

    @classmethod
    def load(cls, folder: Path) -> "PlacementModel":
        with blaming(folder / MANIFEST, _REMEDY):
            manifest = json.loads((folder / MANIFEST).read_bytes())
            check_folder(folder, manifest, FORMAT_VERSION, _REMEDY)
            counts = [_mapped(folder / f"{tokenization}.counts") for tokenization in TOKENIZATIONS]
            weights = {method: tuple(map(float, row)) for method, row in manifest["confidence_weights"].items()}
            check_method(manifest["method"])
            if any(len(row) < len(UNSUPERVISED_WEIGHTS) for row in weights.values()):
                raise ValueError("confidence_weights")
            return cls(
                (str(manifest["source_language"]), str(manifest["target_language"])),
                manifest["method"],
                Lexicon(_read_subwords(folder / _SUBWORDS, manifest["format_version"] >= _BY_SYLLABLE), counts),
                _read_ranker(folder / _RANKER) if _RANKER in manifest["sizes"] else None,
                weights,
                frozenset(manifest["copied_elements"]),
                Glossary(_read_terms(folder / _GLOSSARY), frozenset(manifest["glossary_elements"])),
                ENCODER in manifest,
                float(manifest.get("trust", USUAL_TRUST)),
                bool(manifest.get("own_shortlist", manifest["format_version"] < 3)),  # those had no built-in ranker
            )


def method_named(name: str, model: PlacementModel | None) -> Method:
    """The learned method, or an unsupervised one."""
    if name != LEARNED:
        return Projection(name)
    return LearnedPlacement(model.ranker, model.trust, model.has_own_shortlist) if model else LearnedPlacement()


def corpus_line(source: Sequence[str], target: Sequence[str]) -> bytes:
    """A pair's subwords, kept for an outside aligner, which can only learn from text. A tab parts the sides."""
    return f"{' '.join(source)}\t{' '.join(target)}\n".encode(errors="replace")


def read_corpus(folder: Path) -> Iterator[tuple[list[str], list[str]]]:
    try:
        with gzip.open(folder / CORPUS) as lines:
            for line in lines:
                source, _, target = line.decode().partition("\t")
                yield source.split(), target.split()
    except (OSError, EOFError, zlib.error, UnicodeDecodeError):
        raise EngineError(f"{folder / CORPUS} is damaged. {_REMEDY}") from None


def _mapped(path: Path) -> mmap.mmap:
    with blaming(path, _REMEDY), path.open("rb") as stream:
        return system.map_file(stream)


def _read_subwords(path: Path, by_syllable: bool) -> Subwords:
    try:
        return Subwords(path.read_bytes(), by_syllable)
    except (OSError, EngineError):
        raise EngineError(f"{path} is damaged. {_REMEDY}") from None


def _read_terms(path: Path) -> dict[str, Term]:
    with blaming(path, _REMEDY):
        return {term: Term._make(entry) for term, entry in json.loads(path.read_bytes()).items()}


def _read_ranker(path: Path) -> Ranker:
    try:
        return Ranker.read(path.read_bytes())
    except Exception:  # zipfile and numpy have many ways to say so
        raise EngineError(f"{path} is damaged. {_REMEDY}") from None
