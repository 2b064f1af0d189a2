"""Writing a graph in ONNX's format, which is a protocol buffer. The field numbers are those of onnx.proto.

The onnx package would do the same, but would take the extra past its size.
"""

import struct
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import DTypeLike, NDArray

_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
_FLOAT, _INT, _INTS = 1, 2, 7  # the types of attributes
_IR_VERSION, _OPERATOR_SETS = 8, {"": 17, "com.microsoft": 1}

Operand = str | NDArray[np.generic]  # the name of an input or of a node's result, or a constant


class OnnxGraph:
    def __init__(self, inputs: Mapping[str, DTypeLike]) -> None:
        self._fields = [_field(2, "encoder"), *(_field(11, _value(*each)) for each in inputs.items())]

    def add(self, operator: str, *operands: Operand, **attributes: float | Sequence[int]) -> str:
        """Add a node, and give its result's name. An operator outside the standard has its domain before a dot."""
        inputs = [_field(1, each if isinstance(each, str) else self._constant(each)) for each in operands]
        domain, _, kind = operator.rpartition(".")
        settings = [_field(5, _attribute(*each)) for each in attributes.items()]
        name = f"node{len(self._fields)}"
        self._fields.append(
            _field(1, b"".join([*inputs, _field(2, name), _field(4, kind), _field(7, domain), *settings]))
        )
        return name

    def model(self, output: str) -> bytes:
        graph = b"".join([*self._fields, _field(12, _value(output, np.float32))])
        sets = [_field(8, _field(1, domain) + _field(2, version)) for domain, version in _OPERATOR_SETS.items()]
        return b"".join([_field(1, _IR_VERSION), *sets, _field(7, graph)])

    def _constant(self, array: NDArray[np.generic]) -> str:
        name = f"constant{len(self._fields)}"
        header = [*(_field(1, size) for size in array.shape), _field(2, _TYPES[array.dtype.name]), _field(8, name)]
        self._fields.append(_field(5, b"".join([*header, _field(9, array.tobytes())])))
        return name


def _value(name: str, kind: DTypeLike) -> bytes:
    return _field(1, name) + _field(2, _field(1, _field(1, _TYPES[np.dtype(kind).name])))


def _attribute(name: str, value: float | Sequence[int]) -> bytes:
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, _INT)
    if isinstance(value, float):
        return _field(1, name) + _varint(2 << 3 | 5) + struct.pack("<f", value) + _field(20, _FLOAT)
    return _field(1, name) + b"".join(_field(8, each) for each in value) + _field(20, _INTS)


def _field(number: int, value: int | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(number: int) -> bytes:
    groups = [number >> shift & 0x7F for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])
