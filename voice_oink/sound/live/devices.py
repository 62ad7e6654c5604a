"""The microphones and the speaker that this machine has, each listed once."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from voice_oink.sound.live.device_names import CUT, lasting, twin_name
from voice_oink.sound.live.portaudio import list_devices
from voice_oink.sound.live.sender import Sender

SERVER_CLAIM = 32
"""Sound servers and ALSA's plug-ins claim this many channels or more, whatever is behind them."""

PERMISSION = {
    "win32": 'turn on "Let desktop apps access your microphone" in Windows\' privacy settings',
    "darwin": "allow Terminal under Privacy & Security, Microphone, in System Settings",
}.get(sys.platform, "allow this program to use the microphone in the system's privacy settings")
STEREO = {
    "win32": "under Settings, System, Sound, open the microphone, choose a format with 2 channels "
    "and turn its audio enhancements off",
    "darwin": "choose a format with 2 channels for it in Audio MIDI Setup",
}.get(sys.platform, "choose its stereo input in the system's sound settings")
NO_MICROPHONE = f"No microphone was found. Plug one in, and {PERMISSION}."

# Windows lists each device once for each of its sound systems. MME is its default, shares devices
# at any rate, and needs no COM on the calling thread. The first two give the names that it cuts.
_SPARE_HOSTS = ("Windows WASAPI", "Windows DirectSound", "Windows WDM-KS")
_MAPPER = " - Input"  # PortAudio adds this to the Sound Mapper's name, which is translated.
_USUAL_RATE = 48000  # MME gives a rate of 0 for a device that was busy when it was asked.
_BUILT_IN = re.compile(
    r"array|built-in|internal|macbook|webcam|camera|realtek|conexant|synaptics|cirrus"
    r"|\bintel\b|\bamd\b|\bhda\b|high definition",
    re.IGNORECASE,
)
"""Laptops' sound chips and cameras, whose channels all hear the same place."""
_LAPTOP_SPEAKER = re.compile(r"built-in|macbook|realtek|conexant|synaptics|cirrus", re.IGNORECASE)
"""Not Intel's or AMD's outputs, which lead to a television."""


@dataclass(frozen=True)
class Device:
    number: int
    """It changes whenever anything is plugged in or out: go by `known_as`."""
    name: str
    channels: int
    rate: int
    default: bool = False
    whole_name: str = ""
    """Where `name` is cut short, or is a twin's too."""
    aliases: tuple[tuple[int, str], ...] = ()
    """Other numbers and names that stand for it."""

    @property
    def known_as(self) -> str:
        """No other device that is plugged in has this name."""
        return self.whole_name or self.name

    @property
    def lasting_name(self) -> str:
        return lasting(self.known_as)

    @property
    def is_server(self) -> bool:
        return self.channels >= SERVER_CLAIM

    @property
    def sure_channels(self) -> int:
        """How many channels are worth offering to somebody who doesn't know the device."""
        return self.channels if self.may_be_adapter else 1

    @property
    def may_be_adapter(self) -> bool:
        return not self.is_server and not _BUILT_IN.search(self.known_as)

    @property
    def is_laptop_speaker(self) -> bool:
        return bool(_LAPTOP_SPEAKER.search(self.name))


PHONE = Device(-1, "Phone", 1, _USUAL_RATE)
"""A placeholder: the device of every input that has a `sender`."""


@dataclass(frozen=True)
class Input:
    """One channel of one device: what a player shouts into."""

    device: Device
    channel: int = 1
    sender: Sender | None = None

    @property
    def label(self) -> str:
        name = self.device.lasting_name
        return f"{name}@{self.channel}" if self.device.channels > 1 else name


def microphones() -> list[Device]:
    usable = [info for info in list_devices() if info["max_input_channels"] > 0]
    shown = _once_each(usable)
    found = [_device(info, "input") for info in shown]
    if len(shown) > 1 and shown[0]["host"] == "MME" and found[0].name.endswith(_MAPPER):
        found = _without_mapper(*found)
    return [_named_in_full(device, found, usable) for device in found]


def default_speaker() -> Device | None:
    usable = [info for info in list_devices() if info["max_output_channels"] > 0]
    return next((_device(i, "output") for i in _once_each(usable) if i["default_output"]), None)


def _once_each(usable: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [info for info in usable if info["host"] not in _SPARE_HOSTS] or usable


def _without_mapper(mapper: Device, *real: Device) -> list[Device]:
    """Let the Sound Mapper only name the default device. Opened, it could switch to another's."""
    usual = next((device for device in real if device.default), real[0])
    meant = replace(usual, default=True, aliases=((mapper.number, mapper.name),))
    return [meant if device is usual else device for device in real]


def _named_in_full(device: Device, found: Sequence[Device], usable: list[dict[str, Any]]) -> Device:
    twins = [other for other in found if other.name == device.name]
    if len(twins) > 1:
        # Each sound system has an order of its own, so no other can say which twin is which.
        place, reordered = twins.index(device) + 1, any(twin.default for twin in twins)
        name = twin_name(device.name, place, len(twins), reordered=reordered)
        return replace(device, whole_name=name)
    for host in _SPARE_HOSTS[:2]:
        names = [info["name"] for info in usable if info["host"] == host]
        whole = [name.strip() for name in names if name[:CUT].strip() == device.name]
        if len(whole) == 1:
            return replace(device, whole_name=whole[0])
    return device


def _device(info: dict[str, Any], way: str) -> Device:
    return Device(
        number=info["index"],
        name=info["name"].strip(),
        channels=info[f"max_{way}_channels"],
        rate=round(info["default_samplerate"]) or _USUAL_RATE,
        default=info[f"default_{way}"],
    )
