"""A live table in a simulated room, stepped by the test and so faster than real time."""

from contextlib import nullcontext
from itertools import count

from synthetic import VOICES, words
from table.onlooker import Onlooker

from voice_oink.block import RATE
from voice_oink.game.cards import due, parse_card
from voice_oink.game.events import Reveal, Won
from voice_oink.game.review import Ruled
from voice_oink.game.rules import Rules
from voice_oink.hearing.commands import PHRASES
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.live.devices import Device
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.audio.simulated import BLOCK, SimulatedSource
from voice_oink.table.evening import evening
from voice_oink.table.evening.roster import CALL_KEYS
from voice_oink.table.evening.stage import Plan
from voice_oink.table.news import Overheard
from voice_oink.table.play.table import Table

ANN, BO = Entrant("Ann", channel=1), Entrant("Bo", channel=2)
QUIET_CARDS = "cow 1, cat 1, dog 1, chick 1, cow 2, cat 2, dog 2, chick 2"
_EVENINGS = count()


def key_player(name):
    return Entrant(name, channel=None, call_keys=CALL_KEYS)


def phrase(command):
    return PHRASES[command][0]


class TroubledRoom(SimulatedSource):
    """It also reports what a test puts in `troubles`, and can go on while nobody reads it."""

    def __init__(self, microphones):
        super().__init__(microphones)
        self.troubles = []
        self._unread = []
        self._owed = 0.0

    def go_on(self, seconds):
        self._owed += seconds
        while self._owed >= BLOCK / RATE:
            self._owed -= BLOCK / RATE
            self._unread += super().read(0)

    def read(self, timeout):
        news = [*self.troubles, *(self._unread or super().read(timeout))]
        self.troubles, self._unread = [], []
        return news


class Evening(Onlooker):
    def __init__(self, recogniser, speech, players, cards, table, /, patience=30, **settings):
        """`patience` is how long the room stands still for a clip, a file or other slow work."""
        rules = settings.pop("rules", Rules())
        self.settings = Settings(tuple(players), rules, practice=False).with_values(**settings)
        self.channels = list(dict.fromkeys(p.channel for p in players if p.listened_to))
        self.room = TroubledRoom(len(self.channels))
        self.news = []
        self.told_at = {}
        self.running = True
        asks, remember = table.get("asks", False), table.get("remember", False)
        plan = Plan(
            table.get("seed", 1),
            f"evening-{next(_EVENINGS)}",
            asks,
            table.get("linger", float("inf") if asks else 0),
            cards=tuple(
                parse_card(card, self.settings.rules.deck) for card in cards.split(",") if card
            ),
        )
        equipment = Equipment(
            lambda: recogniser,
            lambda *_: nullcontext(self.room),
            lambda _: nullcontext(speech),
            lambda: ([Device(0, "Room", 6, RATE)], None),
            patience=patience,
        )
        self.machine = evening.Evening(self.settings, plan, Settings())
        self.machine.world.phones.let_in = True
        self.table = Table(self.machine, equipment, table.get("record"), remember=remember)
        self.table.subscribe(self._note)
        self.table.open()

    def command(self, command):
        self.table.do(lambda machine: machine.command(command))

    def correct(self, to, *, missed=False):
        """Give a player the stack that they missed, or else the last."""
        if missed:
            self.table.in_game(lambda game: game.disputes.give_missed(to))
        else:
            self.table.in_game(
                lambda game: game.disputes.correct(Ruled(game.view().last_stack), to)
            )

    def set_speech(self, speech):
        self.table.do(lambda machine: machine.set_speech(speech))

    def _note(self, news):
        self.news.append(news)
        self.told_at[id(news)] = self.room.now()

    @property
    def view(self):
        return self.table.view

    def wait(self, seconds):
        until = self.room.now() + seconds
        while self.running and self.room.now() < until:
            self.running = self.table.step()

    def until(self, happened, seconds=60):
        limit = self.room.now() + seconds
        while not happened():
            assert self.running and self.room.now() < limit, f"It never happened: {self.captions}"
            self.running = self.table.step()

    def catch_up(self):
        """Let the slow work that has begun come to its end, and the table act on it."""
        self.table.finish_work()
        self.wait(0.01)

    def card(self, name):
        self.until(lambda: any(str(reveal.card) == name for reveal in self.all(Reveal)))

    def due_now(self):
        """The call that would win the card that is up."""
        last = self.all(Reveal | Won)[-1]
        found = isinstance(last, Reveal) and due(last.card, last.under)
        return found.call if found else None

    def quiet(self):
        """Wait until the announcer has had nothing to say for a moment."""
        self.wait(0.1)
        self.until(lambda: self.room.now() > self.room._speaks_until / RATE + 0.3)

    def shout(self, channel, what, after=0.0):
        """Begin a word or a sound at a microphone, and return when it will end."""
        sound = words(what, VOICES[channel - 1]) if isinstance(what, str) else what
        self.room.shout(self.channels.index(channel) + 1, sound, after)
        return after + len(sound) / RATE

    def say(self, what, channel=1):
        """Wait for quiet, make a sound, and give the table time to hear it."""
        self.quiet()
        self.wait(self.shout(channel, what) + 0.8)

    def ask(self, command):
        """Say a command once, in the one of flite's voices that is understood in them all."""
        before = len(self.all(Overheard))
        self.say(words(phrase(command), "rms"))
        assert phrase(command) in [heard.text for heard in self.all(Overheard)[before:]]

    def press(self, key, after=0.0):
        self.wait(after)
        self.table.press(key)
        self.wait(0.01)

    def finish(self):
        self.until(lambda: not self.running, 600)
        self.close()

    def close(self):
        self.table.close()
        self.table.run()
