"""Finds each player's own sounds among the room's noise, the others' leaks and the echo."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from voice_oink.block import RATE, Samples
from voice_oink.hearing.detect.crosstalk import DECAY, Crosstalk, held
from voice_oink.hearing.detect.cues import Flags, Surroundings, cues_of, is_turned_down
from voice_oink.hearing.detect.floor import NOISE_PEAKS, WARM_UP, NoiseFloor
from voice_oink.hearing.detect.gate import STAYS, Gate, Sound
from voice_oink.hearing.detect.history import History
from voice_oink.hearing.detect.isolation import LEAD_IN, SURELY_OWN_DB, Found, isolate
from voice_oink.hearing.detect.owner import owner_of
from voice_oink.hearing.dsp.mel import Matrix
from voice_oink.hearing.dsp.spectra import (
    BINS,
    CHUNK,
    HOP,
    SILENCE,
    VOICE,
    Power,
    power_of,
    spectra_of,
)

LOOK_BACK = 10 * HOP
"""How long before its gate opened a sound may turn out to have begun (80 ms)."""
# Levelling flattens a shout, which then seems to have begun deep in the noise. A guess: 16 ms.
_LEVELLED_LOOK_BACK = 2 * HOP
_FRAMES = CHUNK // HOP
_IN_VOICE = np.isin(np.arange(BINS), np.arange(BINS)[VOICE]).astype(np.float32)
_MOST_CONTRAST = np.float32(8.0)  # So that one whistling bin can't open the gate.
_LEARN_AT = (4, 9)  # Chunks into a sound: early, for the gates, and again with more to go on.
_FAINT = 4.0  # 6 dB. A call with noise at 15 dB peaks some 20 dB up.
# The announcer's remains differ between microphones as their echo filters do, not as their gains.
_SURELY_NO_ECHO = 10.0  # 10 dB over their estimate. At 15, calls over a loud one taught too little.
_GUESS_GAINS_EVERY = 64 * CHUNK  # 2 s. A guess: half the noise floor's memory.


class Chunk(NamedTuple):
    """32 ms of one microphone, less the echo. Powers are on the scale of `spectra_of`.

    The arrays are lent: a namer copies what it keeps.
    """

    channel: int
    start: int
    """The number of its first sample, which `Finder.seconds` puts on the game's clock."""
    samples: Samples
    noise: Power
    """In each bin, the noise floor and what may be left of the echo."""
    leak: Power
    """For each 8 ms and bin, the most that other players put there. Zero if nothing stands out."""


