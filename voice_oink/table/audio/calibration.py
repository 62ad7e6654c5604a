"""Keeping the microphones' gains and delays, and finding them again under today's names."""

from collections.abc import Callable, Sequence
from statistics import fmean

from voice_oink.hearing.hearing import Microphone
from voice_oink.sound.live.device_names import is_twin, recognise
from voice_oink.sound.live.devices import PHONE, Input
from voice_oink.store.calibration import MOST_DELAY, Group, Socket, load_calibration


def sockets(inputs: Sequence[Input]) -> list[Socket]:
    return [(one.device.lasting_name, one.channel) for one in inputs]


def calibrated(inputs: Sequence[Socket], notice: Callable[[str], None]) -> list[Microphone]:
    """A microphone for each input, with whatever was measured of it beside the others."""
    stored = load_calibration(notice)
    gains, delays = _best(stored.gains_db, inputs), _best(stored.delays, inputs)
    usual, promptest = fmean(gains.values() or [0]), min(delays.values(), default=0.0)
    # A device's channels are in step, and so are all the inputs that one clap has timed.
    clocks = [None if one in delays else one[0] for one in inputs]
    microphones = [
        Microphone(
            round(gains[one] - usual, 2) if one in gains else None,
            round(min(delays.get(one, promptest) - promptest, MOST_DELAY), 4),
            clock=clocks.index(clock),
        )
        for one, clock in zip(inputs, clocks, strict=True)
    ]
    # Phones are set by ear to hear the speaker when the first sound card does.
    on_phone = [name == PHONE.name for name, _ in inputs]
    first = microphones[on_phone.index(False)] if not all(on_phone) else Microphone()
    phone = Microphone(delay=first.delay, clock=first.clock)
    return [phone if one else own for one, own in zip(on_phone, microphones, strict=True)]


def storable(inputs: Sequence[Socket], values: Sequence[float | None], most: float) -> Group:
    """The measured values that are within `most`, of microphones that can be recognised later."""
    measured = (pair for pair in zip(inputs, values, strict=True) if pair[0][0] != PHONE.name)
    group = {one: value for one, value in measured if value is not None and abs(value) <= most}
    return _best([group], inputs)


def _best(groups: Sequence[Group], inputs: Sequence[Socket]) -> Group:
    """These inputs' part of the first group that has the most of them, if that is two or more."""
    parts = (_part(group, inputs) for group in groups)
    return max((part for part in parts if len(part) > 1), key=len, default={})


def _part(group: Group, inputs: Sequence[Socket]) -> Group:
    """The group's values under today's names. Nothing says which of two twins was measured."""
    names = recognise({name for name, _ in group}, {name for name, _ in inputs})
    now = {
        (names[name][0], channel): value
        for (name, channel), value in group.items()
        if len(names[name]) == 1 and not is_twin(names[name][0])
    }
    return {one: now[one] for one in inputs if one in now and inputs.count(one) == 1}
