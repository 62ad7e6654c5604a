"""The evening's state machine alone: no thread, no clock and no sound. Only its home is real."""

from itertools import count

from table.onlooker import Onlooker

from voice_oink.errors import OinkError
from voice_oink.game.cards import CALLS, parse_card
from voice_oink.game.events import Reveal
from voice_oink.game.rules import due_by
from voice_oink.heard import Began, Candidate, Certainty, Progress, Utterance
from voice_oink.hearing.hearing import Microphone
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.live.devices import NO_MICROPHONE, Device
from voice_oink.store.settings_file import load_settings
from voice_oink.table.evening import effects
from voice_oink.table.evening.announcer import READING_RATE
from voice_oink.table.evening.evening import Evening
from voice_oink.table.evening.stage import Plan
from voice_oink.table.news import Notice
from voice_oink.table.play.storing import carry_out

LAPTOP = Device(0, "Laptop", 1, 48000, default=True)
KARAOKE = Device(1, "Karaoke", 2, 48000)
KIM = Entrant("Kim", channel=None, call_keys=dict(zip(CALLS.values(), "mbwcpho", strict=True)))
LEE = Entrant("Lee", channel=None, call_keys=dict(zip(CALLS.values(), "asdfgjk", strict=True)))
STEP = 0.05
_NUMBERS = count()


class Dry(Onlooker):
    def __init__(self, settings=None, devices=(LAPTOP, KARAOKE), deck="", seed=1):
        """With no `settings`, it has those that are stored."""
        stored = load_settings()
        cards = tuple(parse_card(card) for card in deck.split(",") if card)
        plan = Plan(seed, f"evening-{next(_NUMBERS)}", has_set_up=True, cards=cards)
        self.machine = Evening(settings or stored, plan, stored)
        self.world, self.devices, self.news = self.machine.world, devices, []
        self._steps = 0

    @staticmethod
    def in_set_up(*players, devices=(LAPTOP, KARAOKE), **values):
        dry = Dry(Settings(players).with_values(**values) if players else None, devices)
        dry.machine.set_up()
        dry.wait(0.3)
        return dry

    @staticmethod
    def at_the_table(*players, deck="", seed=1, **values):
        settings = Settings(players, practice=False).with_values(**values)
        dry = Dry(settings if players else None, deck=deck, seed=seed)
        dry.machine.sit_down()
        dry.wait(0.1)
        return dry

    @property
    def view(self):
        return self.machine.view()

    @property
    def setup(self):
        return self.machine.setup

    @property
    def scores(self):
        return {seat.name: seat.score for seat in self.view.seats}

    def named(self, name):
        return self.machine.settings.named(name)

    def wait(self, seconds=STEP):
        machine, world = self.machine, self.world
        self.settle()
        for _ in range(round(seconds / STEP)):
            self._steps += 1
            world.now = self._steps * STEP
            machine.hear(Progress(world.now - world.origin, world.now - world.origin))
            self.settle()
            machine.tick()
            self.settle()
            if line := machine.announcer.next_line:
                span = world.now, world.now + len(line.text) / READING_RATE
                machine.announcer.begin(line.text, span if machine.announcer.speaking else None)
                self.settle()

    def until(self, happened, seconds=120):
        limit = self.world.now + seconds
        while not happened():
            assert self.world.now < limit, f"It never happened: {self.said[-9:]} {self.notices}"
            self.wait()

    def quiet(self):
        self.wait()
        self.until(lambda: not self.machine.announcer.busy)

    def click(self, *commands):
        for command in commands:
            self.machine.command(command)
            self.wait()

    def press(self, key, after=0.0):
        self.wait(after)
        self.machine.key(key, self.world.now)
        self.wait()

    def hear(self, channel=1, sound=None, **what):
        """A sound that begins now, and that hearing takes for `what`."""
        number, onset = next(_NUMBERS), self.world.now - self.world.origin
        self.machine.hear(Began(number, channel, onset))
        self.wait(0.3)
        end = self.world.now - self.world.origin
        self.machine.hear(Utterance(number, channel, onset, end, end, **what), sound)
        self.wait()

    def say(self, command):
        self.hear(command=command)

    def shout(self, call, channel=1):
        self.hear(channel, candidates=(Candidate(call, Certainty.SURE),))

    def choose(self, *texts):
        """As a pointer does."""
        for text in texts:
            shown = self.view.menu or self.view.question
            assert text in shown.items, shown
            self.machine.menu.choose_named(text)
            self.wait()

    def due(self):
        """The call that the last card asks for."""
        card = self.all(Reveal)[-1]
        asked = due_by(self.machine.stage.game.rules, card.card, card.under)
        return asked and asked.call

    def settle(self):
        while self.machine.out:
            item = self.machine.out.popleft()
            if not isinstance(item, effects.Request):
                self.news.append(item)
                continue
            try:
                answer = self.answer(item.effect)
            except OinkError as error:
                (item.failed or (lambda error: self.news.append(Notice(str(error)))))(error)
            else:
                item.then(answer)

    def answer(self, effect):
        world = self.world
        match effect:
            case effects.FindMicrophones():
                world.devices = self.devices
                world.no_microphone = None if self.devices else NO_MICROPHONE
            case effects.Open():
                world.microphones = [Microphone() for _ in effect.inputs]
            case effects.Listen():
                world.origin = world.now
            case effects.Work(job):
                return job()
            case effects.Happened():
                return []
            case _ if isinstance(effect, effects.AtHome):
                return carry_out(effect, lambda text: self.news.append(Notice(text)), remember=True)
        return None
