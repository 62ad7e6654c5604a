"""Fits the table network, which detect/table_network.py runs, with PyTorch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.chance import pick
from training.descent import Checkpoint, Leg, descend, repeatable_torch
from training.tables import MATTERS, ROW_UNIT, STEPS, TARGET_UNIT, Example
from voice_oink.hearing.detect import table_network as shape
from voice_oink.hearing.detect.features import WIDTH
from voice_oink.hearing.detect.table_network import LATE, ONSETS, OWN, PROMPT
from voice_oink.hearing.dsp.layers import Weights

_WIDTH, _HIDDEN, _LAST_HIDDEN, _KEPT = 96, 128, 192, 24
_ROWS_A_BATCH = 5500  # Two such batches make a step.
# Short stretches make varied batches and teach a cold start. Long ones teach the slow average.
_STRETCHES = (160, 160, 160, 320, 900)


class Table(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(WIDTH, _WIDTH)
        widths = [2 * _WIDTH + shape.SHARED * (at % 2) for at in range(len(shape.LOOKS_BACK))]
        self.ups = nn.ModuleList(nn.Linear(width, _HIDDEN) for width in widths)
        self.downs = nn.ModuleList(nn.Linear(_HIDDEN, _WIDTH) for _ in widths)
        self.keep, self.recall = nn.Linear(_WIDTH, 2 * _KEPT), nn.Linear(_KEPT, _WIDTH)
        self.out = nn.Linear(4 * _WIDTH, _LAST_HIDDEN)
        self.last = nn.Linear(_LAST_HIDDEN, shape.OUTPUTS)
        self.last.bias.data[-(ONSETS.stop - ONSETS.start) :] = -7

    def forward(self, rows: Tensor) -> Tensor:
        """Shaped (steps, tables, microphones, features)."""
        values = self.first(rows)
        for at, (up, down, back) in enumerate(
            zip(self.ups, self.downs, shape.LOOKS_BACK, strict=True)
        ):
            seen = [values, _delayed(values, back)]
            if at % 2:
                seen.append(_loudest_other(values[..., : shape.SHARED]))
            values = values + down(up(torch.cat(seen, 3)).relu_())
            if at == shape.REMEMBERS_AFTER:
                values = values + self.recall(self._remembered(values))
        seen = [values, *(_delayed(values, back) for back in shape.LAST_LOOKS_BACK)]
        return self.last(self.out(torch.cat(seen, 3)).relu_())

    def _remembered(self, values: Tensor) -> Tensor:
        says, kept = self.keep(values).chunk(2, 3)
        fading = (1 - shape.FORGETS) ** torch.arange(len(values)).view(-1, 1, 1, 1)
        says = says.relu() / fading
        return (says * kept).cumsum(0) * fading / (says.cumsum(0) * fading + 1)

    def weights(self) -> Weights:
        named = {"in": self.first, "keep": self.keep, "recall": self.recall}
        named |= {"out.up": self.out, "out.down": self.last}
        for at, (up, down) in enumerate(zip(self.ups, self.downs, strict=True)):
            named |= {f"{at}.up": up, f"{at}.down": down}
        arrays = {name: layer.weight.T for name, layer in named.items()}
        arrays |= {f"{name}.bias": layer.bias for name, layer in named.items()}
        return {name: array.detach().numpy() for name, array in arrays.items()}


def _delayed(values: Tensor, steps: int) -> Tensor:
    return torch.cat([values.new_zeros(steps, *values.shape[1:]), values[:-steps]])


def _loudest_other(values: Tensor) -> Tensor:
    others = torch.full_like(values, -1)
    for shift in range(1, values.shape[2]):
        others = others + (values.roll(shift, 2) - others).relu()
    return others


def _loss(odds: Tensor, targets: Tensor) -> Tensor:
    """The late judgement counts most, and in it the onsets."""
    total = odds.new_zeros(())
    for back, judged, worth in (
        (PROMPT, odds[..., : OWN.stop], 0.4),
        (LATE, odds[..., OWN.stop :], 1),
    ):
        wanted, columns = targets[:-back], judged.shape[3]
        matters = wanted[..., MATTERS, None]
        weight = (matters > 0).float().repeat(1, 1, 1, columns)
        weight[..., shape.VOICE] *= 0.3
        weight[..., OWN] *= torch.where(matters > 0.9, 1.5, 0.2) / (OWN.stop - OWN.start)
        weight[..., ONSETS] *= 3
        total = total + worth * functional.binary_cross_entropy_with_logits(
            judged[back:], wanted[..., :columns], weight, reduction="sum"
        )
    return total / odds[..., 0].numel()


def batches(
    examples: Sequence[Example], rng: np.random.Generator
) -> Iterator[tuple[Tensor, Tensor]]:
    """Stretches of scenes that have as many microphones."""
    alike = defaultdict(list)
    for each in examples:
        alike[each.rows.shape[1]].append(each)
    shares = np.array([count * len(some) for count, some in alike.items()])
    while True:
        count, steps = rng.choice([*alike], p=shares / shares.sum()), pick(_STRETCHES, rng)
        firsts = rng.integers(-steps // 3, STEPS - steps, _ROWS_A_BATCH // count // steps).clip(0)
        chosen = [(pick(alike[count], rng), slice(first, first + steps)) for first in firsts]
        rows = np.stack([each.rows[part] for each, part in chosen], axis=1)
        targets = np.stack([each.targets[part] for each, part in chosen], axis=1)
        yield torch.from_numpy(rows) * ROW_UNIT, torch.from_numpy(targets) * TARGET_UNIT


def table_leg(before: Checkpoint | None, leg: Leg, *shards: list[Example]) -> Checkpoint:
    repeatable_torch()
    network, examples = Table(), [example for shard in shards for example in shard]

    def losses(rng: np.random.Generator) -> Iterator[Tensor]:
        for (rows, targets), (more, wanted) in zip(*[batches(examples, rng)] * 2, strict=True):
            yield _loss(network(rows), targets) + _loss(network(more), wanted)

    checkpoint = descend(network, losses, before, leg, rate=2e-3, decay=0.05)
    return checkpoint | {"weights": network.weights()}
