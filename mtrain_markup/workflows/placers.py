"""Opening a placer: its model, method and aligner, given what was asked for and what the model has."""

from collections.abc import Sequence
from pathlib import Path

from mtrain_markup import neural
from mtrain_markup.alignment.fast_align import FastAlignAligner
from mtrain_markup.engines.phrase_based import engine_folder
from mtrain_markup.errors import InputError
from mtrain_markup.neural.settings import ENCODER, SEQ2SEQ_FOLDER
from mtrain_markup.placement import model as layout
from mtrain_markup.placement.methods import (
    ALIGNERS,
    FALLBACK_METHOD,
    FAST_ALIGN,
    IN_PROCESS,
    LEARNED,
    NEURAL,
    SEARCHES,
    SEQ2SEQ,
    check_choice,
    check_method,
)
from mtrain_markup.placement.model import PlacementModel, method_named
from mtrain_markup.placement.placer import Placer
from mtrain_markup.placement.seq2seq.method import Seq2SeqPlacement
from mtrain_markup.progress import SILENT, Progress
from mtrain_markup.system import Location
from mtrain_markup.text.languages import closeness


def open_placer(
    model: Location | None = None,
    *,
    languages: tuple[str, str] | None = None,
    method: str | None = None,
    aligner: str | None = None,
    encoder: Location | None = None,
    encoder_layers: int | None = None,
    search: str | None = None,
    device: str = "auto",
    threads: int = 1,
    progress: Progress = SILENT,
) -> Placer:
    """The arguments are those of `Tagger`."""
    for kind, name, choices in (
        ("aligner", aligner, ALIGNERS),
        ("search", search, SEARCHES),
        ("device", device, neural.DEVICES),
    ):
        if name is not None:
            check_choice(kind, name, choices)
    folder = None if model is None else model_folder(Path(model))
    loaded = PlacementModel.load(folder) if folder else None
    # Whoever brings links and nothing else wants them followed, and the learned method only takes them as a guide.
    follows_links = method is None and loaded is None
    placer = Placer(loaded, model_folder=folder, threads=threads, progress=progress, follows_links=follows_links)
    check_languages(placer, languages)
    if aligner == FAST_ALIGN:
        placer.outside_aligner = FastAlignAligner(threads, progress)
    method = choose_method(FALLBACK_METHOD if placer.outside_aligner and follows_links else method, loaded)
    if search and method != SEQ2SEQ:
        raise InputError(f"--search is for --method seq2seq, and the method is {method}.")
    if needs_encoder(aligner, method, loaded, names_encoder=(encoder, encoder_layers) != (None, None)):
        own = folder / ENCODER if folder and loaded and loaded.has_encoder else None
        placer.compare = neural.load_aligner(encoder or own, encoder_layers, device, threads, progress)
    if folder and method == SEQ2SEQ:
        network = neural.load_seq2seq(folder / SEQ2SEQ_FOLDER, device, threads, progress)
        placer.method = Seq2SeqPlacement(network, search or SEARCHES[0])
        placer.threads = 1  # The network's own threads use the cores.
    else:
        placer.method = method_named(method, loaded)
    return placer


def check_languages(placer: Placer, languages: Sequence[str | None] | None) -> None:
    """Refuses a text in other languages than those of the placer's model. A file may name only one."""
    if not (placer.model and languages):
        return
    known = placer.model.languages
    if any(code and not closeness(code, own) for code, own in zip(languages, known, strict=True)):
        named = " ".join(f"{word} {code}" for word, code in zip(("from", "to"), languages, strict=True) if code)
        raise InputError(
            f"{placer.model_folder} places tags from {' to '.join(known)}, not {named}. "
            "Train a model for that direction, or leave out --model."
        )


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
