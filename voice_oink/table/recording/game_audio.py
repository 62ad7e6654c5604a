"""A game file's audio and voices, wired up as they were at the table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from voice_oink.block import Block
from voice_oink.errors import OinkError
from voice_oink.game.callers import check_sharing
from voice_oink.game.rules import Player
from voice_oink.hearing.hearing import Microphone
from voice_oink.hearing.voices.voice import Voice
from voice_oink.sound.files.reading import AudioFile, open_audio, side_by_side
from voice_oink.store.gamefile import GameFile, MicrophoneEntry, PlayerEntry, at_line
from voice_oink.store.voices import load_voice
from voice_oink.table.pipeline import GameConfig, for_deck
from voice_oink.wording import count

Column = tuple[int, ...]
"""Which channels of all the files, side by side and counted from 0, are added to make one."""


@dataclass(frozen=True)
class GameAudio:
    game: GameFile
    config: GameConfig
    files: Sequence[AudioFile]
    columns: Sequence[Column]

    def channel(self, column: int) -> int:
        """The number by which the game file knows a column. Both count from 1."""
        return self.columns[column - 1][0] + 1

    def blocks(self) -> Iterator[Block]:
        firsts = [column[0] for column in self.columns]
        for block in side_by_side(self.files):
            samples = np.take(block.samples, np.array(firsts, int), axis=1)
            for index, column in enumerate(self.columns):
                if len(column) > 1:
                    samples[:, index] = block.samples[:, column].sum(axis=1)
            yield Block(block.start, samples)


@contextmanager
def open_game_audio(game: GameFile, *, home_voices: bool = True) -> Iterator[GameAudio]:
    """Open the audio and find the voices. Without `home_voices`, only the file's own are used."""
    header = game.header
    speakers = {game.beside(header.audio): header.speaker} if header.audio else {}
    paths = dict.fromkeys([*speakers, *(game.beside(p.audio) for p in header.players if p.audio)])
    # A recording is read just as hearing got it, even if two of its channels are the same.
    opener = partial(open_audio, keep_copies=bool(header.recorded))
    with ExitStack() as closing:
        with at_line(game.path, game.header_line):
            files = {p: closing.enter_context(opener(p, speaker=speakers.get(p))) for p in paths}
            audio = _wire(game, files, home_voices)
        yield audio


def _wire(game: GameFile, files: dict[Path, AudioFile], home_voices: bool) -> GameAudio:
    header = game.header
    speaker = [_column(game, files, header.speaker, "the speaker")] if header.speaker else []
    seats = [_seat(game, files, player) for player in header.players]
    # Channels that nobody plays on are heard too, since they help to place a leak.
    shared = files[game.beside(header.audio)].channels if header.audio else 0
    if header.recorded and header.microphones == () and not speaker:
        shared = 0  # Its one channel is there only for the clock.
    columns: list[Column] = [(index,) for index in range(shared) if (index,) not in speaker]
    columns = list(dict.fromkeys([*columns, *filter(None, seats)]))

    def numbered(number: Callable[[Column], int]) -> list[Player]:
        pairs = zip(header.players, seats, strict=True)
        return [entry.seated(number(seat) + 1 if seat else None) for entry, seat in pairs]

    players = numbered(columns.index)
    voices = _voices(game, players, home_voices)
    if not header.recorded and not header.rules.barn:
        as_in_the_file = numbered(min)
        check_sharing(as_in_the_file, header.rules, [n for n, v in voices.items() if v.takes])
    sources = [at for at, file in enumerate(files.values()) for _ in range(file.channels)]
    clocks = [sources[column[0]] for column in columns]
    microphones = _microphones(header.microphones, clocks, players, voices)
    config = GameConfig(players, header.rules, microphones, bool(speaker))
    return GameAudio(game, config, list(files.values()), columns + speaker)


def _seat(game: GameFile, files: dict[Path, AudioFile], player: PlayerEntry) -> Column | None:
    return (
        _column(game, files, player.channel, player.name, player.audio) if player.audible else None
    )


def _column(
    game: GameFile,
    files: dict[Path, AudioFile],
    channel: int | None,
    whose: str,
    own: str | None = None,
) -> Column:
    """One channel of a file, or without a number all of them."""
    path = game.beside(own or game.header.audio or "")
    first = sum(file.channels for file in list(files.values())[: list(files).index(path)])
    channels = files[path].channels
    if channel is None:
        return tuple(range(first, first + channels))
    if channel > channels:
        raise OinkError(
            f"{whose} is on channel {channel}, but {path.name} has only"
            f" {count(channels, 'channel')}: correct the number"
        )
    return (first + channel - 1,)


def _voices(game: GameFile, players: Sequence[Player], home_voices: bool) -> dict[str, Voice]:
    own = game.header.voices
    if not own and (game.header.recorded or not home_voices):
        return {}
    folder = game.beside(own) if own else None
    if folder and not folder.is_dir():
        raise OinkError(f"there is no folder of voices at {folder}: copy it with the game file")

    def refuse(damage: str) -> None:
        cure = "Copy it again with the game file" if own else "Enroll that player again"
        raise OinkError(f"{damage} {cure}, or move it away to replay without it.")

    found = (load_voice(p.name, folder, refuse, read_only=True) for p in players if p.channel)
    return {voice.name: for_deck(voice, game.header.rules.deck) for voice in found if voice}


def _microphones(
    entries: Sequence[MicrophoneEntry] | None,
    clocks: Sequence[int],
    players: Sequence[Player],
    voices: dict[str, Voice],
) -> list[Microphone]:
    columns = len(clocks)
    if entries is not None and len(entries) != columns:
        raise OinkError(
            f'"microphones" lists {len(entries)}, but the audio has {columns}: give one for each'
        )
    microphones = []
    for channel, entry in enumerate(entries or [MicrophoneEntry()] * columns, 1):
        here = [voices[p.name] for p in players if p.channel == channel and p.name in voices]
        clock = clocks[channel - 1] if entry.clock is None else entry.clock
        microphones.append(
            Microphone(entry.gain_db, entry.delay, entry.longest, tuple(here), clock)
        )
    return microphones
