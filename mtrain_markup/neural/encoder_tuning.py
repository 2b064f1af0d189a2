"""Fine-tuning an encoder to find alike the words that a statistical aligner is sure to link."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch

from mtrain_markup.alignment.similarity import overlaps
from mtrain_markup.neural.encoder import Encoder
from mtrain_markup.neural.training_loop import Schedule, TrainingTask, fit
from mtrain_markup.progress import Progress
from mtrain_markup.text.tokens import Token

MOST_PAIRS = 20_000

_BATCH, _USUAL_STEPS, _RATE = 8, 400, 0.002
_TEMPERATURE = 0.07


class LinkedPair(NamedTuple):
    """This holds two texts, and those of their tokens that translate each other."""

    texts: tuple[str, str]
    links: Sequence[tuple[Token, Token]]


def tune(encoder: Encoder, pairs: Sequence[LinkedPair], schedule: Schedule, progress: Progress) -> int:
    """Train each linked piece to be nearer to its partners than to other pieces, and return the number of steps."""

    def loss(batch: list[int]) -> torch.Tensor:
        divided = [encoder.divide(text) for number in batch for text in pairs[number].texts]
        vectors, losses = encoder.vectors([ids for ids, _ in divided]), []
        for first, number in zip(range(0, len(divided), 2), batch, strict=True):
            source, target = (
                overlaps(tokens, side.ranges)
                for tokens, side in zip(zip(*pairs[number].links, strict=True), divided[first : first + 2], strict=True)
            )
            linked = torch.from_numpy(np.asarray(source.T @ target > 0)).to(encoder.runtime.device)
            with torch.autocast(encoder.runtime.device.type, enabled=False):
                scores = vectors[first] @ vectors[first + 1].T / _TEMPERATURE
            for rows, wanted in ((scores, linked), (scores.T, linked.T)):
                rows, wanted = rows[wanted.any(dim=1)], wanted[wanted.any(dim=1)]
                losses.append(rows.logsumexp(dim=1) - rows.masked_fill(~wanted, -torch.inf).logsumexp(dim=1))
        return torch.cat(losses).sum() / (100 * _BATCH)

    encoder.network.get_input_embeddings().requires_grad_(False)  # most of the weights, and little of the gain
    weights = [tensor for tensor in encoder.network.parameters() if tensor.requires_grad]
    lengths = [sum(map(len, pair.texts)) for pair in pairs]
    task = TrainingTask("Fine-tuning the encoder", lengths, loss, _BATCH, _USUAL_STEPS, _RATE)
    return fit(weights, task, schedule, encoder.runtime, progress)