class Finder:
    def __init__(
        self,
        gains_db: Sequence[float | None],
        longest: float,
        late: int = 0,
        clocks: Sequence[int] = (),
    ) -> None:
        """`late` is how many samples the audio lies behind the game's clock. Arrival is only
        compared between microphones with the same number in `clocks`, or all if there are none.
        """
        channels = len(gains_db)
        self._timed = np.equal.outer(*[clocks or [0] * channels] * 2)
        self._late = late
        self._history = History(channels, longest + 1.5)
        self._floor = NoiseFloor(channels, max(4.1, longest + 1))
        self._crosstalk = Crosstalk(gains_db, self._timed) if channels > 1 else None
        self._peaks = np.zeros((channels, BINS), np.float32)
        self._waiting: list[tuple[Power, bool]] = []
        self.gates = [Gate() for _ in range(channels)]
        self._no_leak = np.zeros((_FRAMES, channels, BINS), np.float32)
        self.chunks: list[Chunk] = []
        """What the last `add` put through the gates: nothing until there is a noise floor."""
        self.gated = 0
        """The gates have seen the samples before this one."""

    @property
    def settled(self) -> float:
        """No sound that is still to be found began before this many seconds."""
        return self.seconds(self.gated - CHUNK // 2 - HOP - LOOK_BACK)

    def seconds(self, sample: int) -> float:
        return max(0, sample - self._late) / RATE

    def seen_levelling(self, microphones: Flags) -> None:
        """These level their own gain, whether or not their noise has shown it."""
        self._floor.seen_levelling(microphones)

    def add(self, chunk: Samples, residue: Power | None) -> list[tuple[int, Sound]]:
        """Take in a (CHUNK, channels) chunk, and return each sound that began, with its channel."""
        history = self._history
        history.add(chunk, residue)
        power = power_of(spectra_of(history.samples(history.end - 2 * CHUNK + HOP, history.end)))
        self._floor.add(power)
        self._waiting.append((power, residue is not None))
        if history.end < WARM_UP * CHUNK:
            return []
        if self._crosstalk and (history.end - WARM_UP * CHUNK) % _GUESS_GAINS_EVERY == 0:
            self._crosstalk.guess_gains(self._floor.power, self._floor.levelled)
        waiting, self._waiting, self.chunks = self._waiting, [], []
        return [began for power, echoing in waiting for began in self._gate(power, echoing)]

    def _gate(self, power: Power, echoing: bool) -> list[tuple[int, Sound]]:
        start = self.gated - CHUNK + HOP
        self.gated += CHUNK
        noise, leak = self._floor.power, self._no_leak
        if echoing:
            noise = noise + self._history.residue(start, 1)[0]
        other = noise * NOISE_PEAKS
        own = np.maximum(power - other, 0)
        contrasts = _contrasts(own, other)
        # Leaks only lower the contrast, so while nothing stands out they needn't be worked out.
        if self._crosstalk and contrasts.max() > STAYS:
            peaks = held(own, self._peaks)
            self._peaks = peaks[-1] + SILENCE
            leak = self._crosstalk.leaks(peaks)
            if self._floor.levelled.any():
                # A shout's own leak may soon be as loud as it is, and must not cut it short.
                leak[:, [bool(g.sound and not g.sound.settled) for g in self.gates]] = 0
            other = other + leak
            own = np.maximum(power - other, 0)
            contrasts = _contrasts(own, other)
        else:
            self._peaks = self._peaks * DECAY**_FRAMES + SILENCE
        centres = range(start + CHUNK // 2, start + CHUNK // 2 + CHUNK, HOP)
        frames = zip((own @ _IN_VOICE).T.tolist(), contrasts.T.tolist(), strict=True)
        floors, began = (self._floor.power @ _IN_VOICE).tolist(), []
        first = self.gated - CHUNK
        samples = self._history.samples(first, self.gated)
        for channel, (levels, contrast) in enumerate(frames):
            gate = self.gates[channel]
            if gate.add(centres, levels, contrast, floors[channel]) and gate.sound:
                began.append((channel, gate.sound))
            if gate.sound:
                self._learn(channel, gate.sound)
            own_part = samples[channel], noise[channel], leak[:, channel]
            self.chunks.append(Chunk(channel, first, *own_part))
        return began

    def _learn(self, channel: int, sound: Sound) -> None:
        if not self._crosstalk or sound.settled:
            return
        age = self.gated - sound.first_loud
        due = age // CHUNK in _LEARN_AT and self.gated - sound.last_loud < 2 * CHUNK
        if due and not self.is_faint(channel, sound):
            start = sound.first_loud - CHUNK // 2
            residue = self._history.residue(start, age // HOP).max(axis=0)
            if sound.peak > residue[channel] @ _IN_VOICE * _SURELY_NO_ECHO:
                samples = self._history.samples(start, self.gated)
                self._crosstalk.learn(channel, samples, self._floor.power + residue)

    def is_faint(self, channel: int, sound: Sound) -> bool:
        """Whether it is too near the room's noise for a closer look, of which a tap asks many."""
        room = float(self._floor.power[channel] @ _IN_VOICE) + sound.bustle
        return sound.peak < room * _FAINT

    def plain(self, channel: int, onset: float) -> Samples:
        """A microphone's audio from `LEAD_IN` before an onset, with only the echo taken out."""
        history, start = self._history, round(onset * RATE) + self._late - LEAD_IN
        return np.array(history.samples(max(start, history.start), history.end)[channel])

    def look(self, channel: int, sound: Sound) -> Found | None:
        """The sound as it stands, or None if it is another microphone's."""
        around, crosstalk = self._surroundings(channel, sound), self._crosstalk
        earliest = max(_earliest(sound), around.start)
        if crosstalk and self._floor.levelled[channel]:
            earliest = max(earliest, sound.opened - _LEVELLED_LOOK_BACK)
        owner = None
        if crosstalk and (self._floor.levelled.any() or is_turned_down(around, self._floor.lowest)):
            owner = owner_of(self._cues(around), channel)
        sound.owner_unknown = bool(owner and owner.unknown)
        found = isolate(around, crosstalk, owner, earliest, sound)
        if not found or owner or not crosstalk or crosstalk.is_copied(channel):
            return found
        # Until the gains are learnt, a leak can seem the louder. So the network is asked as well.
        doubtful = found.over_rivals < SURELY_OWN_DB
        return None if doubtful and owner_of(self._cues(around), channel).leak else found

    def cues(self, channel: int, sound: Sound) -> Matrix:
        """What `look` tells a sound's owner by, for training."""
        return self._cues(self._surroundings(channel, sound))

    def _cues(self, around: Surroundings) -> Matrix:
        assert self._crosstalk
        return cues_of(around, self._crosstalk.evenness, self._timed[around.channel])

    def _surroundings(self, channel: int, sound: Sound) -> Surroundings:
        history = self._history
        start = max(_earliest(sound) - LEAD_IN, history.start + CHUNK)
        samples = history.samples(start - CHUNK + HOP, history.end)
        spectra = spectra_of(np.pad(samples, ((0, 0), (0, CHUNK - HOP))))
        residue = history.residue(start - CHUNK + HOP, len(spectra))
        loud = slice((sound.first_loud - start) // HOP + 1, (sound.last_loud - start) // HOP + 2)
        samples = samples[:, CHUNK - HOP :]
        return Surroundings(channel, start, samples, spectra, self._floor.power, residue, loud)


def _earliest(sound: Sound) -> int:
    return max(0, sound.opened - LOOK_BACK, sound.first_loud - RATE // 2)


def _contrasts(own: Power, other: Power) -> Power:
    """For each frame and channel, how far its bins stand out from all else, on average."""
    contrasts: Power = np.minimum(own / other, _MOST_CONTRAST) @ _IN_VOICE
    return contrasts * (NOISE_PEAKS / (VOICE.stop - VOICE.start))
