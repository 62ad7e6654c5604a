"""What is wrong with the table's devices at the moment, and whose they are."""

from voice_oink.sound.trouble import Fault, Trouble
from voice_oink.table.host import Host
from voice_oink.table.news import Notice
from voice_oink.wording import listed

NOTICED_GAP = 0.25
"""Seconds. A shorter gap can't swallow a call, so nobody needs to hear of it."""


class Faults:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._lost: dict[int, str] = {}
        self._silent: dict[int, str] = {}
        self._told: set[str] = set()

    @property
    def any_lost(self) -> bool:
        return bool(self._lost)

    @property
    def standing(self) -> tuple[str, ...]:
        silent = (text for column, text in self._silent.items() if column not in self._lost)
        return tuple(dict.fromkeys([*self._lost.values(), *silent, *self._voiceless()]))

    def spoken(self) -> list[str]:
        """The same for the announcer, who leaves out devices' names: they could be anything."""
        states = (("unplugged", self._lost), ("silent", self._silent))
        return [
            f"{self._whose(*columns, aloud=True)} {state}." for state, columns in states if columns
        ]

    def note(self, trouble: Trouble) -> None:
        columns = trouble.inputs
        if trouble.kind is Fault.LOST:
            text = f"{self._whose(*columns)} gone. {trouble.message}"
            self._lost |= dict.fromkeys(columns, text)
            self._host.tell(Notice(text))
        elif trouble.kind is Fault.BACK:
            self._lost = {column: t for column, t in self._lost.items() if column not in columns}
            self._host.tell(Notice(f"{self._whose(*columns)} back."))
        elif trouble.kind is Fault.SILENT:
            text = f"{self._whose(*columns)} silent. {trouble.message}"
            self._silent |= dict.fromkeys(columns, text)
            self._tell_once(text)  # A noise gate would have it said after every shout.
        elif trouble.kind is Fault.SOUNDING:
            self._silent = {c: text for c, text in self._silent.items() if c not in columns}
        elif trouble.kind is Fault.SLEPT or trouble.seconds >= NOTICED_GAP:
            self._host.tell(Notice(trouble.message))

    def announce(self, trouble: Trouble) -> str:
        """What the announcer says of a microphone that has gone or come back."""
        state = "back" if trouble.kind is Fault.BACK else "unplugged"
        return f"{self._whose(*trouble.inputs, aloud=True)} {state}."

    def tick(self) -> None:
        for text in self._voiceless():
            self._tell_once(text)

    def _voiceless(self) -> list[str]:
        problem = self._host.announcer.problem
        return [problem] if problem else []

    def _whose(self, *columns: int, aloud: bool = False) -> str:
        names = [player.name for column in columns for player in self._host.players_on(column)]
        owners = self._host.script.who(names) if aloud else listed(names)
        return f"{owners}'s {'microphone is' if len(columns) == 1 else 'microphones are'}"

    def _tell_once(self, text: str) -> None:
        if text not in self._told:
            self._told.add(text)
            self._host.tell(Notice(text))
