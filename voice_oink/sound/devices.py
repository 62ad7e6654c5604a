"""The microphones and the speaker that this machine has, and picking one by name."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from voice_oink.errors import OinkError
from voice_oink.sound.portaudio import list_devices

SERVER_CLAIM = 32
"""Sound servers and ALSA's plug-ins claim this many channels or more, whatever is behind them."""

PERMISSION = "allow this program to use the microphone in the system's privacy settings"
NO_MICROPHONE = f"No microphone was found. Plug one in, and {PERMISSION}."

# Windows lists each device once for each of its sound systems. MME is its default and shares
# devices at any rate, but cuts names short, so two alike are told apart by number.
_SPARE_HOSTS = ("Windows DirectSound", "Windows WASAPI", "Windows WDM-KS")
_ALSA_CARD = re.compile(r" \(hw:\d+,")


@dataclass(frozen=True)
class Device:
    number: int
    """It may differ in the next run: remember the name."""
    name: str
    channels: int
    rate: int
    default: bool = False

    @property
    def sure_channels(self) -> int:
        """How many channels are worth offering to somebody who doesn't know the device."""
        return 1 if self.channels >= SERVER_CLAIM else self.channels


@dataclass(frozen=True)
class Input:
    """One channel of one device: what a player shouts into."""

    device: Device
    channel: int = 1

    @property
    def label(self) -> str:
        return (
            f"{self.device.name}@{self.channel}" if self.device.channels > 1 else self.device.name
        )


def microphones() -> list[Device]:
    return _devices("input")


def default_speaker() -> Device | None:
    return next((device for device in _devices("output") if device.default), None)


def pick_input(wanted: str | None, channel: int = 1) -> Input:
    """A channel of the device with this number or name, or of the system's input for None."""
    device = _pick(wanted, microphones())
    if not 1 <= channel <= device.channels:
        has = "only channel 1" if device.channels == 1 else f"channels 1 to {device.channels}"
        raise OinkError(f'"{device.name}" has no channel {channel}. It has {has}.')
    return Input(device, channel)


def find_again(device: Device, among: Sequence[Device]) -> Device | None:
    """The same device in a newer list, where its number and its ALSA card may have changed."""
    name = _ALSA_CARD.sub("", device.name)
    alike = [other for other in among if _ALSA_CARD.sub("", other.name) == name]
    return max(
        alike, key=lambda one: (one.name == device.name, one.number == device.number), default=None
    )


def _pick(wanted: str | None, known: Sequence[Device]) -> Device:
    if not known:
        raise OinkError(NO_MICROPHONE if not wanted else f'No "{wanted}": {NO_MICROPHONE}')
    if not wanted or not wanted.strip():
        return next((device for device in known if device.default), known[0])
    found = _matches(wanted.strip(), known)
    if not found:
        raise OinkError(f'No microphone matches "{wanted}". There are: {_listed(known)}.')
    if len(found) > 1:
        raise OinkError(f'Several microphones match "{wanted}": {_listed(found)}. Give a number.')
    return found[0]


def _matches(wanted: str, known: Sequence[Device]) -> list[Device]:
    if wanted.isascii() and wanted.isdigit():
        return [device for device in known if str(device.number) == (wanted.lstrip("0") or "0")]
    folded = wanted.casefold()
    return (
        [device for device in known if device.name == wanted]
        or [device for device in known if device.name.casefold() == folded]
        or [device for device in known if folded in device.name.casefold()]
    )


def _listed(devices: Sequence[Device]) -> str:
    return ", ".join(f'{device.number} "{device.name}"' for device in devices)


def _devices(way: str) -> list[Device]:
    usable = [info for info in list_devices() if info[f"max_{way}_channels"] > 0]
    once_each = [info for info in usable if info["host"] not in _SPARE_HOSTS] or usable
    return [_device(info, way) for info in once_each]


def _device(info: dict[str, Any], way: str) -> Device:
    return Device(
        number=info["index"],
        name=info["name"].strip(),
        channels=info[f"max_{way}_channels"],
        rate=round(info["default_samplerate"]),
        default=info[f"default_{way}"],
    )
