"""Seeds, checkpoints and the budget, on a clock that the test moves."""

from types import SimpleNamespace

import pytest
import torch

from mtrain_markup import EngineError
from mtrain_markup.neural import training_loop
from mtrain_markup.neural.runtime import Runtime
from mtrain_markup.progress import SILENT

POINTS = torch.arange(400.0).view(100, 4).sin()


@pytest.fixture
def fit(tmp_path, monkeypatch):
    def run(name, minutes=60, steps=None, seed=1, stop_at=None, seconds=lambda step: 10, scale=1):
        """The weights, the steps that it reports, and the seconds and batches that this run took."""
        weights, clock, batches = torch.ones(4, requires_grad=True), SimpleNamespace(now=0), []
        monkeypatch.setattr(training_loop, "time", SimpleNamespace(monotonic=lambda: clock.now))

        def loss(batch):
            if len(batches) == stop_at:
                raise KeyboardInterrupt
            batches.append(batch)
            clock.now += seconds(len(batches))
            return scale * ((POINTS[batch] * weights).sum(dim=1) - POINTS[batch, 0]).square().mean()

        task = training_loop.TrainingTask("", [number % 7 for number in range(100)], loss, 4, 100, 0.05)
        schedule = training_loop.Schedule(minutes, steps, seed, tmp_path / name)
        taken = training_loop.fit([weights], task, schedule, Runtime.choose("cpu", 1), SILENT)
        return SimpleNamespace(weights=weights.tolist(), steps=taken, seconds=clock.now, batches=batches)

    return run


def test_the_seed_decides_the_weights(fit):
    assert fit("a").weights == fit("b").weights != fit("c", seed=2).weights


def test_an_epoch_has_each_example_once_and_like_lengths_together(fit):
    batches = fit("a").batches[:25]
    assert sorted(number for batch in batches for number in batch) == list(range(100))
    assert all(len({number % 7 for number in batch}) <= 2 for batch in batches)


def test_a_resumed_run_ends_as_an_unbroken_one(fit):
    with pytest.raises(KeyboardInterrupt):
        fit("a", stop_at=40)
    resumed = fit("a")
    assert len(resumed.batches) == 100 - 36  # a checkpoint each minute
    assert resumed.weights == fit("b").weights


def test_the_budget_counts_the_time_before_a_stop(fit):
    with pytest.raises(KeyboardInterrupt):
        fit("a", minutes=10, stop_at=18)
    assert fit("a", minutes=10).seconds <= 600 - 180


def test_a_resumed_run_uses_a_larger_budget(fit):
    with pytest.raises(KeyboardInterrupt):
        fit("a", minutes=5, stop_at=25)
    assert fit("a", minutes=60).steps == 100


def test_a_short_budget_is_kept_and_its_steps_can_be_repeated(fit):
    cut = fit("a", minutes=5)
    assert 270 <= cut.seconds <= 300
    assert fit("b", steps=cut.steps).weights == cut.weights


def test_a_machine_that_slows_down_still_stops_in_time(fit, caplog):
    assert fit("a", minutes=5, seconds=lambda step: 10 if step < 20 else 30).seconds < 330
    assert "The time ran out" in caplog.text


def test_a_damaged_checkpoint_means_a_fresh_start(fit, tmp_path, caplog):
    (tmp_path / "a").write_bytes(b"cut short")
    assert fit("a").weights == fit("b").weights
    assert "damaged" in caplog.text


def test_a_loss_that_is_no_number_stops_the_training(fit):
    with pytest.raises(EngineError, match="diverged"):
        fit("a", scale=float("nan"))
