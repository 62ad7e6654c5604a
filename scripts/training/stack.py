"""The PyTorch twin of voice_oink/hearing/dsp/layers.py."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from voice_oink.hearing.dsp.layers import Weights

Item = TypeVar("Item")


class Stack(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(
        self,
        sample: Tensor,
        width: int,
        dilations: Sequence[int],
        outputs: int,
        dropout: float = 0.0,
        shift: float = 0.0,
    ) -> None:
        super().__init__()
        self.register_buffer("mean", sample.mean(0))
        self.register_buffer("spread", sample.std(0).clamp(min=0.1))
        self._dilations, self._dropout, self._shift = dilations, dropout, shift
        self.first = nn.Linear(sample.shape[1], width)
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)
        self.last = nn.Linear(width, outputs)
        nn.init.zeros_(self.last.weight)

    def _thinned(self, values: Tensor, share: float) -> Tensor:
        """Dropout that is the same all through a sound, which the next frame can't make good."""
        kept = functional.dropout(torch.ones_like(values[:, :1]), share, self.training)
        return values * kept

    def forward(self, rows: Tensor, inside: Tensor) -> Tensor:
        # A shift that lasts all through a sound is how a real voice differs from a synthetic one.
        shift = torch.randn_like(rows[:, :1]) * self._shift - self.mean / self.spread
        kept = self._thinned(torch.ones_like(shift), self._dropout)
        values = self.first(torch.addcmul(shift * kept, rows, kept / self.spread)).relu() * inside
        for layer, apart in zip(self.layers, self._dilations, strict=True):
            seen = self._thinned(values, self._dropout * 2 / 3)
            padded = functional.pad(seen, (0, 0, apart, apart))
            around = torch.cat([padded[:, : -2 * apart], seen, padded[:, 2 * apart :]], dim=2)
            values = values + layer(around).relu() * inside
        out: Tensor = self.last(self._thinned(values, self._dropout / 2))
        return out

    def weights(self) -> Weights:
        first = self.first.weight / self.spread
        arrays = {"in": first.T, "in.bias": self.first.bias - first @ self.mean}
        for name, layer in [*enumerate(self.layers), ("out", self.last)]:
            arrays[f"{name}"] = layer.get_parameter("weight").T
            arrays[f"{name}.bias"] = layer.get_parameter("bias")
        return {name: array.detach().numpy() for name, array in arrays.items()}


def padded(sounds: Iterable[np.ndarray]) -> tuple[Tensor, Tensor]:
    """The sounds' rows at one length, and which of those rows are real."""
    tensors = [torch.from_numpy(rows) for rows in sounds]
    rows = nn.utils.rnn.pad_sequence(tensors, True).float()
    lengths = torch.tensor([len(tensor) for tensor in tensors])
    return rows, (torch.arange(rows.shape[1]) < lengths[:, None])[..., None]


def batches(
    examples: Sequence[Item], lengths: Sequence[int], rows: int, rng: np.random.Generator
) -> Iterator[list[Item]]:
    """Examples of like length, in batches of about this many rows, without end."""
    while True:
        groups: list[list[Item]] = [[]]
        for at in np.argsort(np.multiply(lengths, rng.uniform(0.9, 1.1, len(lengths)))).tolist():
            if len(groups[-1]) * lengths[at] > rows:
                groups.append([])
            groups[-1].append(examples[at])
        yield from (groups[at] for at in rng.permutation(len(groups)))
