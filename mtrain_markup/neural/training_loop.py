"""Fine-tuning a network within a time budget, so that it can be interrupted, resumed and repeated."""

import json
import logging
import math
import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import count, islice
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from mtrain_markup import system
from mtrain_markup.errors import EngineError
from mtrain_markup.neural.runtime import Runtime
from mtrain_markup.progress import Progress

logger = logging.getLogger(__name__)

_CHECKPOINT_SECONDS, _FEWEST_CHECKPOINTS = 60.0, 10
_MOST_EPOCHS = 10
_WARM_UP_STEPS = 20
_DECAY = 0.4  # the last share of the steps, over which the rate falls to nothing
_SAFETY = 0.97  # of the budget, since later steps may be slower than those that the plan rests on
_SMALLEST_SCALE = 0.01
_POOL = 32  # batches whose examples are sorted by length together


@dataclass(frozen=True)
class Schedule:
    """Without `steps`, the training takes its usual number, or as many as fit into `minutes`."""

    minutes: float
    steps: int | None
    seed: int
    checkpoint: Path


@dataclass(frozen=True)
class TrainingTask:
    """`loss` takes the indices of a batch's examples. `steps` is the usual number, which a small corpus lowers.

    The learning `rate` is relative to the size of each tensor's weights, which in T5 differ a thousandfold.
    """

    title: str
    lengths: Sequence[int]
    loss: Callable[[list[int]], torch.Tensor]
    batch: int
    steps: int
    rate: float


@dataclass
class _TrainingState:
    steps: int
    minutes: float
    done: int = 0
    seconds: float = 0.0


def fit(
    weights: Sequence[torch.Tensor], task: TrainingTask, schedule: Schedule, runtime: Runtime, progress: Progress
) -> int:
    """Train the weights, and return the number of steps taken.

    Unless the time ran out, asking for that many steps gives the same weights again.
    """
    scales = [max(float(tensor.detach().square().mean().sqrt()), _SMALLEST_SCALE) for tensor in weights]
    optimizer = torch.optim.Adam([{"params": [tensor]} for tensor in weights], betas=(0.9, 0.98), fused=True)
    planned = schedule.steps or min(task.steps, _MOST_EPOCHS * math.ceil(len(task.lengths) / task.batch))
    training = _resume(schedule.checkpoint, weights, optimizer) or _TrainingState(planned, schedule.minutes)
    if training.minutes != schedule.minutes:
        training.steps, training.minutes = planned, schedule.minutes
    budget, shown = 60 * schedule.minutes, 0
    started, saved = time.monotonic() - training.seconds, training.seconds
    with runtime.running(), progress.step(task.title, 100) as advance:
        for batch in islice(_batches(task, schedule.seed), training.done, None):
            if training.done >= training.steps or (training.done and training.seconds >= budget):
                break
            rate = task.rate * _learning_rate_factor(training.done, training.steps)
            for group, scale in zip(optimizer.param_groups, scales, strict=True):
                group["lr"] = rate * scale
            with torch.autocast(runtime.device.type, torch.bfloat16, enabled=runtime.has_bfloat16):
                loss = task.loss(batch)
            if not math.isfinite(value := loss.item()):
                raise EngineError("The training diverged. Try another --seed, or another model.")
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            training.done, training.seconds = training.done + 1, time.monotonic() - started
            logger.debug("Step %d of %d: loss %.4f", training.done, training.steps, value)
            if schedule.steps is None and training.seconds >= (1 - _DECAY) * _SAFETY * budget:
                # The decay starts with the next step, so no earlier one would have been different.
                training.steps = min(training.steps, math.ceil(training.done / (1 - _DECAY)))
            is_last = training.done == training.steps
            if is_last or training.seconds - saved >= min(_CHECKPOINT_SECONDS, budget / _FEWEST_CHECKPOINTS):
                _save(schedule.checkpoint, weights, optimizer, training)
                saved = training.seconds
            percent = min(100, int(100 * max(training.done / training.steps, training.seconds / budget)))
            advance(percent - shown)
            shown = percent
    if training.done < training.steps:
        logger.warning(
            "The time ran out after %d of %d steps. For a better model, train again with --force and more --minutes.",
            training.done,
            training.steps,
        )
    elif training.done < planned:
        logger.info(
            "The time allowed %d of the usual %d steps. '--steps %d' repeats them.",
            training.done,
            planned,
            training.done,
        )
    return training.done


def _learning_rate_factor(done: int, steps: int) -> float:
    return min((done + 1) / _WARM_UP_STEPS, 1.0, (steps - done) / (_DECAY * steps))


def _batches(task: TrainingTask, seed: int) -> Iterator[list[int]]:
    """Yield batches without end. Examples of like length go together, which saves padding."""
    for epoch in count():
        shuffler = random.Random(f"{seed} {epoch}")
        order = shuffler.sample(range(len(task.lengths)), len(task.lengths))
        for start in range(0, len(order), _POOL * task.batch):
            pool = sorted(order[start : start + _POOL * task.batch], key=task.lengths.__getitem__)
            batches = [pool[first : first + task.batch] for first in range(0, len(pool), task.batch)]
            yield from shuffler.sample(batches, len(batches))


def _save(path: Path, weights: Sequence[torch.Tensor], optimizer: torch.optim.Adam, training: _TrainingState) -> None:
    tensors = {f"{number}.weights": tensor.detach() for number, tensor in enumerate(weights)}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}.{name}": tensor for name, tensor in state.items()}
    try:
        with system.replacing(path) as unfinished:
            save_file(tensors, unfinished, {"training": json.dumps(asdict(training))})
    except SafetensorError as error:
        raise EngineError(f"Cannot write the checkpoint {path}: {error}.") from None


def _resume(path: Path, weights: Sequence[torch.Tensor], optimizer: torch.optim.Adam) -> _TrainingState | None:
    if not path.exists():
        return None
    states: dict[int, dict[str, torch.Tensor]] = {number: {} for number in range(len(weights))}
    try:
        with safe_open(path, "pt") as file:
            training = _TrainingState(**json.loads(file.metadata()["training"]))
            for key in file.keys():  # noqa: SIM118 (it is no mapping)
                number, name = key.split(".")
                states[int(number)][name] = file.get_tensor(key).clone()
        saved = [
            state.pop("weights").view(tensor.shape) for state, tensor in zip(states.values(), weights, strict=True)
        ]
    except (SafetensorError, KeyError, RuntimeError):
        logger.warning("The checkpoint %s is damaged, so the fine-tuning starts afresh.", path)
        return None
    for tensor, values in zip(weights, saved, strict=True):
        tensor.detach().copy_(values)
    optimizer.load_state_dict(
        optimizer.state_dict() | {"state": {key: state for key, state in states.items() if state}}
    )
    logger.info("Resuming the fine-tuning after step %d.", training.done)
    return training
