"""Claiming a microphone by shouting into it, and checking it in set-up."""

from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np

from voice_oink.block import RATE, Block
from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS
from voice_oink.settings import Entrant
from voice_oink.sound.live.devices import Device, Input, microphones
from voice_oink.sound.live.picking import Wanted, WhichTwin, pick_among
from voice_oink.sound.live.source import LiveSource
from voice_oink.table.audio.calibration import sockets
from voice_oink.table.audio.check import MicrophoneCheck, State
from voice_oink.table.audio.devices import wanted
from voice_oink.table.audio.listening import listen

MOST_CHANNELS_TRIED = 16
"""Of one device. A guess at the largest interface that a family has."""

ALIKE_DB = 3.0
"""Inputs this near in level may be one microphone: a laptop's pair, or a sound server's card.

A guess. A neighbour's microphone hears a shout far more faintly than this.
"""

RINGING = round(0.4 * RATE)
"""Samples after the speaker's last sound in which a microphone may still hear it. A guess."""
INAUDIBLE = 10 ** (-50 / 20)
"""A peak under this is no shout."""
SHOUT_WAIT = 30.0
"""Seconds for which a shout is awaited, so that a script can't hang. A guess."""


class SetupCheck(MicrophoneCheck):
    """Finds out whose microphone is which, and how each comes through."""

    def __init__(self, inputs: Sequence[Input]) -> None:
        super().__init__(sockets(inputs), None)
        self.inputs = inputs
        self._speaks_until = self._unheard_for = 0
        self._speaker_is_inaudible = False

    def shout_in(self, block: Block) -> tuple[Input, State] | None:
        """The input that was shouted into, if any, and its state. A click or a clap is no shout."""
        self.hear(block)
        for shout, report in zip(self.calibration.latest, self.reports(), strict=True):
            if shout:
                loudest = self.inputs[int(shout.level.argmax())].device
                first_alike = next(
                    one
                    for one, level in zip(self.inputs, shout.level, strict=True)
                    if level >= shout.level.max() - ALIKE_DB
                    and (one.device == loudest or one.device.is_server)
                )
                return first_alike, report.state
        return None

    def note_states(self, block: Block, states: dict[Input, State]) -> None:
        """The block's last column is what the speaker played, which must not pass for a shout."""
        if block.samples[:, -1].any():
            self._speaks_until = block.end + RINGING
            # Headsets and muted microphones stay quiet while it speaks.
            quiet = np.abs(block.samples[:, :-1]).max(initial=0) < INAUDIBLE
            self._unheard_for = (self._unheard_for + len(block.samples)) * bool(quiet)
            self._speaker_is_inaudible |= self._unheard_for >= 2 * RINGING
        if block.start >= self._speaks_until or self._speaker_is_inaudible:
            self.hear(Block(block.start, block.samples[:, :-1]))
        for one, report in zip(self.inputs, self.reports(), strict=True):
            known = states.get(one, State.MUTED) is not State.MUTED
            if not known or report.state not in (State.WAITING, State.MUTED):
                states[one] = report.state


def first_shout(inputs: Sequence[Input], blocks: Iterable[Block]) -> tuple[Input, State] | None:
    return next(filter(None, map(SetupCheck(inputs).shout_in, blocks)), None)


def with_twins_claimed(
    players: Sequence[Entrant], ask: Callable[[str], None]
) -> tuple[Entrant, ...]:
    """Each player whose microphone is one of several alike is asked to shout into it."""
    asked = wanted(players)
    known = microphones() if asked else []
    unsure = {}
    for name, own in asked.items():  # A microphone that is missing is refused before any shout.
        try:
            pick_among(known, own, list(asked.values()))
        except WhichTwin as doubt:
            unsure[name] = [Input(device, own[1]) for device in doubt.among]
    owners: dict[Input, Wanted] = {}
    claimed = {}
    for name, among in unsure.items():
        taken = [one for one, owner in owners.items() if owner != asked[name]]
        one = _shouted_into(name, among, taken, ask)
        owners[one], claimed[name] = asked[name], one.device.known_as
    return tuple(
        replace(player, device=claimed.get(player.name, player.device)) for player in players
    )


def _shouted_into(
    name: str, among: Sequence[Input], taken: Collection[Input], ask: Callable[[str], None]
) -> Input:
    with LiveSource(among, speaker=False) as source:
        ask(f"Some microphones are alike. {name}, shout into yours, while the others keep quiet.")
        blocks = listen(source, seconds=SHOUT_WAIT)
        while found := first_shout(among, blocks):
            if found[0] not in taken:
                return found[0]
            ask(f"That one is taken. {name}, shout into your own.")
    raise OinkError(f"No shout came, so {name}'s microphone can't be told from the others.")


def open_every_microphone(
    devices: Sequence[Device], stack: ExitStack
) -> tuple[LiveSource, list[Input]]:
    """Open all that will open: one that another program holds mustn't stop the others."""
    try:
        inputs = _inputs(devices)
        return stack.enter_context(LiveSource(inputs, speaker=False)), inputs
    except OinkError:
        if not (inputs := _inputs(_those_that_open(devices))):
            raise
        return stack.enter_context(LiveSource(inputs, speaker=False)), inputs


def _inputs(devices: Sequence[Device]) -> list[Input]:
    """A sound server doesn't say how many channels it has, so a table's worth are tried."""
    return [
        Input(device, channel + 1)
        for device in devices
        for channel in range(
            MOST_PLAYERS if device.is_server else min(device.channels, MOST_CHANNELS_TRIED)
        )
    ]


def _those_that_open(devices: Sequence[Device]) -> list[Device]:
    """Each is tried beside those before it: a sound server holds the card that is behind it."""
    usable: list[Device] = []
    for device in devices:
        with suppress(OinkError), LiveSource(_inputs([*usable, device]), speaker=False):
            usable.append(device)
    return usable
