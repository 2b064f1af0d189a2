"""Get inline markup through translation. The names in `__all__` are the whole public interface."""

from importlib import import_module
from typing import TYPE_CHECKING

from mtrain_markup.errors import EngineError, InputError, MtrainMarkupError
from mtrain_markup.version import __version__

__all__ = [
    "SUFFIXES",
    "CheckedSegment",
    "DocumentSummary",
    "EngineError",
    "InputError",
    "Masker",
    "MemorySummary",
    "MtrainMarkupError",
    "NearMatch",
    "Placement",
    "Problem",
    "Progress",
    "Reinserter",
    "RepairedSegment",
    "Result",
    "Review",
    "ReviewPage",
    "Tagger",
    "Termbase",
    "TrainingSummary",
    "TransferSummary",
    "Translator",
    "UnitResult",
    "__version__",
    "check",
    "check_files",
    "closeness",
    "load",
    "load_terms",
    "output_name",
    "remember",
    "repair",
    "repair_files",
    "repair_segments",
    "train",
    "train_transfer",
    "translate_document",
]

# Each is imported when it is first used, so that the command line and its workers start quickly.
_MODULES = {
    "Masker": "compat.string_api",
    "Reinserter": "compat.string_api",
    "SUFFIXES": "formats.table",
    "output_name": "formats.table",
    "NearMatch": "markup.result",
    "Placement": "markup.result",
    "Problem": "markup.result",
    "Result": "markup.result",
    "Progress": "progress",
    "closeness": "text.languages",
    "CheckedSegment": "workflows.check",
    "check": "workflows.check",
    "check_files": "workflows.check",
    "DocumentSummary": "workflows.document_work",
    "UnitResult": "workflows.document_work",
    "translate_document": "workflows.documents",
    "MemorySummary": "workflows.memories",
    "remember": "workflows.memories",
    "Termbase": "text.terms",
    "load_terms": "workflows.terms",
    "RepairedSegment": "workflows.repair",
    "repair": "workflows.repair",
    "repair_files": "workflows.repair",
    "repair_segments": "workflows.repair",
    "Review": "workflows.review.session",
    "ReviewPage": "workflows.review_page",
    "TrainingSummary": "workflows.train",
    "train": "workflows.train",
    "TransferSummary": "workflows.train_transfer",
    "train_transfer": "workflows.train_transfer",
    "Tagger": "workflows.transfer",
    "Translator": "workflows.translate",
    "load": "workflows.translate",
}

if TYPE_CHECKING:
    from mtrain_markup.compat.string_api import Masker, Reinserter
    from mtrain_markup.formats.table import SUFFIXES, output_name
    from mtrain_markup.markup.result import NearMatch, Placement, Problem, Result
    from mtrain_markup.progress import Progress
    from mtrain_markup.text.languages import closeness
    from mtrain_markup.text.terms import Termbase
    from mtrain_markup.workflows.check import CheckedSegment, check, check_files
    from mtrain_markup.workflows.document_work import DocumentSummary, UnitResult
    from mtrain_markup.workflows.documents import translate_document
    from mtrain_markup.workflows.memories import MemorySummary, remember
    from mtrain_markup.workflows.repair import RepairedSegment, repair, repair_files, repair_segments
    from mtrain_markup.workflows.review.session import Review
    from mtrain_markup.workflows.review_page import ReviewPage
    from mtrain_markup.workflows.terms import load_terms
    from mtrain_markup.workflows.train import TrainingSummary, train
    from mtrain_markup.workflows.train_transfer import TransferSummary, train_transfer
    from mtrain_markup.workflows.transfer import Tagger
    from mtrain_markup.workflows.translate import Translator, load
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
