"""The whole of `oink table` in a simulated room, whose time passes only while the test waits.

The test is the page: it reads the screens that the game sends, and sends what a page would.
"""

import argparse
import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

from synthetic import words

from voice_oink.block import RATE
from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES
from voice_oink.sound.live.devices import Device
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.audio.simulated import BLOCK, SimulatedSource
from voice_oink.ui.commands import table
from voice_oink.ui.page.evening import PageEvening

BLOCKS_A_STEP = 3
PATIENCE = 120
"""Real seconds, which only a failing test waits."""


def quoted(command):
    return f'"{PHRASES[command][0]}"'


class _Source(SimulatedSource):
    def __init__(self, room, inputs):
        super().__init__(len(inputs))
        self.inputs, self._living_room = [one.device.name for one in inputs], room
        self.problem = None if room.has_speaker else "No speaker was found."

    def __enter__(self):
        self._living_room.source = self
        return self

    def __exit__(self, *_):
        pass

    def read(self, timeout):
        self._living_room.await_step()
        return [block for _ in range(BLOCKS_A_STEP) for block in SimulatedSource.read(self, 0)]


class _PatientSpeech:
    """The room stands still for a clip, and hears only its start, which halves an evening."""

    def __init__(self, room, speech):
        self._room, self._speech = room, speech

    def __getattr__(self, name):
        return getattr(self._speech, name)

    def prepare(self, texts):
        pass

    def clip(self, text, wait=None):
        clip = self._speech.clip(text, wait=PATIENCE)
        end = round(0.7 * clip.rate) if self._room.cuts_lines else None
        return replace(clip, samples=clip.samples[:end])


class LivingRoom:
    def __init__(self, monkeypatch, recogniser, speech):
        self.microphones, self.has_speaker, self.cuts_lines = ["Laptop"], True, True
        self.source = self._running = None
        self._turn = threading.Condition()
        room = self

        class Watched(PageEvening):
            async def run(self, first):
                room._loop, room._pages = asyncio.get_running_loop(), self.pages
                self.pages.join(room._receive)
                await super().run(first)

        def devices():
            return [
                Device(n, name, 1, RATE, default=not n) for n, name in enumerate(self.microphones)
            ]

        def patch(module, name, value):
            monkeypatch.setattr(f"voice_oink.{module}.{name}", value)

        equipment = Equipment(
            lambda: recogniser,
            lambda inputs, _: _Source(self, inputs),
            lambda _: nullcontext(_PatientSpeech(self, speech)),
            host_voices=list,
            speech_in=lambda _: nullcontext(_PatientSpeech(self, speech)),
            patience=PATIENCE,
        )
        patch("table.audio.devices", "microphones", devices)
        patch("ui.commands.table", "real_equipment", lambda: equipment)
        patch("ui.commands.table", "PageEvening", Watched)

    def open(self, *flags):
        parser = argparse.ArgumentParser()
        table.arguments(parser)
        args = parser.parse_args(["--no-browser", *map(str, flags)])
        self.screen, self.said, self.notices, self.seconds = {"kind": "waiting"}, [], [], 0.0
        self._waiting = self._closing = False
        self._thread = ThreadPoolExecutor(1)
        self._running = self._thread.submit(table.run, args)
        self._running.add_done_callback(lambda _: self._wake())
        self._settle()
        self.until(lambda: self.screen["kind"] != "waiting")

    @property
    def is_open(self):
        return self._running is not None and not self._running.done()

    def close(self):
        """As Ctrl-C does."""
        if self._running:
            self._on_loop(lambda: [task.cancel() for task in asyncio.all_tasks()])
            with self._turn:
                self._closing = True
                self._turn.notify_all()
            error, self._running = self._running.exception(PATIENCE), None
            self._thread.shutdown()
            assert error is None or isinstance(error, asyncio.CancelledError), error

    @property
    def view(self):
        return self.screen.get("view", self.screen)

    @property
    def scores(self):
        return {seat["name"]: seat["score"] for seat in self.view["seats"]}

    def send(self, action, times=1, **details):
        for _ in range(times):
            self._on_loop(lambda: self._pages.receive({"action": action, **details}, self._receive))
        self.wait(0.2)

    def id_of(self, place):
        return self.view["settings"]["players"][place]["id"]

    def command(self, command):
        self.send("command", command=command)

    def wait(self, seconds):
        until = self.seconds + seconds
        while self.is_open and self.seconds < until:
            self._step()

    def until(self, happened, seconds=90):
        limit = self.seconds + seconds
        while not happened():
            assert self.is_open and self.seconds < limit, (self.said[-12:], self.notices, self.view)
            self._step()

    def hears(self, text):
        """Wait until the announcer begins something with these words in it."""
        since, text = len(self.said), quoted(text) if isinstance(text, Command) else text
        self.until(lambda: any(text in line for line in self.said[since:]))

    def hush(self, seconds=0.3):
        self.wait(0.1)
        self.until(lambda: self.source.now() > self.source._speaks_until / RATE + seconds)

    def make(self, sound, microphone=None, then=0.6):
        """Words are said in the one of flite's voices that is understood in every command."""
        sound = PHRASES[sound][0] if isinstance(sound, Command) else sound
        sound = words(sound, "rms") if isinstance(sound, str) else sound
        self.source.shout(self.source.inputs.index(microphone or self.microphones[0]) + 1, sound)
        self.wait(len(sound) / RATE + then)

    def await_step(self):
        with self._turn:
            self._waiting = True
            self._turn.notify_all()
            self._turn.wait_for(lambda: not self._waiting or self._closing)

    def _step(self):
        self.seconds += BLOCKS_A_STEP * BLOCK / RATE
        with self._turn:
            self._waiting = False
            self._turn.notify_all()
        self._settle()

    def _settle(self):
        with self._turn:
            assert self._turn.wait_for(lambda: self._waiting or self._running.done(), PATIENCE)
        self._on_loop(lambda: None)
        if self._running.done():
            self._running.result()

    def _wake(self):
        with self._turn:
            self._turn.notify_all()

    def _on_loop(self, job):
        done = threading.Event()
        try:
            self._loop.call_soon_threadsafe(lambda: (job(), done.set()))
        except (RuntimeError, AttributeError):  # The evening is over.
            return
        while not done.wait(0.2) and self.is_open:
            pass

    def _receive(self, text):
        message = json.loads(text)
        if message["kind"] == "notice":
            self.notices.append(message["text"])
        elif message["kind"] in ("setup", "table", "waiting", "closed"):
            before, self.screen = self.view.get("caption"), message
            if (caption := self.view.get("caption")) and caption != before:
                self.said.append(caption)
