"""Linear layers that multiply 8-bit integers. PyTorch's own dynamic quantization is deprecated."""

import torch

from mtrain_markup.neural.runtime import cpu_has


class Int8Linear(torch.nn.Module):
    """Each input vector has a scale of its own, so a text's result does not depend on the others in its batch."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self._weights, scales = _quantized(layer.weight.detach())
        self._scales = scales.T
        self._bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.detach()

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        rows, scales = _quantized(vectors.reshape(-1, vectors.shape[-1]))
        products = torch._int_mm(rows, self._weights.T).float().mul_(scales)
        return torch.addcmul(self._bias, products, self._scales, out=products).view(*vectors.shape[:-1], -1)


def use_int8(network: torch.nn.Module) -> None:
    """Quantize the linear layers, if the processor has instructions for that. Elsewhere, float32 is faster."""
    if cpu_has("vnni") and hasattr(torch, "_int_mm"):
        for parent in list(network.modules()):
            for name, child in parent.named_children():
                if type(child) is torch.nn.Linear:
                    setattr(parent, name, Int8Linear(child))


def _quantized(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scales = rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-12) / 127
    return (rows / scales).round_().to(torch.int8), scales
