"""Which model, method and aligner a transfer uses, given what was asked for and what the model has."""

from pathlib import Path

from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.errors import InputError
from mtrain_markup.placement import model as layout
from mtrain_markup.placement.methods import IN_PROCESS, LEARNED, NEURAL, SEQ2SEQ, check_method
from mtrain_markup.placement.model import PlacementModel


def model_folder(folder: Path) -> Path:
    if (folder / layout.MANIFEST).is_file():
        return folder
    if not (folder / engine_folder.MANIFEST).is_file():
        state = "is no model, or its training did not finish" if folder.exists() else "does not exist"
        raise InputError(f"{folder} {state}. Make a model with 'mtrain-markup train-transfer'.")
    if not engine_folder.has_placement_model(strategy := engine_folder.read_manifest(folder).strategy):
        raise InputError(
            f"{folder} was trained for {strategy} and has no placement model. Make one with "
            "'mtrain-markup train-transfer', or train the engine for learned-reinsertion."
        )
    return folder / engine_folder.PLACEMENT


def choose_method(asked: str | None, model: PlacementModel | None) -> str:
    own = model.method if model else LEARNED
    method = asked or own
    check_method(method)
    if method == SEQ2SEQ != own:
        raise InputError(
            f"The {method} method needs a model of its own. "
            f"Train one with 'train-transfer --method {method}', and give it with --model."
        )
    return method


def needs_encoder(aligner: str | None, method: str, model: PlacementModel | None, names_encoder: bool) -> bool:
    has_encoder = model is not None and model.has_encoder
    if model and model.ranker and has_encoder and method == LEARNED:
        if names_encoder or aligner == IN_PROCESS:
            raise InputError(
                "The model's learned method needs its own encoder. "
                "Leave out --aligner, --encoder and --encoder-layers, or choose another --method."
            )
        return True
    is_neural = aligner == NEURAL or (aligner is None and has_encoder)
    if names_encoder and not is_neural:
        raise InputError("--encoder and --encoder-layers are for --aligner neural.")
    return is_neural
