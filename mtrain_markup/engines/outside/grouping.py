"""Answering a batch with several calls, where a service takes some settings only for a whole call."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from mtrain_markup.engines.outside.text_engine import Answer, SpoiledBatch, TextRequest

Group = TypeVar("Group", bound=Hashable)


def in_groups(
    requests: Sequence[TextRequest],
    groups: Sequence[Group],
    call: Callable[[list[TextRequest], Group], Sequence[Answer]],
) -> Iterator[Answer]:
    """The answers in order, as they come. `groups` has an item for each request, and equal ones share a call."""
    answers: dict[Group, Iterator[Answer]] = {}
    for group in groups:
        if group not in answers:
            members = [request for request, own in zip(requests, groups, strict=True) if own == group]
            found = call(members, group)
            if len(found) != len(members):
                raise SpoiledBatch(f"gave {len(found)} answers for {len(members)}")
            answers[group] = iter(found)
        yield next(answers[group])
