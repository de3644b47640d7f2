"""Where the numbers of a group of networks lie in the GPU's memory, and the tiles that cover them.

Every width is padded with zeros to a multiple of `PAD`, so that loads are aligned. A padded unit
has no weights, so it stays zero and gets no gradient.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np

from regbench.core.arrays import Floats
from regbench.models.engine.network import Network, weight_count

PAD = 16
TILE = 64
"""The units, or the rows, that one program of a kernel works on."""
BLOCK = 1024
"""The elements that one program takes, where there is no matrix product."""


def padded(size: int, multiple: int = PAD) -> int:
    return size + -size % multiple


def pack(network: Network) -> Floats:
    """Return the head's parameters and then the layers', padded, as one vector."""
    vector = np.zeros(parameter_count(network), np.float32)
    vector[: network.head.size] = network.head.ravel()
    for source, target in zip(_arrays(network), _padded_views(vector, network), strict=True):
        target[:] = source
    return vector


def unpack(vector: Floats, like: Network) -> Network:
    head = vector[: like.head.size].reshape(like.head.shape).copy()
    weights = np.concatenate(list(_padded_views(vector, like)), axis=None)
    return replace(like, weights=weights, head=head)


def parameter_count(network: Network) -> int:
    weights = weight_count([*map(padded, network.widths)])
    return padded(padded(network.head.size) + weights, BLOCK)


def _arrays(network: Network) -> Iterator[Floats]:
    return (array for layer in network.layers() for array in layer)


def _padded_views(vector: Floats, like: Network) -> Iterator[Floats]:
    """Yield the parts of a packed vector that hold each real matrix and bias."""
    wide = Network(tuple(map(padded, like.widths)), vector[padded(like.head.size) :])
    for real, array in zip(_arrays(like), _arrays(wide), strict=True):
        yield array[tuple(map(slice, real.shape))]


class Tile(NamedTuple):
    """The part of one layer of one network that a program works on. Kernels read it by position."""

    member: int
    matrix: int
    """Where the layer's (outputs, inputs) matrix starts. Its bias follows."""
    source: int
    """Where the (rows, inputs) block of activations starts. Its gradient has the same place."""
    target: int
    inputs: int
    outputs: int
    first_input: int
    first_output: int
    units_below: int
    """The network's real units before this layer's, which number its draws. 0 in the last layer."""


class Layout:
    """The places of networks that have the same inputs and outputs, and any hidden layers.

    Each network has one row of a matrix of parameters. The activations are one vector: all the
    inputs, then all the outputs, then each hidden layer, with room for `rows` rows in each block.
    """

    def __init__(self, networks: Sequence[Network], rows: int) -> None:
        self._sizes = [*map(parameter_count, networks)]
        self.parameters = max(self._sizes)
        self.inputs, self.outputs = (padded(networks[0].widths[end]) for end in (0, -1))
        self.first_output = len(networks) * rows * self.inputs
        self.activations = self.first_output + len(networks) * rows * self.outputs
        self._depths: list[list[Tile]] = [
            [] for _ in range(max(len(n.widths) for n in networks) - 1)
        ]
        for member, network in enumerate(networks):
            self._add(member, network, rows)

    def forward(self) -> list[list[Tile]]:
        """List each depth's tiles of outputs, from the first layer up."""
        return [_tiles(layers, by_input=False, by_output=True) for layers in self._depths]

    def backward(self) -> list[list[Tile]]:
        """List each depth's tiles of inputs, from the last layer down to the second."""
        return [_tiles(layers, by_input=True, by_output=False) for layers in self._depths[:0:-1]]

    def weights(self) -> list[Tile]:
        """List the tiles of every matrix."""
        layers = [layer for depth in self._depths for layer in depth]
        return _tiles(layers, by_input=True, by_output=True)

    def blocks(self) -> list[tuple[int, int]]:
        """List the network and the start of every block of parameters."""
        return [
            (member, member * self.parameters + start)
            for member, size in enumerate(self._sizes)
            for start in range(0, size, BLOCK)
        ]

    def _add(self, member: int, network: Network, rows: int) -> None:
        widths = [*map(padded, network.widths)]
        blocks = [member * rows * self.inputs]
        for width in widths[1:-1]:
            blocks.append(self.activations)
            self.activations += rows * width
        blocks.append(self.first_output + member * rows * self.outputs)
        below = [*accumulate(network.widths[:-2]), 0]
        matrix = member * self.parameters + padded(network.head.size)
        for depth, (inputs, outputs) in enumerate(pairwise(widths)):
            places = matrix, blocks[depth], blocks[depth + 1]
            self._depths[depth].append(Tile(member, *places, inputs, outputs, 0, 0, below[depth]))
            matrix += outputs * (inputs + 1)


def _tiles(layers: Sequence[Tile], by_input: bool, by_output: bool) -> list[Tile]:
    return [
        layer._replace(first_input=first_input, first_output=first_output)
        for layer in layers
        for first_input, first_output in product(
            range(0, layer.inputs if by_input else 1, TILE),
            range(0, layer.outputs if by_output else 1, TILE),
        )
    ]
