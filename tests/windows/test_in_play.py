"""Microphones that are unplugged, hang, are gated or are mono, while Windows' streams run."""

import time
from contextlib import contextmanager

import pytest
from windows_sound import Microphone

from voice_oink.block import RATE, Block
from voice_oink.sound.live import device_feed
from voice_oink.sound.live.devices import microphones
from voice_oink.sound.live.picking import pick_inputs
from voice_oink.sound.live.source import LiveSource
from voice_oink.sound.live.trouble import Fault

USB, USB_2, USB_3 = (f"Microphone ({n}USB PnP Sound Device)" for n in ("", "2- ", "3- "))
TWIN = "Microphone (Logitech USB Headset H390)"


class Observer:
    """Keeps which microphones each column has ever carried, by their marks."""

    def __init__(self, source, columns):
        self.source, self.troubles = source, []
        self.now, self.ever = [0] * columns, [set() for _ in range(columns)]

    def until(self, happened):
        deadline = time.monotonic() + 20
        while not happened():
            assert time.monotonic() < deadline, (self.now, self.troubles)
            for item in self.source.read():
                if isinstance(item, Block):
                    self._note(item.samples[-RATE // 125 :] * 1000)
                else:
                    self.troubles.append((item.kind, *item.inputs))

    def wait(self, seconds):
        later = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > later)

    def told(self, *trouble):
        self.until(lambda: trouble in self.troubles)
        self.troubles.remove(trouble)

    def hears(self, *marks):
        self.until(lambda: self.now == list(marks))

    def _note(self, samples):
        for column, sound in enumerate(samples.T):
            if sound.std() < 0.5 and (sound.all() or not sound.any()):
                self.now[column] = round(sound.mean() / 10) * 10
                self.ever[column] |= {self.now[column]} - {0}


@contextmanager
def playing(*wanted):
    inputs = pick_inputs([one if isinstance(one, tuple) else (one, 1) for one in wanted])
    with LiveSource(inputs, speaker=False) as source:
        yield Observer(source, len(inputs))


def named(*names):
    return [Microphone(name, 10 * mark) for mark, name in enumerate(names, 1)]


@pytest.mark.parametrize("names", [("Headset", "Yeti", "Spare"), (USB, USB_2, USB_3)])
def test_an_unplugged_player_gets_silence_and_then_their_own_microphone(windows, names):
    ann, bo, spare = named(*names)
    machine = windows(ann, bo, spare)
    with playing("0", "2") as observer:
        machine.unplug(ann)
        observer.told(Fault.LOST, 1)
        observer.wait(2)
        observer.hears(0, 20)
        machine.plug(ann, ann.name.replace("(", "(4- "))
        observer.told(Fault.BACK, 1)
        observer.hears(10, 20)
    assert observer.ever == [{10}, {20}]


def test_a_device_plugged_in_during_a_search_shifts_nobody(windows):
    ann, bo, webcam = named("Headset", "Yeti", "Webcam")
    machine = windows(ann, bo)
    with playing("1", "2") as observer:
        machine.before_opening = lambda: webcam in machine.plugged or machine.plug(webcam, at=0)
        machine.unplug(bo)
        machine.plug(bo)
        observer.told(Fault.BACK, 2)
        observer.hears(10, 20)
    assert observer.ever == [{10}, {20}]


@pytest.mark.parametrize("names", [(TWIN, TWIN), (USB, USB_2)], ids=["twins", "sockets swapped"])
def test_microphones_that_cant_be_told_apart_are_claimed_by_a_shout_each(windows, names):
    ann, bo = named(*names)
    machine = windows(ann, bo)
    with playing("1", "2") as observer:
        machine.unplug(bo)
        if names[0] == TWIN:
            observer.told(Fault.LOST, 2)
            observer.wait(1.5)
            observer.hears(10, 0)
        else:
            machine.unplug(ann)
            machine.plug(ann, USB_2)
        machine.plug(bo, names[0], at=0)
        for column, microphone in enumerate((ann, bo), 1):
            observer.told(Fault.ASKED, column)
            microphone.shout(after=1.2)
        observer.hears(10, 20)
    assert observer.ever == [{10}, {20}]


def test_twins_that_stay_plugged_in_need_no_shout(windows):
    laptop, cy, ann, bo = named("Laptop", "Yeti", TWIN, TWIN)
    machine = windows(laptop, cy, ann, bo)
    with playing("3", "4", "2") as observer:
        machine.unplug(cy)
        machine.plug(cy)
        observer.told(Fault.BACK, 3)
        observer.hears(30, 40, 20)
    assert observer.ever == [{30}, {40}, {20}]


def test_while_a_driver_hangs_the_others_play_on_and_come_back(windows):
    ann, bo, cy = named("Headset", "Yeti", "Snowball")
    ann.hangs = True
    machine = windows(ann, bo, cy)
    with playing("1", "2", "3") as observer:
        machine.unplug(ann)
        observer.told(Fault.HUNG, 1)
        observer.hears(0, 20, 30)
        machine.unplug(bo)
        machine.plug(bo)
        observer.told(Fault.BACK, 2)
        observer.hears(0, 20, 30)
    assert observer.ever[1:] == [{20}, {30}]


def test_a_driver_that_hangs_on_quitting_stops_neither_that_nor_the_next_game(windows):
    ann, bo = named("Headset", "Yeti")
    ann.hangs = True
    machine = windows(ann, bo)
    with playing("1", "2") as observer:
        observer.hears(10, 20)
    assert not machine.streams
    machine.unplug(ann)
    assert [device.name for device in microphones()] == ["Yeti"]
    with playing("Yeti") as observer:
        observer.hears(20)


@pytest.mark.parametrize("mono", [True, False])
def test_an_adapter_set_to_mono_is_noticed(windows, mono):
    adapter = Microphone("Karaoke", 10, channels=2, mono=mono)
    windows(adapter)
    with playing(("1", 1), ("1", 2)) as observer:
        adapter.shout()
        observer.wait(1)
        assert ((Fault.MONO, 1, 2) in observer.troubles) == mono
        if mono:
            adapter.mono = False
            adapter.shout()
            observer.told(Fault.STEREO, 1, 2)


def test_a_gated_microphone_that_was_heard_in_set_up_is_not_called_muted_in_the_game(
    windows, monkeypatch
):
    monkeypatch.setattr(device_feed, "MUTED_AFTER", 0.5)
    monkeypatch.setattr(device_feed, "GONE_SILENT_AFTER", 0.5)
    gated = Microphone("Headset", 10, gated=True)
    windows(gated)
    with playing("1") as observer:
        observer.told(Fault.SILENT, 1)
        gated.shout(seconds=0.2)
        observer.told(Fault.SOUNDING, 1)
    with playing("1") as observer:
        observer.wait(1)
    assert (Fault.SILENT, 1) not in observer.troubles


@pytest.mark.parametrize(
    ("stretches", "muted"),
    [
        ((0, 5), True),
        ((0, 5, 0.4, 600), False),
        ((2, 600), False),
        ((0, 1, 60, 600), False),
        ((60, 29), False),
        ((60, 31), True),
    ],
    ids=["never heard", "gate", "gate open at first", "long talk", "a pause", "switched off"],
)
def test_zeros_mean_muted_only_without_a_gate(stretches, muted):
    watch = device_feed.Silence(gated=False)
    for turn, seconds in enumerate(stretches):
        watch.add(round(seconds * RATE), sounding=turn % 2 == 0 and seconds > 0)
    assert watch.muted == muted
