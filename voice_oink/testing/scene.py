"""A table composed from clips: who says what when, and what each microphone hears of it."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soxr
from numpy.typing import NDArray

from voice_oink.block import RATE, Samples
from voice_oink.errors import OinkError
from voice_oink.game.cards import parse_card
from voice_oink.game.rules import Player, Rules, check_players
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.hearing.voices.voice import TAKES_NEEDED, Voice
from voice_oink.sound.files.reading import read_clip
from voice_oink.sound.files.writing import write_audio
from voice_oink.sound.raw import as_frames, checked_rate
from voice_oink.store.gamefile import (
    AUDIO,
    FORMAT,
    GAME_FILE,
    VOICES,
    Header,
    PlayerEntry,
    header_line,
)
from voice_oink.store.voices import save_voice
from voice_oink.table.audio.acoustics import gain
from voice_oink.table.audio.room import even_room
from voice_oink.table.enroll.enrollment import label_named, taught
from voice_oink.table.recording.folder import make_folder, writing_in

Clip = str | os.PathLike[str] | NDArray[np.floating] | NDArray[np.signedinteger]
"""An audio file, or mono samples at the `rate` that is given with them."""

ONSET_DB = -30
"""A clip's sound begins where it first comes this near to its peak, as in the benchmark."""
SPEAKER_LAG = 0.04
"""Seconds between playing a sound and hearing it: a guess at a laptop's."""
_LAST_SILENCE = RATE
"""Samples after the last sound or cue, in which it is named and judged."""
LONGEST_SCENE = 3600
"""Seconds. A scene is mixed in memory, at 230 MB an hour for each channel."""
SHORTEST_REVERB, LONGEST_REVERB = 0.05, 3.0
"""Seconds: from about a studio booth's to about a church's."""


class Scene:
    """Players given by name get a microphone each, in order.

    Every shout reaches the other microphones `leakage_db` down, and the game's own voice reaches
    all of them `echo_db` down. Each has its own seeded hiss at `noise_db` below full scale.
    `reverb` is the seconds in which the room's reverberation falls by 60 dB.
    """

    def __init__(
        self,
        *players: str | Player,
        rules: Rules | None = None,
        leakage_db: float | None = None,
        echo_db: float = -6.0,
        noise_db: float = -70.0,
        reverb: float = 0.0,
    ) -> None:
        if reverb and not SHORTEST_REVERB <= reverb <= LONGEST_REVERB:
            raise OinkError(f"reverb must be 0, or {SHORTEST_REVERB} to {LONGEST_REVERB:g} seconds")
        seated = [Player(p, seat) if isinstance(p, str) else p for seat, p in enumerate(players, 1)]
        check_players(seated)
        self._players = {player.name: player for player in seated}
        self._rules = rules or Rules()
        microphones = max(player.channel or 1 for player in seated)
        leak = 0.0 if leakage_db is None else gain(-abs(leakage_db))
        self._room = even_room(microphones, leak, gain(echo_db), SPEAKER_LAG, reverb)
        self._noise, self._announced = gain(noise_db), False
        self._cues: list[dict[str, object]] = []
        self._voices: dict[str, Voice] = {}
        self._end = 0

    def reveal(self, card: str, *, at: float) -> None:
        """Turn up a card, like "dog 3". It is open until the next one."""
        self._reach(at)
        card = str(parse_card(card, self._rules.deck))
        self._cues.append({"event": "reveal", "at": at, "card": card})

    def say(
        self, player: str, clip: Clip, *, at: float, gain_db: float = 0.0, rate: float = RATE
    ) -> None:
        """The player makes this sound. It begins `at` that time, after any silence in the clip."""
        channel = self._player(player).channel
        if channel is None:
            raise OinkError(f"{player} has no microphone in this scene: give them a channel")
        self._room.shout(channel, *self._placed(_samples(clip, rate) * gain(gain_db), at))

    def announce(self, clip: Clip, *, at: float, rate: float = RATE) -> None:
        """The game plays this sound through its speaker."""
        self._room.play(*self._placed(_samples(clip, rate), at))
        self._announced = True

    def press(self, player: str, key: str, *, at: float) -> None:
        """The player presses the key for a call, or their "switch" or "slap" key."""
        self._reach(at)
        self._cues.append(
            {"event": "press", "at": at, "player": self._player(player).name, "key": key}
        )

    def enroll(self, player: str, call: str, clips: Sequence[Clip], *, rate: float = RATE) -> None:
        """Teach the scene how a player makes a call. Voices enrolled at home are never used."""
        takes = [trim(_samples(clip, rate)) for clip in clips]
        usable = tuple(take for take in takes if not isinstance(take, Flaw))
        if len(usable) < TAKES_NEEDED:
            raise OinkError(f"{player} has {len(usable)} usable takes of {call}: give two or more")
        voice = self._voices.get(player) or Voice(self._player(player).name)
        self._voices[player] = taught(voice, label_named(call, self._rules.deck), usable)

    def save(self, folder: str | os.PathLike[str]) -> Path:
        """Write the scene as a game file with its audio, and return the game file."""
        folder, audio = Path(folder), self._mix()
        with writing_in(folder):
            make_folder(folder)
            for voice in self._voices.values():
                save_voice(voice, folder / VOICES)
            header = Header(
                format=FORMAT,
                players=tuple(PlayerEntry(**vars(player)) for player in self._players.values()),
                audio=write_audio(folder / AUDIO, audio.shape[1], [audio]).name,
                speaker=audio.shape[1] if self._announced else None,
                rules=self._rules,
                voices=VOICES if self._voices else None,
            )
            lines = [header_line(header), *(json.dumps(cue) + "\n" for cue in self._cues)]
            (folder / GAME_FILE).write_text("".join(lines), encoding="utf-8")
        return folder / GAME_FILE

    def _player(self, name: str) -> Player:
        if name not in self._players:
            raise OinkError(f"{name} is not in this scene: choose from {', '.join(self._players)}")
        return self._players[name]

    def _reach(self, at: float, samples: int = 0) -> None:
        if not 0 <= at <= LONGEST_SCENE:
            raise OinkError(f"{at} is outside the scene: give 0 to {LONGEST_SCENE} seconds")
        self._end = max(self._end, round(at * RATE) + samples)

    def _placed(self, samples: Samples, at: float) -> tuple[Samples, int]:
        """As much of the clip as is in the scene, and the sample at which that starts."""
        level = np.abs(samples)
        onset = int(np.argmax(level >= level.max() * gain(ONSET_DB)))
        self._reach(at, len(samples) - onset)
        start = round(at * RATE) - onset
        return samples[max(0, -start) :], max(0, start)

    def _mix(self) -> Samples:
        columns = self._room.microphones + self._announced
        audio = np.zeros((self._end + _LAST_SILENCE, columns), np.float32)
        for column in range(self._room.microphones):
            hiss = np.random.default_rng(column).standard_normal(len(audio), np.float32)
            audio[:, column] = hiss * self._noise
        self._room.record(audio)
        return audio


def _samples(clip: Clip, rate: float) -> Samples:
    if isinstance(clip, str | os.PathLike):
        samples = read_clip(Path(clip))
    else:
        samples = as_frames(clip, 1)[:, 0]
        samples = samples if rate == RATE else soxr.resample(samples, checked_rate(rate), RATE)
    if not samples.any():
        raise OinkError("a clip is silent: give one with a sound in it")
    return samples
