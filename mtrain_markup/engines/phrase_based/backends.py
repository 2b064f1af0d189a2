"""The back ends, by name. Each is imported only when it is used."""

from pathlib import Path

from mtrain_markup.engines.phrase_based.base import Backend, Decoder
from mtrain_markup.errors import InputError

BACKENDS = ("embedded", "moses")


def check_backend(name: str) -> None:
    if name not in BACKENDS:
        raise InputError(f"There is no back end '{name}'. Choose one of: {', '.join(BACKENDS)}.")


def backend_class(name: str) -> type[Backend]:
    check_backend(name)
    if name == "moses":
        from mtrain_markup.engines.phrase_based.moses.backend import MosesBackend

        return MosesBackend
    from mtrain_markup.engines.phrase_based.embedded.backend import EmbeddedBackend

    return EmbeddedBackend


def open_decoder(name: str, ini: Path, threads: int) -> Decoder:
    check_backend(name)
    if name == "moses":
        from mtrain_markup.engines.phrase_based.moses.decoder import MosesDecoder

        return MosesDecoder(ini, threads)
    from mtrain_markup.engines.phrase_based.embedded.decoder import EmbeddedDecoder

    return EmbeddedDecoder(ini)
