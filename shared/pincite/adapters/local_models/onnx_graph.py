"""Writes an ONNX model in memory. The onnx package does that too, but importing it would slow every `ask`.

The numbers given to `_field` are the field numbers of ONNX's Protocol Buffers schema, onnx.proto.
"""

import struct
from typing import Any

from numpy.typing import NDArray

_ELEMENT_TYPES = {"float32": 1, "int8": 3, "int64": 7}
_FORMAT_VERSION = 8
_OPERATOR_SETS = {"": 17, "com.microsoft": 1}


class OnnxGraph:
    """A graph with one input and one output, both of floats."""

    INPUT = "input"

    def __init__(self) -> None:
        self._parts: list[bytes] = []

    def add(self, operator: str, *inputs: str | NDArray[Any], **attributes: float) -> str:
        """Adds a node, and returns its output's name. An input is such a name, or a constant."""
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        domain, _, kind = operator.rpartition(".")
        node = [_field(1, name) for name in names] + [_field(4, kind), _field(7, domain)]
        node += [_field(5, _attribute(*each)) for each in attributes.items()]
        output = str(len(self._parts))
        self._parts.append(_field(7, _field(1, b"".join(node) + _field(2, output))))
        return output

    def serialized(self, output: str) -> bytes:
        of_floats = _field(2, _field(1, _field(1, _ELEMENT_TYPES["float32"])))
        ends = _field(11, _field(1, self.INPUT) + of_floats), _field(12, _field(1, output) + of_floats)
        sets = (_field(8, _field(1, name) + _field(2, version)) for name, version in _OPERATOR_SETS.items())
        # A reader merges the repeats of field 7 into one graph, which saves copying the weights here.
        return b"".join((_field(1, _FORMAT_VERSION), *sets, *self._parts, _field(7, b"".join(ends))))

    def _constant(self, array: NDArray[Any]) -> str:
        name, shape = str(len(self._parts)), b"".join(_field(1, size) for size in array.shape)
        header = shape + _field(2, _ELEMENT_TYPES[array.dtype.name]) + _field(8, name)
        self._parts.append(_field(7, _field(5, header + _field(9, array.tobytes()))))
        return name


def _attribute(name: str, value: float) -> bytes:
    kind, number = (2, 3) if isinstance(value, int) else (1, 2)
    return _field(1, name) + _field(20, kind) + _field(number, value)


def _field(number: int, value: float | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
