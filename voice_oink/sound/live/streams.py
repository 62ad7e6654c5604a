"""Opening a mixer's devices, opening them again when they come back, and closing them.

PortAudio keeps the numbers that devices had when it started, and on Windows such a number opens
whichever device has it now. It starts again only with every stream closed. So no microphone is
ever opened alone: all are closed, listed afresh, and opened together. The same goes for a speaker
that has stopped, because a Mac's headphones and speakers are separate devices.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from time import perf_counter

from voice_oink.errors import OinkError
from voice_oink.sound.files.decoded import Frames
from voice_oink.sound.live.device_feed import LOST_AFTER, DeviceFeed
from voice_oink.sound.live.device_names import same_make
from voice_oink.sound.live.device_track import Delivery
from voice_oink.sound.live.devices import PERMISSION, Device, default_speaker, microphones
from voice_oink.sound.live.portaudio import Stream, StreamRefused, abandon, count_plugged_in
from voice_oink.sound.live.replugging import RollCall, candidates, follow
from voice_oink.sound.live.speaker import Speaker
from voice_oink.sound.live.trouble import Fault

LOOK = 0.25
"""Seconds between looks at how the streams are doing."""

RESCAN = 4.0
"""Seconds between searches for a newly plugged device, which interrupt the other devices."""

_SELDOM = 60.0  # Seconds. Searches for a speaker slow to this, because each interrupts the game.
_CLOSING = 3.0  # Seconds that Quit waits for the devices: one hung close, and a second more.
_STILL_THERE = 0.5  # Seconds. A device that has been quiet for longer may have been unplugged.


class Streams:
    """A driver may hang in any call, so all that follows `open` happens on a thread of its own."""

    def __init__(
        self, feeds: Sequence[DeviceFeed], speaker: Speaker | None, wake: Callable[[], None]
    ):
        self._feeds, self._speaker, self._wake = feeds, speaker, wake
        self._streams: dict[DeviceFeed | Speaker, Stream] = {}
        self._places = {feed: feed.device for feed in feeds}
        """Each feed's device, as it was last listed."""
        self._spares: list[Device] = []
        """Devices that no player uses, which mustn't be mistaken for one that comes back."""
        self._hung: dict[DeviceFeed, Stream] = {}
        self._roll_call: RollCall | None = None
        self._had_speaker = False
        self._closing = threading.Event()
        self._keeper = threading.Thread(target=self._keep, name="sound devices", daemon=True)

    def open(self) -> None:
        try:
            self._open_all()
        except BaseException:
            self._close_all()
            raise
        self._keeper.start()

    def close(self) -> None:
        self._closing.set()
        self._keeper.join(_CLOSING)
        if self._keeper.is_alive():
            abandon()

    def _open_all(self) -> None:
        count = count_plugged_in()
        listed = {device.known_as: device for device in microphones()} if self._feeds else {}
        for feed in self._feeds:
            if not (device := listed.pop(feed.device.known_as, None)):
                raise OinkError(f'The microphone "{feed.device.name}" has gone. Plug it in again.')
            try:
                self._give(feed, device, _microphone(device, [feed]))
            except StreamRefused as refusal:
                raise OinkError(
                    f'The microphone "{device.name}" is busy or not permitted ({refusal}). '
                    f"Close other programs that use it, and {PERMISSION}."
                ) from refusal
        if self._feeds and count != count_plugged_in():
            raise OinkError("A microphone was plugged in or out just now. Try again.")
        self._spares = list(listed.values())
        if self._speaker:
            try:
                if self._play_on(self._speaker):
                    self._speaker.problem = None
            except (StreamRefused, OinkError) as error:
                self._speaker.problem = f"With no speaker the game goes on in text. {error}"

    def _give(self, feed: DeviceFeed, device: Device, stream: Stream) -> None:
        def copy(frames: Frames, after_loss: bool) -> None:
            feed.chunks.append(Delivery(frames.take(feed.channels, 1), perf_counter(), after_loss))
            self._wake()

        self._streams[feed], self._places[feed], feed.broken = stream, device, False
        stream.serve, stream.broke = copy, _on_break(feed)

    def _play_on(self, speaker: Speaker) -> bool:
        if not (device := default_speaker()):
            return False
        speaker.connect(device.rate)
        stream = Stream(device.number, device.rate, min(device.channels, 2), output=True)
        speaker.latency, speaker.built_in = stream.latency, device.is_laptop_speaker
        self._had_speaker = True
        self._streams[speaker] = stream
        stream.serve, stream.broke = speaker.fill, _on_break(speaker)
        return True

    def _keep(self) -> None:
        searched, speaker_wait = perf_counter(), 0.0
        while not self._closing.wait(LOOK):
            self._close_the_dead()
            speaker, since = self._speaker, perf_counter() - searched
            speaking = bool(speaker and speaker.busy)
            speaker_lost = self._had_speaker and speaker not in self._streams
            if since > _SELDOM and not speaker_lost:
                speaker_wait = 0.0
            if self._roll_call:
                self._call_the_roll(self._roll_call, speaking=speaking)
            elif self._worth_a_search() and not speaking and since > RESCAN:
                self._search()
                searched = perf_counter()
            elif speaker_lost and since > speaker_wait:
                self._search(microphones_too=not self._hung)
                slowest = _SELDOM if self._feeds else RESCAN
                searched, speaker_wait = perf_counter(), min(2 * speaker_wait or RESCAN, slowest)
        self._close_all()

    def _close_the_dead(self) -> None:
        for user, stream in list(self._streams.items()):
            gone = user.lost if isinstance(user, DeviceFeed) else bool(user.problem)
            if user.broken or (gone and stream.quiet_for > LOST_AFTER):
                self._streams.pop(user).close()
                if isinstance(user, DeviceFeed) and stream.hung:
                    self._hung[user] = stream

    def _worth_a_search(self) -> bool:
        """A driver that has hung may hang a search too, so working microphones aren't risked."""
        missing = [feed for feed in self._feeds if feed not in self._streams]
        self._hung = {feed: stream for feed, stream in self._hung.items() if stream.hung}
        if len(missing) == len(self._feeds):
            self._hung.clear()
        for feed in missing:
            feed.fault = Fault.HUNG if feed in self._hung else Fault.LOST
        return any(feed not in self._hung for feed in missing)

    def _search(self, *, microphones_too: bool = True) -> None:
        if microphones_too:
            with suppress(OinkError):
                self._reopen_microphones()
        if self._speaker and self._had_speaker:
            with suppress(OinkError, StreamRefused):
                self._play_on(self._speaker)

    def _reopen_microphones(self) -> None:
        """Close everything, list the devices afresh, and work out which may be each feed's."""
        heard = [user for user, stream in self._streams.items() if stream.quiet_for < _STILL_THERE]
        stayed = [feed for feed in self._feeds if feed in heard]
        self._close_all()
        self._hung.clear()
        count, now = count_plugged_in(), microphones()
        followed = follow([*(self._places[feed] for feed in stayed), *self._spares], now)
        options = {feed: [one] for feed, one in zip(stayed, followed, strict=False) if one}
        free = [device for device in now if device not in followed]
        missing = {feed: self._places[feed] for feed in self._feeds if feed not in options}
        for feed, device in missing.items():
            options[feed] = candidates(device, list(missing.values()), free)
        self._spares = [device for device in followed[len(stayed) :] if device] + [
            device
            for device in free
            if not any(same_make(device.known_as, one.known_as) for one in missing.values())
        ]
        self._open_found(options, count)

    def _open_found(self, options: dict[DeviceFeed, list[Device]], count: int) -> None:
        """Twins need a roll call, one make at a time. Those of another wait for the next search."""
        sure = {feed: found[0] for feed, found in options.items() if len(found) == 1}
        twins = next((found for found in options.values() if len(found) > 1), [])
        owners = [feed for feed in self._feeds if twins and options[feed] == twins]
        opened: dict[Device, Stream] = {}
        for device, feeds in [*((d, [n]) for n, d in sure.items()), *((d, owners) for d in twins)]:
            with suppress(StreamRefused):
                opened[device] = opened.get(device) or _microphone(device, feeds)
        if count == count_plugged_in():  # Or the numbers have shifted since they were listed.
            for feed, device in sure.items():
                if device in opened:
                    self._give(feed, device, opened.pop(device))
            if twins and all(device in opened for device in twins):
                self._roll_call = RollCall(owners, {opened.pop(one): one for one in twins})
        _close(opened.values())

    def _call_the_roll(self, call: RollCall, *, speaking: bool) -> None:
        call.look(announcing=speaking)
        unclaimed = dict(call.streams)
        if call.done:
            for feed, stream in zip(call.feeds, call.claimed, strict=True):
                self._give(feed, unclaimed.pop(stream), stream)
            self._spares += unclaimed.values()
        if call.done or any(stream.quiet_for > LOST_AFTER for stream in unclaimed):
            self._roll_call = None
            _close(unclaimed)

    def _close_all(self) -> None:
        if self._roll_call:
            _close(self._roll_call.streams)
        _close(self._streams.values())
        self._streams, self._roll_call = {}, None


def _close(streams: Iterable[Stream]) -> None:
    for stream in streams:
        stream.close()


def _on_break(user: DeviceFeed | Speaker) -> Callable[[], None]:
    def mark() -> None:
        user.broken = True

    return mark


def _microphone(device: Device, feeds: Sequence[DeviceFeed]) -> Stream:
    """A stream that could serve any of these feeds, which are all of one make."""
    needed = max(max(feed.channels) + 1 for feed in feeds)
    return Stream(device.number, feeds[0].device.rate, _channels_to_open(device, needed))


def _channels_to_open(device: Device, needed: int) -> int:
    """More than are needed: asked for too few, a sound server mixes two players into one channel.

    Asked for too many, it leaves the first ones as they are. It has no layout for an odd number.
    """
    wanted = max(needed + needed % 2, 6 if device.is_server else 2)
    return max(needed, min(wanted, device.channels))
