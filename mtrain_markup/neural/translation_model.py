"""A pretrained translation model as it is: Marian, T5, NLLB or M2M."""

import re
import threading
from collections.abc import Iterator, Sequence
from typing import Any

from transformers import AutoConfig, AutoModelForSeq2SeqLM

from mtrain_markup.errors import EngineError, InputError, SegmentError
from mtrain_markup.neural import runtime as storage
from mtrain_markup.neural.conversion import converted
from mtrain_markup.neural.language_codes import own_code
from mtrain_markup.neural.model_names import locate
from mtrain_markup.neural.runtime import Runtime
from mtrain_markup.neural.settings import TranslationChoices
from mtrain_markup.text.languages import base_language, closeness

_FAMILIES = ("marian", "m2m_100", "t5", "mt5")  # NLLB is of the second
_BATCH_PIECES = 1500  # of the sources, for each beam
_LONGEST = 512  # pieces, for a model that names no limit
_SPARE_PIECES = 16  # beyond the growth
_MOST_GROWTH = 3  # of a translation against its source; more is a model that repeats itself
_NLLB_CODE = re.compile(r"[a-z]{3}_[A-Z][a-z]{3}")


class TranslationModel:
    """Only one thread may run the model at a time. `runtime` is used only to load it."""

    def __init__(self, name: str, languages: tuple[str, str], choices: TranslationChoices, runtime: Runtime) -> None:
        self._name, self._lock = name, threading.Lock()
        location = locate(name, "")
        config = storage.read(AutoConfig, location)
        if config.model_type not in _FAMILIES:
            raise InputError(
                f"{name} is no translation model of the families Marian, NLLB, M2M and T5. "
                "Serve a language model with llama.cpp, Ollama or vLLM, and use openai:URL."
            )
        self._tokenizer = storage.read_tokenizer(location, config)
        self._prefix = self._own_prefix(config, languages) if choices.prefix is None else choices.prefix
        self._first_pieces = self._language_pieces(languages)
        network = storage.read_network(AutoModelForSeq2SeqLM, location, runtime, takes_checkpoint=True)
        self._beams = choices.beams or network.generation_config.num_beams or 1
        self._longest = getattr(config, "max_position_embeddings", None) or _LONGEST
        self._unwritten = set(self._tokenizer.all_special_ids) - {self._tokenizer.unk_token_id}
        with runtime.running():
            self._translator = converted(
                location, network, self._tokenizer, choices.device, choices.precision, runtime.threads
            )

    def _own_prefix(self, config: Any, languages: tuple[str, str]) -> str:
        """T5 is told its task in words, and a Marian model of several target languages by a mark such as >>deu<<."""
        source, target = map(base_language, languages)
        tasks = getattr(config, "task_specific_params", None) or {}
        pairs = {key.removeprefix("translation_"): task for key, task in tasks.items() if "_to_" in key}
        if task := pairs.get(f"{source}_to_{target}"):
            return str(task.get("prefix", ""))
        if pairs:
            known = ", ".join(pair.replace("_", " ") for pair in pairs)
            raise InputError(f"{self._name} translates {known}. For another pair, add --engine-option prefix=TEXT.")
        if config.model_type != "marian":
            return ""
        own = [getattr(self._tokenizer, side, None) or "" for side in ("source_lang", "target_lang")]
        sides = zip(own, languages, strict=True)
        if any(len(code) == 2 and not closeness(code, wanted, any_script=True) for code, wanted in sides):
            raise InputError(f"{self._name} translates from {' to '.join(own)}, not from {' to '.join(languages)}.")
        marks = [mark.strip("<>") for mark in self._tokenizer.supported_language_codes]
        return f">>{self._code(languages[1], marks)}<<" if marks else ""

    def _language_pieces(self, languages: tuple[str, str]) -> list[str]:
        """A multilingual model reads the source's language first, and is made to write the target's first."""
        ids = getattr(self._tokenizer, "lang_code_to_id", None) or {
            code: number for code, number in self._tokenizer.get_added_vocab().items() if _NLLB_CODE.fullmatch(code)
        }
        if not ids:
            return []
        source, target = (self._code(language, list(ids)) for language in languages)
        self._tokenizer.src_lang = source
        return [self._tokenizer.convert_ids_to_tokens(ids[target])]

    def _code(self, language: str, codes: list[str]) -> str:
        if not (code := own_code(language, codes)):
            raise InputError(f"{self._name} has no language '{language}'. Give --langs one of: {', '.join(codes)}.")
        return code

    def lacks(self, character: str) -> bool:
        with self._lock:
            return self._tokenizer.unk_token_id in self._tokenizer(character, add_special_tokens=False)["input_ids"]

    def translate(self, sentences: Sequence[str]) -> list[str | SegmentError]:
        too_long = SegmentError(f"a sentence is longer than the {self._longest} pieces that the model can read")
        translations: list[str | SegmentError] = [too_long] * len(sentences)
        with self._lock, storage.quiet():
            texts = [f"{self._prefix.strip()} {sentence}".strip() for sentence in sentences]
            rows = self._tokenizer(texts, verbose=False)["input_ids"]
            for batch in self._batches(rows):
                for index, translation in zip(batch, self._generate([rows[index] for index in batch]), strict=True):
                    translations[index] = translation
        return translations

    def _batches(self, rows: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        """Yield batches of rows of like length, since a batch takes as long as its longest row."""
        batch: list[int] = []
        for length, index in sorted((len(row), index) for index, row in enumerate(rows) if len(row) <= self._longest):
            if batch and length * (len(batch) + 1) * self._beams > _BATCH_PIECES:
                yield batch
                batch = []
            batch.append(index)
        if batch:
            yield batch

    def _generate(self, rows: Sequence[Sequence[int]]) -> Iterator[str | SegmentError]:
        most = min(_MOST_GROWTH * max(map(len, rows)) + _SPARE_PIECES, self._longest - 1)
        try:
            outputs = self._translator.translate_batch(
                list(map(self._tokenizer.convert_ids_to_tokens, rows)),
                [self._first_pieces] * len(rows) if self._first_pieces else None,
                beam_size=self._beams,
                max_input_length=0,
                max_decoding_length=most,
                return_end_token=True,
            )
        except RuntimeError as error:  # as when a GPU lacks memory or a library
            raise EngineError(f"The model {self._name} failed: {str(error).rstrip('.')}.") from None
        for output in outputs:
            ids = self._tokenizer.convert_tokens_to_ids(output.hypotheses[0][len(self._first_pieces) :])
            if ids[-1:] != [self._tokenizer.eos_token_id]:
                yield SegmentError("the model's answer did not come to an end")
            else:
                pieces = [piece for piece in ids if piece not in self._unwritten]
                text = self._tokenizer.decode(pieces, clean_up_tokenization_spaces=False)
                yield text.replace(self._tokenizer.unk_token or "\ufffd", "\ufffd")
