"""Training a few rows of a vocabulary's vectors. The gradient of all of them would take a third of the time."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

Lookup = Callable[[torch.Tensor], torch.Tensor]


@contextmanager
def learning_only_rows(network: Any, ids: Sequence[int]) -> Iterator[tuple[list[torch.Tensor], Lookup]]:
    """Train only the embeddings of `ids`, and write them into the network at the end.

    This yields the tensors to train, and a function that gives the output layer's vectors by id.
    """
    head = network.get_output_embeddings().weight
    tables = {
        table: table[list(ids)].detach().requires_grad_() for table in (network.get_input_embeddings().weight, head)
    }
    choice = torch.tensor(ids, device=head.device)

    def change(table: torch.Tensor, wanted: torch.Tensor) -> torch.Tensor:
        with torch.autocast(head.device.type, enabled=False):
            return torch.matmul((wanted[..., None] == choice).float(), tables[table] - table[choice])

    def add_change(module: Any, arguments: tuple[torch.Tensor], vectors: torch.Tensor) -> torch.Tensor:
        return vectors + change(module.weight, arguments[0]) * float(getattr(module, "embed_scale", 1))

    with ExitStack() as hooks:
        for name, module in network.named_modules():
            if name.endswith("embed_positions"):  # Marian's are not saved, but computed again on loading
                module.requires_grad_(False)
            if isinstance(module, torch.nn.Embedding) and module.weight in tables:
                hooks.enter_context(module.register_forward_hook(add_change))
        for table in tables:
            table.requires_grad_(False)
        others = [tensor for tensor in network.parameters() if tensor.requires_grad]
        yield [*others, *tables.values()], lambda wanted: head[wanted] + change(head, wanted)
    for table, rows in tables.items():
        table[choice] = rows.detach()
