"""Get inline markup through translation. The names in `__all__` are the whole public interface."""

from mtrain_markup.engines.phrase_based.string_api import Masker, Reinserter
from mtrain_markup.errors import EngineError, InputError, MtrainMarkupError
from mtrain_markup.markup.result import Placement, Result
from mtrain_markup.progress import Progress
from mtrain_markup.version import __version__
from mtrain_markup.workflows.documents import DocumentSummary, UnitResult, translate_document
from mtrain_markup.workflows.train import TrainingSummary, train
from mtrain_markup.workflows.train_transfer import TransferSummary, train_transfer
from mtrain_markup.workflows.transfer import Tagger
from mtrain_markup.workflows.translate import Translator, load

__all__ = [
    "DocumentSummary",
    "EngineError",
    "InputError",
    "Masker",
    "MtrainMarkupError",
    "Placement",
    "Progress",
    "Reinserter",
    "Result",
    "Tagger",
    "TrainingSummary",
    "TransferSummary",
    "Translator",
    "UnitResult",
    "__version__",
    "load",
    "train",
    "train_transfer",
    "translate_document",
]
