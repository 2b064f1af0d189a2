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
_WARM_UP = 20  # steps
_COOLING = 0.4  # the last share of the steps, over which the rate falls to nothing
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
class Course:
    """`loss` takes the numbers of a batch's examples. `steps` is their usual number, which few examples lower.

    `rate` is relative to the size of each tensor's weights, which in T5 differ a thousandfold.
    """

    title: str
    lengths: Sequence[int]
    loss: Callable[[list[int]], torch.Tensor]
    batch: int
    steps: int
    rate: float


@dataclass
class _Standing:
    steps: int
    minutes: float
    done: int = 0
    seconds: float = 0.0


def fit(
    weights: Sequence[torch.Tensor], course: Course, schedule: Schedule, runtime: Runtime, progress: Progress
) -> int:
    """Give the number of steps taken. Unless the time ran out, asking for that many gives the same weights again."""
    scales = [max(float(tensor.detach().square().mean().sqrt()), _SMALLEST_SCALE) for tensor in weights]
    optimizer = torch.optim.Adam([{"params": [tensor]} for tensor in weights], betas=(0.9, 0.98), fused=True)
    planned = schedule.steps or min(course.steps, _MOST_EPOCHS * math.ceil(len(course.lengths) / course.batch))
    standing = _resume(schedule.checkpoint, weights, optimizer) or _Standing(planned, schedule.minutes)
    if standing.minutes != schedule.minutes:
        standing.steps, standing.minutes = planned, schedule.minutes
    budget, shown = 60 * schedule.minutes, 0
    started, saved = time.monotonic() - standing.seconds, standing.seconds
    with runtime.running(), progress.step(course.title, 100) as advance:
        for batch in islice(_batches(course, schedule.seed), standing.done, None):
            if standing.done >= standing.steps or (standing.done and standing.seconds >= budget):
                break
            rate = course.rate * _share_of_rate(standing.done, standing.steps)
            for group, scale in zip(optimizer.param_groups, scales, strict=True):
                group["lr"] = rate * scale
            with torch.autocast(runtime.device.type, torch.bfloat16, enabled=runtime.has_bfloat16):
                loss = course.loss(batch)
            if not math.isfinite(value := loss.item()):
                raise EngineError("The training diverged. Try another --seed, or another model.")
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            standing.done, standing.seconds = standing.done + 1, time.monotonic() - started
            logger.debug("Step %d of %d: loss %.4f", standing.done, standing.steps, value)
            if schedule.steps is None and standing.seconds >= (1 - _COOLING) * _SAFETY * budget:
                # The cooling starts with the next step, so no earlier one would have been different.
                standing.steps = min(standing.steps, math.ceil(standing.done / (1 - _COOLING)))
            is_last = standing.done == standing.steps
            if is_last or standing.seconds - saved >= min(_CHECKPOINT_SECONDS, budget / _FEWEST_CHECKPOINTS):
                _save(schedule.checkpoint, weights, optimizer, standing)
                saved = standing.seconds
            percent = min(100, int(100 * max(standing.done / standing.steps, standing.seconds / budget)))
            advance(percent - shown)
            shown = percent
    if standing.done < standing.steps:
        logger.warning(
            "The time ran out after %d of %d steps. For a better model, train again with --force and more --minutes.",
            standing.done,
            standing.steps,
        )
    elif standing.done < planned:
        logger.info(
            "The time allowed %d of the usual %d steps. '--steps %d' repeats them.",
            standing.done,
            planned,
            standing.done,
        )
    return standing.done


def _share_of_rate(done: int, steps: int) -> float:
    return min((done + 1) / _WARM_UP, 1.0, (steps - done) / (_COOLING * steps))


def _batches(course: Course, seed: int) -> Iterator[list[int]]:
    """Without end. Examples of like length go together, which spares the padding."""
    for epoch in count():
        chance = random.Random(f"{seed} {epoch}")
        order = chance.sample(range(len(course.lengths)), len(course.lengths))
        for start in range(0, len(order), _POOL * course.batch):
            pool = sorted(order[start : start + _POOL * course.batch], key=course.lengths.__getitem__)
            batches = [pool[first : first + course.batch] for first in range(0, len(pool), course.batch)]
            yield from chance.sample(batches, len(batches))


def _save(path: Path, weights: Sequence[torch.Tensor], optimizer: torch.optim.Adam, standing: _Standing) -> None:
    tensors = {f"{number}.weights": tensor.detach() for number, tensor in enumerate(weights)}
    for number, state in optimizer.state_dict()["state"].items():
        tensors |= {f"{number}.{name}": tensor for name, tensor in state.items()}
    try:
        with system.replacing(path) as unfinished:
            save_file(tensors, unfinished, {"standing": json.dumps(asdict(standing))})
    except SafetensorError as error:
        raise EngineError(f"Cannot write the checkpoint {path}: {error}.") from None


def _resume(path: Path, weights: Sequence[torch.Tensor], optimizer: torch.optim.Adam) -> _Standing | None:
    if not path.exists():
        return None
    states: dict[int, dict[str, torch.Tensor]] = {number: {} for number in range(len(weights))}
    try:
        with safe_open(path, "pt") as file:
            standing = _Standing(**json.loads(file.metadata()["standing"]))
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
    logger.info("Resuming the fine-tuning after step %d.", standing.done)
    return standing
