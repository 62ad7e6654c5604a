"""Finding the microphones that players ask for, by number or name, without mixing them up."""

from collections.abc import Sequence

from voice_oink.errors import OinkError
from voice_oink.sound.live.device_names import recognise, same_make
from voice_oink.sound.live.devices import NO_MICROPHONE, STEREO, Device, Input, microphones

Wanted = tuple[str | None, int]
"""A device's number, its name or a part of that, or None for the system's input; and a channel."""


class WhichTwin(OinkError):
    """The microphone is one of several alike, and only a shout into it can say which."""

    def __init__(self, message: str, among: Sequence[Device]) -> None:
        super().__init__(message)
        self.among = among


class NoSuchChannel(OinkError):
    """The device is there, with fewer channels."""


def pick_input(device: str | None, channel: int = 1) -> Input:
    return pick_inputs([(device, channel)])[0]


def pick_inputs(table: Sequence[Wanted]) -> list[Input]:
    known = microphones() if table else []
    return [pick_among(known, wanted, table) for wanted in table]


def pick_among(known: Sequence[Device], wanted: Wanted, table: Sequence[Wanted]) -> Input:
    """`table` is what all the players want, this one included."""
    name, channel = (wanted[0] or "").strip(), wanted[1]
    if not known:
        raise OinkError(f'No "{name}": {NO_MICROPHONE}' if name else NO_MICROPHONE)
    if not name:
        device = next((device for device in known if device.default), known[0])
    else:
        device = _pick(name, channel, known, table)
    if not 1 <= channel <= device.channels:
        has = "only channel 1" if device.channels == 1 else f"channels 1 to {device.channels}"
        mono = f" If it has two microphones, it is set to mono: {STEREO}." if channel == 2 else ""
        raise NoSuchChannel(f'"{device.name}" has no channel {channel}. It has {has}.{mono}')
    return Input(device, channel)


def _pick(name: str, channel: int, known: Sequence[Device], table: Sequence[Wanted]) -> Device:
    found = _exactly(name, known)
    if not found and not _is_number(name):
        others = [(text.strip(), at) for text, at in table if text and text.strip() != name]
        if any(same_make(name, device.known_as) for device in known):
            found = _renamed(name, known, [text for text, _ in others])
        else:
            # What was a whole name last time may be a part of the name of somebody else's.
            taken = [d for text, at in others for d in known if (d.known_as, at) == (text, channel)]
            found = _partly(name, known)
            found = [] if len(found) == 1 and found[0] in taken else found
    if not found:
        raise OinkError(f'No microphone matches "{name}". There are: {_listed(known)}.')
    if len(found) > 1:
        raise OinkError(_several(name, found))
    return found[0]


def _is_number(name: str) -> bool:
    return name.isascii() and name.isdigit()


def _exactly(name: str, known: Sequence[Device]) -> list[Device]:
    if not _is_number(name):
        return [device for device in known if device.known_as == name]
    number = name.lstrip("0") or "0"
    return [d for d in known if number in map(str, (d.number, *(n for n, _ in d.aliases)))]


def _renamed(name: str, known: Sequence[Device], others: Sequence[str]) -> list[Device]:
    """The device that had this name in another socket, unless one of the `others` asks for it."""
    owned = {d.lasting_name for text in others for d in _exactly(text, known)}
    twins = {d.lasting_name for d in known if d.lasting_name != d.known_as}
    unsure = {text for text in others if not _exactly(text, known)}
    present = {device.known_as: device for device in known}
    names = recognise({name, *unsure, *(owned - twins)}, present)[name]
    found = [present[one] for one in names]
    if len(found) > 1:
        raise WhichTwin(_several(name, found), found)
    return found


def _partly(name: str, known: Sequence[Device]) -> list[Device]:
    folded = name.casefold()
    return (
        [d for d in known if d.name.casefold() == folded]
        or [d for d in known if folded in d.name.casefold()]
        or [d for d in known if folded in d.known_as.casefold()]
        or [d for d in known if any(folded in alias.casefold() for _, alias in d.aliases)]
    )


def _several(name: str, found: Sequence[Device]) -> str:
    return f'Several microphones match "{name}": {_listed(found)}. Give a number.'


def _listed(devices: Sequence[Device]) -> str:
    return ", ".join(f'{device.number} "{device.name}"' for device in devices)
