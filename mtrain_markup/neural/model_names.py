"""Where a pretrained model is: in a folder, or under a name on the Hugging Face hub."""

from pathlib import Path

from mtrain_markup.errors import EngineError, InputError

# The hub has moved these, and not every mirror of it follows the move.
_FULL_NAMES = {
    "bert-base-multilingual-cased": "google-bert/bert-base-multilingual-cased",
    "xlm-roberta-base": "FacebookAI/xlm-roberta-base",
    "t5-small": "google-t5/t5-small",
    "t5-base": "google-t5/t5-base",
}


def locate(name: str, part: str) -> str:
    """Return a folder's absolute path, or a name on the hub. A model of ours has its network in the folder `part`."""
    if name and Path(name).is_dir():
        return str(Path(name, part if Path(name, part, "config.json").is_file() else "").resolve())
    if Path(name).exists() or name.startswith((".", "/", "~")) or name.count("/") > 1 or not name:
        raise InputError(f"'{name}' is neither a folder nor a model's name on the Hugging Face hub.")
    return _FULL_NAMES.get(name, name)


def unloadable(name: str, error: Exception) -> EngineError:
    reason = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
    return EngineError(
        f"Cannot load the model {name}: {reason}. It must be a folder, or a name on the Hugging Face hub that "
        "this machine can reach, with a tokenizer and weights as safetensors."
    )
