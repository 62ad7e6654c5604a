"""Claiming a microphone by shouting into it."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from voice_oink.block import Block
from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS
from voice_oink.hearing.calibration import Calibration
from voice_oink.sound.devices import Device, Input
from voice_oink.sound.live import LiveSource
from voice_oink.store.calibration import Socket
from voice_oink.table.calibrate import Check, State

MOST_CHANNELS = 16

ALIKE_DB = 3.0
"""Inputs this near in level are one microphone: a laptop's pair, or one device under two names."""


class ShoutFinder:
    """Finds the input that the first shout was made into. A click or a clap is no shout."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        self._inputs = inputs
        self._shouts = Calibration(len(inputs))
        self._check = Check(sockets(inputs), None)

    def hear(self, block: Block) -> tuple[Input, State] | None:
        """The input and how the shout came through, once it has ended."""
        self._shouts.add(block.samples)
        self._check.hear(block)
        for at, shout in enumerate(self._shouts.latest):
            if shout:
                first_alike = int((shout.level >= shout.level.max() - ALIKE_DB).argmax())
                return self._inputs[first_alike], self._check.readings()[at].state
        return None


def sockets(inputs: Sequence[Input]) -> list[Socket]:
    return [(one.device.name, one.channel) for one in inputs]


@contextmanager
def every_microphone(devices: Sequence[Device]) -> Iterator[tuple[LiveSource, list[Input]]]:
    """Open all that will open: one that another program holds mustn't stop the others."""
    with ExitStack() as stack:
        try:
            inputs = _inputs(devices)
            source = stack.enter_context(LiveSource(inputs, speaker=False))
        except OinkError:
            inputs = _inputs(_those_that_open(devices))
            if not inputs:
                raise
            source = stack.enter_context(LiveSource(inputs, speaker=False))
        yield source, inputs


def _inputs(devices: Sequence[Device]) -> list[Input]:
    """A sound server doesn't say how many channels it has, so a table's worth are tried."""
    return [
        Input(device, channel + 1)
        for device in devices
        for channel in range(
            min(device.channels, MOST_CHANNELS)
            if device.sure_channels == device.channels
            else MOST_PLAYERS
        )
    ]


def _those_that_open(devices: Sequence[Device]) -> list[Device]:
    """Each is tried beside those before it: a sound server holds the card that is behind it."""
    usable: list[Device] = []
    for device in devices:
        try:
            with LiveSource(_inputs([*usable, device]), speaker=False):
                usable.append(device)
        except OinkError:
            continue
    return usable
