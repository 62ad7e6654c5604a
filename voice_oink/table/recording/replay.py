"""Refereeing a recording as a live game is, comparing its verdicts, and tracing it for a plot."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from voice_oink.block import RATE, Block, Samples
from voice_oink.errors import OinkError
from voice_oink.game.events import Event, Ignored, Over, Reveal, Unclaimed, Verdict, ms
from voice_oink.game.together import referee_for
from voice_oink.game.wire import to_json
from voice_oink.heard import Heard, Utterance
from voice_oink.hearing.recognise.recogniser import Recogniser
from voice_oink.store.gamefile import GameFile
from voice_oink.table.corrections import Corrections
from voice_oink.table.pipeline import Pipeline
from voice_oink.table.recording.game_audio import GameAudio
from voice_oink.wording import count

_COMPARED = ("event", "player", "players", "call", "cards", "scores", "winners")

SAMPLES_A_POINT = RATE // 250
"""Samples to a point of the envelope: 4 ms, well inside a dead heat."""


class Replay:
    """One pass through a game file. The audio streams, so any length takes the same memory."""

    def __init__(self, audio: GameAudio, recogniser: Recogniser) -> None:
        config = audio.config
        self._audio = audio
        self._pipeline = Pipeline(recogniser, config)
        self.corrections = Corrections(self._pipeline, recogniser.network)
        self._referee = referee_for(config.players, config.rules, audio.game.header.start)

    @property
    def seconds(self) -> float:
        """How much has been heard."""
        return self._referee.now / 1000

    def events(self, watch: Callable[[Block | Heard], None] | None = None) -> Iterator[Event]:
        """The game's events as they are decided. `watch` is shown the audio and what was heard."""
        yield from self._referee.cue(self._audio.game.cues)
        for item in self._listen():
            if watch:
                watch(item)
            if not isinstance(item, Block):
                events = self._referee.hear(item)
                self.corrections.note(events)
                yield from map(self._renumbered, events)
        yield from map(self._renumbered, self._referee.finish())

    def warnings(self) -> list[str]:
        """What was wrong with the audio, once all of it has been heard."""
        game = self._audio.game
        found = [*game.notices, *(file.damage for file in self._audio.files if file.damage)]
        late = [c.at for c in game.cues if isinstance(c, Reveal) and ms(c.at) > self._referee.now]
        if late:
            found.append(
                f"The audio ends at {self.seconds:.2f} s, which leaves out"
                f" {count(len(late), 'card')} from {min(late):g} s on. Times are in seconds."
            )
        config = self._audio.config
        voices = [voice for microphone in config.microphones for voice in microphone.voices]
        for call in config.rules.calls if config.microphones and not game.header.recorded else ():
            if call not in self._pipeline.words and not any(one.knows(call) for one in voices):
                found.append(f'The speech model doesn\'t know "{call}", and nobody has taught it.')
        if game.cut_off:
            found.append(f"This recording was cut off after {self.seconds:.1f} s.")
        return found

    def _listen(self) -> Iterator[Block | Heard]:
        for block in self._audio.blocks():
            yield block
            yield from map(self.corrections.hear, self._pipeline.hear(block))
        yield from map(self.corrections.hear, self._pipeline.finish())

    def _renumbered(self, event: Event) -> Event:
        """Hearing counts only microphones, and a game file counts the speaker's channel too."""
        if isinstance(event, Ignored | Unclaimed) and event.channel:
            return replace(event, channel=self._audio.channel(event.channel))
        return event


def expected_verdicts(game: GameFile) -> list[Verdict | Over]:
    verdicts = _verdicts(game.events)
    if not verdicts:
        raise OinkError(
            f"{game.path} holds no verdicts to check: add the ones that you expect,"
            " or record a game with --record"
        )
    return verdicts


def first_difference(game: GameFile, events: Iterable[Event]) -> str | None:
    """One line that shows the first verdict to differ, or None. Times are never compared."""
    expected, found = expected_verdicts(game), _verdicts(events)
    if not any(isinstance(verdict, Over) for verdict in expected):
        found = [verdict for verdict in found if not isinstance(verdict, Over)]
    if game.cut_off:
        # The replay ends the last card with the audio, which the live game never got to do.
        found = found[: len(expected)]
    for number, (wanted, got) in enumerate(zip_longest(expected, found), 1):
        if wanted is None or not _facts(wanted).items() <= _facts(got).items():
            return (
                f"Verdict {number} differs. The file has {_shown(wanted)},"
                f" and the replay gives {_shown(got)}."
            )
    return None


def _verdicts(events: Iterable[Event]) -> list[Verdict | Over]:
    return [event for event in events if isinstance(event, Verdict | Over)]


def _facts(verdict: Event | None) -> dict[str, object]:
    """A result written by hand may leave out its scores or its winners."""
    data = to_json(verdict) if verdict else {}
    facts = ((key, data[key]) for key in _COMPARED if data.get(key) not in (None, [], {}))
    return {key: sorted(fact) if isinstance(fact, list) else fact for key, fact in facts}


def _shown(verdict: Event | None) -> str:
    if verdict is None:
        return "none"
    onset = getattr(verdict, "onset", None)
    return json.dumps(_facts(verdict), ensure_ascii=False) + (f" at {onset:g} s" if onset else "")


@dataclass(frozen=True)
class ChannelTrace:
    """One channel."""

    channel: int
    players: tuple[str, ...]
    speaker: bool
    envelope: Samples
    """The lowest and highest sample of each step, shaped (steps, 2)."""
    sounds: tuple[Utterance, ...]


class Trace:
    """Watches a replay."""

    def __init__(self, audio: GameAudio) -> None:
        config = self._config = audio.config
        self._channels = [audio.channel(column + 1) for column in range(config.columns)]
        self._rest = np.zeros((0, config.columns), np.float32)
        self._envelopes = [np.zeros((0, config.columns, 2), np.float32)]
        self._sounds: list[Utterance] = []

    def watch(self, item: Block | Heard) -> None:
        if isinstance(item, Utterance):
            self._sounds.append(item)
        elif isinstance(item, Block):
            samples = np.concatenate([self._rest, item.samples])
            steps = len(samples) // SAMPLES_A_POINT
            self._rest = samples[steps * SAMPLES_A_POINT :]
            grouped = samples[: steps * SAMPLES_A_POINT].reshape(
                steps, SAMPLES_A_POINT, self._config.columns
            )
            self._envelopes.append(np.stack([grouped.min(axis=1), grouped.max(axis=1)], axis=2))

    def waveforms(self) -> list[ChannelTrace]:
        envelopes = np.concatenate(self._envelopes)
        return [
            ChannelTrace(
                channel=channel,
                players=tuple(p.name for p in self._config.players if p.channel == column),
                speaker=column > len(self._config.microphones),
                envelope=envelopes[:, column - 1],
                sounds=tuple(sound for sound in self._sounds if sound.channel == column),
            )
            for column, channel in enumerate(self._channels, 1)
        ]
