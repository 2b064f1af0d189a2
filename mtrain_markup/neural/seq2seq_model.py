"""A translation Transformer that writes a tagged target from a tagged source and the plain target."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from mtrain_markup.alignment.soft import Floats
from mtrain_markup.errors import EngineError, InputError
from mtrain_markup.neural import runtime as storage
from mtrain_markup.neural.embedding_rows import Lookup, learning_only_rows
from mtrain_markup.neural.model_names import locate
from mtrain_markup.neural.pieces import PieceTokenizer
from mtrain_markup.neural.runtime import Runtime
from mtrain_markup.neural.settings import SEQ2SEQ_FOLDER
from mtrain_markup.neural.training_loop import Schedule, TrainingTask, fit
from mtrain_markup.progress import Progress

Ids = Sequence[int]

# Elements are numbered in a cycle, so that each token is frequent enough to learn. Saved models depend on all this.
NUMBERS = 6
_LOOKALIKES = {"open": " (", "close": ")", "point": " *"}  # which a translation model already carries across
_SEPARATOR = "<markup:target>"

_BATCH, _USUAL_STEPS, _RATE = 16, 1000, 0.003
# The loss is a sampled softmax, since the whole vocabulary would take a quarter of the time.
_NEGATIVES = 1500


class Seq2SeqModel:
    """`tags` has the id of each kind of tag, by its element's number in the cycle."""

    def __init__(self, name: str, network: Any, tokenizer: Any, runtime: Runtime) -> None:
        self.name = name
        self._network, self._tokenizer, self._runtime = network, tokenizer, runtime
        self.divider, ids = PieceTokenizer(tokenizer), tokenizer.get_vocab()
        self.tags = {kind: [ids[_tag_token(kind, number)] for number in range(NUMBERS)] for kind in _LOOKALIKES}
        self.end: int = tokenizer.eos_token_id
        self.unknown: int = tokenizer.unk_token_id
        self.longest: int = min(getattr(network.config, "max_position_embeddings", 512), 512)
        self._separator = ids[_SEPARATOR]
        start = getattr(network.config, "decoder_start_token_id", None)
        self._start: int = self.end if start is None else start

    @classmethod
    def load(cls, folder: Path, runtime: Runtime) -> "Seq2SeqModel":
        network = storage.read_network(AutoModelForSeq2SeqLM, str(folder), runtime)
        try:
            return cls(str(folder), network, storage.read_tokenizer(str(folder), network.config), runtime)
        except KeyError:
            raise EngineError(f"The tokenizer in {folder} has no tags. Copy or train the model again.") from None

    @classmethod
    def from_translator(cls, name: str, seed: int, runtime: Runtime) -> "Seq2SeqModel":
        """Load a pretrained translation model, and add tokens for the tags."""
        name = locate(name, SEQ2SEQ_FOLDER)
        config = storage.read(AutoConfig, name)
        if not config.is_encoder_decoder or not getattr(config, "share_encoder_decoder_embeddings", True):
            raise InputError(f"{name} is no encoder-decoder with one vocabulary for both languages, as t5-small is.")
        tokenizer = storage.read_tokenizer(name, config)
        network = storage.read_network(AutoModelForSeq2SeqLM, name, runtime)
        models = {_SEPARATOR: (tokenizer.eos_token_id, NUMBERS)}
        for kind, lookalike in _LOOKALIKES.items():
            piece = tokenizer(f"a{lookalike}", add_special_tokens=False)["input_ids"][-1]
            models |= {_tag_token(kind, number): (piece, number) for number in range(NUMBERS)}
        new = {token: model for token, model in models.items() if token not in tokenizer.get_vocab()}
        tokenizer.add_tokens(list(new), special_tokens=True)
        sampler = torch.Generator().manual_seed(seed % 2**64)
        with torch.no_grad(), storage.quiet():
            if len(tokenizer) > len(network.get_input_embeddings().weight):
                network.resize_token_embeddings(len(tokenizer), mean_resizing=False)
            for table in dict.fromkeys([network.get_input_embeddings().weight, network.get_output_embeddings().weight]):
                numbers = torch.randn(NUMBERS + 1, table.shape[1], generator=sampler).to(table.device)
                for token, (piece, number) in new.items():
                    row = tokenizer.convert_tokens_to_ids(token)
                    table[row] = 0.8 * table[piece] + 0.6 * table[piece].std() * numbers[number]
        return cls(name, network, tokenizer, runtime)

    def save(self, folder: Path) -> None:
        storage.write(folder, self._network, self._tokenizer)

    def prompt(self, tagged_source: Ids, plain_target: Ids) -> list[int]:
        return [*tagged_source, self._separator, *plain_target, self.end]

    def scorer(self, prompt: Ids) -> Callable[[Ids], Floats]:
        """Return a function that reads a whole output, and gives every piece's log probability at each place."""
        with self._runtime.running(), torch.inference_mode():
            memory = self._network.get_encoder()(input_ids=self._runtime.padded([prompt], self.end)[0])

        def score(output: Ids) -> Floats:
            with self._runtime.running(), torch.inference_mode():
                written, _ = self._runtime.padded([[self._start, *output[:-1]]], self.end)
                logits = self._network(encoder_outputs=memory, decoder_input_ids=written, use_cache=False).logits
                scores: Floats = logits[0].log_softmax(-1).cpu().numpy()
                return scores

        return score

    def learn(self, examples: Sequence[tuple[Ids, Ids]], schedule: Schedule, progress: Progress) -> int:
        """Fine-tune the model on prompts and their outputs, and return the number of steps taken."""
        everything = [id for _, output in examples for id in output]
        always = {self._separator}.union(*self.tags.values())
        typical = _BATCH * len(everything) / len(examples)

        def loss(batch: list[int]) -> torch.Tensor:
            prompts, outputs = zip(*(examples[number] for number in batch), strict=True)
            sampler = random.Random(f"{schedule.seed} {batch}")
            negatives = sampler.choices(range(len(self._tokenizer)), k=_NEGATIVES) + sampler.choices(
                everything, k=_NEGATIVES
            )
            return self._loss(prompts, outputs, always.union(negatives, *prompts), head_rows) / typical

        lengths = [len(prompt) for prompt, _ in examples]
        task = TrainingTask("Teaching the Transformer to write tags", lengths, loss, _BATCH, _USUAL_STEPS, _RATE)
        with learning_only_rows(self._network, sorted(always)) as (trained, head_rows):
            return fit(trained, task, schedule, self._runtime, progress)

    def _loss(
        self, prompts: Sequence[Ids], outputs: Sequence[Ids], vocabulary: set[int], head_rows: Lookup
    ) -> torch.Tensor:
        read, mask = self._runtime.padded(prompts, self.end)
        wanted, counts = self._runtime.padded(outputs, self.end)
        written, _ = self._runtime.padded([[self._start, *output[:-1]] for output in outputs], self.end)
        head, states = self._network.get_output_embeddings(), []

        def intercept(_: Any, arguments: tuple[torch.Tensor]) -> tuple[torch.Tensor]:
            states.append(arguments[0])
            return (arguments[0][:, :0],)

        with head.register_forward_pre_hook(intercept):
            self._network(input_ids=read, attention_mask=mask, decoder_input_ids=written, use_cache=False)
        rows = torch.tensor(sorted(vocabulary), device=self._runtime.device)
        with torch.autocast(self._runtime.device.type, enabled=False):
            logits = states[0][counts].float() @ head_rows(rows).T
        for bias in (head.bias, getattr(self._network, "final_logits_bias", None)):
            logits = logits if bias is None else logits + bias.view(-1)[rows]
        return torch.nn.functional.cross_entropy(logits, torch.searchsorted(rows, wanted[counts]), reduction="sum")


def _tag_token(kind: str, number: int) -> str:
    return f"<markup:{kind}-{number}>"
