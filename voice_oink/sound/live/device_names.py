"""Knowing a microphone again by its name, which is all that PortAudio says of it.

Windows' MME cuts a name short. Another USB socket puts "2- " into it, or another ALSA card's
number. Devices with the very same name are twins, and only their order tells them apart.
"""

import re
from collections.abc import Callable, Collection

CUT = 31
"""Characters that MME keeps of a name."""

_SOCKET = re.compile(r"(?:^|(?<=\())\d+- |(?<=\(hw:)\d+")
_TWIN = re.compile(r" \(twin (\d+)( of \d+\*?)?\)\Z")


def twin_name(name: str, place: int, count: int, *, reordered: bool) -> str:
    """A name that changes whenever the twins' order may have: MME lists the default input first."""
    return f"{name} (twin {place} of {count}{'*' if reordered else ''})"


def lasting(name: str) -> str:
    """The name as it is stored. A twin keeps its number, but not the count or the order's mark."""
    return _TWIN.sub(r" (twin \1)", name)


def is_twin(name: str) -> bool:
    return bool(_TWIN.search(name))


def same_name(one: str, other: str) -> bool:
    return _agree(one, other, lambda name: name)


def same_make(one: str, other: str) -> bool:
    return _agree(one, other, lambda name: _SOCKET.sub("", name))


def recognise(remembered: Collection[str], present: Collection[str]) -> dict[str, list[str]]:
    """What each remembered name may be now: one device, several, or none.

    A device that has kept its name is never offered for another name.
    """
    found = {}
    for name in remembered:
        same = [name] if name in present else [one for one in present if same_name(name, one)]
        if len(same) == 1 and not is_twin(name) and not is_twin(same[0]):
            found[name] = same
    free = [one for one in present if [one] not in found.values()]
    moved = {name for name in remembered if name not in found}
    for name in moved:
        found[name] = possible_names(name, moved, free)
    return found


def possible_names(name: str, missing: Collection[str], free: Collection[str]) -> list[str]:
    """Which of the `free` names this one of the `missing` may have now.

    If fewer of its make are free than are missing, nothing says whose has gone, so it gets none.
    """
    alike = [one for one in free if same_make(name, one)]
    return alike if len(alike) >= sum(same_make(name, other) for other in missing) else []


def _agree(one: str, other: str, form: Callable[[str], str]) -> bool:
    one, other = _TWIN.sub("", one), _TWIN.sub("", other)
    return form(one) == form(other) or any(
        # A name that was cut at a space has lost that too.
        len(cut) in (CUT - 1, CUT) and form(whole).startswith(form(cut))
        for cut, whole in ((one, other), (other, one))
    )
