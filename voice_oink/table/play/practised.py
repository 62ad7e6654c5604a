"""What the practice round has heard of its players, and which of it the first game starts from."""

from dataclasses import replace

from voice_oink.table.enroll.learning import Learnt, alike
from voice_oink.table.play.host import Host
from voice_oink.table.setup.seating import voices_in_play


class Practised:
    def __init__(self, host: Host) -> None:
        self.voices = voices_in_play(host.settings, host.enrolled)
        self.learnt: list[tuple[Learnt, set[str]]] = []
        """Each with the other calls that it was surely heard as."""
        self.understood: list[Learnt] = []
        self.swapped: set[str] = set()
        """Players whose microphones may be each other's."""
        self.let_off: set[str] = set()
        """Players who have stayed silent, and are asked no more."""
        self._host = host

    def hand_in(self) -> None:
        # Callers are told apart best by a call that all of them have enrolled.
        by_voice = [one for one in self.understood if self._is_told_by_voice(one.player)]

        def sifted() -> list[Learnt]:
            own = [one for one, others in self.learnt if not self._is_other_call(one, others)]
            return [replace(one, theirs=one.player not in self.swapped) for one in by_voice + own]

        if by_voice or self.learnt:
            self._host.learn(sifted)

    def _is_told_by_voice(self, name: str) -> bool:
        sharers = self._host.players_on(self._host.equipment.columns[name])
        return len(sharers) > 1 and all(player.name in self.voices for player in sharers)

    def _is_other_call(self, one: Learnt, mistaken_for: set[str]) -> bool:
        """If a joker's "woof" were learnt for the cow, their right "woof" would be punished."""
        network = self._host.equipment.recogniser.network
        calls = (u for u in self.understood if u.player == one.player and u.call in mistaken_for)
        return any(alike(call.takes[0], one.takes[0], network) for call in calls)
