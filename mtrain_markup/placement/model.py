"""What a corpus taught about placing tags, and the folder that holds it. See docs/reference/engine-folder.md."""

import gzip
import json
import logging
import mmap
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mtrain_markup import system
from mtrain_markup.errors import EngineError
from mtrain_markup.manifests import blaming, check_folder, describe_files, files_in
from mtrain_markup.markup.syntaxes import check_syntaxes
from mtrain_markup.neural.settings import ENCODER
from mtrain_markup.placement.built_in import built_in_weights
from mtrain_markup.placement.confidence import UNSUPERVISED_WEIGHTS, Weights
from mtrain_markup.placement.evidence import TOKENIZATIONS, Lexicon
from mtrain_markup.placement.learned.glossary import Glossary, GlossaryEntry
from mtrain_markup.placement.learned.method import USUAL_TRUST, LearnedPlacement
from mtrain_markup.placement.learned.ranker import Ranker
from mtrain_markup.placement.methods import LEARNED, UNSUPERVISED, Method, check_method
from mtrain_markup.placement.projection.method import Projection
from mtrain_markup.text.subwords import Subwords
from mtrain_markup.version import __version__

logger = logging.getLogger(__name__)

FORMAT_VERSION = 4
_BY_SYLLABLE = 3  # the first format whose Korean stems are syllables
MANIFEST = "transfer.json"
CORPUS = "corpus.txt.gz"

_SUBWORDS = "subwords.model"
_RANKER = "ranker.npz"
_GLOSSARY = "glossary.json"
_REMEDY = "Copy or train the model again."


@dataclass(frozen=True)
class PlacementModel:
    """Holds what training learned about placing tags between two languages.

    `method` is the default method, and `weights` turn each method's features into confidences.
    With `has_encoder`, those weights and the ranker learned from the neural aligner's evidence.
    `trust` is the weight of the ranker beside the built-in one.
    With `has_own_shortlist`, it has learned from all of a tag's places, and may choose one that the other rules out.
    `syntaxes` are the optional ones in which the corpus was read. Whoever uses the model reads them too.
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
    syntaxes: frozenset[str] = frozenset()

    def weights_for(self, method: str, has_encoder: bool) -> Weights:
        if method in self.weights:
            return self.weights[method]
        if method in UNSUPERVISED:
            return UNSUPERVISED_WEIGHTS
        return built_in_weights(has_encoder, self.lexicon.subwords.by_script)

    def save(self, folder: Path, details: Mapping[str, Any]) -> None:
        """Write the model's files. The manifest comes last, and also lists the files that the folder had already."""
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
            "syntaxes": sorted(self.syntaxes),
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
                check_syntaxes(manifest.get("syntaxes", ())),  # Formats 1 to 3 did not record them.
            )


def method_named(name: str, model: PlacementModel | None) -> Method:
    """Construct the learned method, with the model's ranker if it has one, or an unsupervised method."""
    if name != LEARNED:
        return Projection(name)
    return LearnedPlacement(model.ranker, model.trust, model.has_own_shortlist) if model else LearnedPlacement()


def corpus_line(source: Sequence[str], target: Sequence[str]) -> bytes:
    """Write a pair's subwords as a line of the stored corpus, with a tab between the sides."""
    return f"{' '.join(source)}\t{' '.join(target)}\n".encode(errors="replace")


def read_corpus(folder: Path) -> Iterator[tuple[list[str], list[str]]]:
    """Read the subwords of the stored corpus, for fast_align, which keeps no model and can only learn from text."""
    if not (folder / CORPUS).exists():  # `load` has refused a folder that lost it
        logger.warning(
            "%s was trained with --no-memory, so fast_align learns from the input alone, and does badly if that is "
            "small. Leave out --aligner to use the word links that the model has learned.",
            folder,
        )
        return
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


def _read_terms(path: Path) -> dict[str, GlossaryEntry]:
    with blaming(path, _REMEDY):
        return {term: GlossaryEntry._make(entry) for term, entry in json.loads(path.read_bytes()).items()}


def _read_ranker(path: Path) -> Ranker:
    try:
        return Ranker.read(path.read_bytes())
    except Exception:  # zipfile and numpy have many ways to say so
        raise EngineError(f"{path} is damaged. {_REMEDY}") from None
