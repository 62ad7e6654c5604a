"""The shell around the evening: it brings sounds, keys and the time, and carries out requests.

It decides nothing about the game. The thread that runs it never waits for a disk or a screen.
"""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from voice_oink.errors import OinkError
from voice_oink.game.cards import ENGLISH
from voice_oink.game.events import Resumed, Reveal
from voice_oink.sound.speech.clips import Speech
from voice_oink.sound.speech.music import cheer, tune
from voice_oink.table.audio.calibration import calibrated, sockets
from voice_oink.table.audio.claim import open_every_microphone
from voice_oink.table.audio.devices import worth_offering
from voice_oink.table.audio.equipment import Equipment
from voice_oink.table.audio.listening import LONGEST_READ, AudioSource
from voice_oink.table.evening import effects
from voice_oink.table.evening.evening import Evening
from voice_oink.table.evening.playing import Playing
from voice_oink.table.evening.setting_up import SetUp
from voice_oink.table.news import News, Notice, Phase, SetupView, View
from voice_oink.table.pipeline import Pipeline
from voice_oink.table.play.live_audio import LiveAudio
from voice_oink.table.play.storing import carry_out
from voice_oink.table.play.voicing import Voicing
from voice_oink.table.recording.folder import check_folder
from voice_oink.table.recording.recorder import Recorder
from voice_oink.table.worker import Worker
from voice_oink.wording import as_sentence

MOST_UNSTORED = 1000
"""Changes that may wait for the disk: some minutes of play."""
_REMEMBERED = {effects.SaveSettings: "The settings", effects.SavePart: "The games"}


class Table:
    """`open`, `run` and `step` are for one thread, which calls the listeners. The rest, for any."""

    def __init__(
        self,
        evening: Evening,
        equipment: Equipment,
        record: Path | None = None,
        *,
        remember: bool = False,
    ) -> None:
        if record:
            check_folder(record)
        self.evening, self.equipment, self.folder = evening, equipment, record
        self.view: View | SetupView = View()
        self.store: Callable[[effects.AtHome], object]
        self.store = partial(carry_out, notice=self.notice, remember=remember)
        self._world, self._world.record = evening.world, bool(record)
        self._listeners: list[Callable[[News], object]] = []
        self._inbox: SimpleQueue[Callable[[Evening], object]] = SimpleQueue()
        # One each, so that a locked file holds up neither the recording nor the next game.
        self._learning, self._recording, self._storing = Worker(), Worker(), Worker()
        self._workers = self._learning, self._recording, self._storing
        self.failures: list[OinkError] = []
        """Those that were only shown as notices."""
        self._given_up: set[type] = set()
        self._devices, self._engines = ExitStack(), ExitStack()
        self._speech: tuple[str | None, Speech] | None = None
        self._live: LiveAudio | None = None
        self._voicing: Voicing | None = None
        self._card_view: View | SetupView | None = None
        """The first view that has the open card in play."""
        self._card_is_new = self._closing = False

    @property
    def phase(self) -> Phase:
        """Of what was last shown. Set-up counts as opening."""
        return self.view.phase if isinstance(self.view, View) else Phase.OPENING

    def subscribe(self, listener: Callable[[News], object]) -> None:
        """A listener should only queue what it is told."""
        self._listeners.append(listener)

    def do(self, job: Callable[[Evening], object]) -> None:
        """An OinkError that the job raises is shown as a notice."""
        self._inbox.put(job)

    def in_set_up(self, job: Callable[[SetUp], object]) -> None:
        """It is dropped if set-up has been left by then."""
        self.do(lambda evening: evening.setup and job(evening.setup))

    def in_game(self, job: Callable[[Playing], object]) -> None:
        self.do(lambda evening: evening.game and job(evening.game))

    def notice(self, text: str) -> None:
        self.do(lambda evening: evening.out.append(Notice(text)))

    def press(self, key: str, ago: float = 0.0, phone: str | None = None) -> None:
        """One of the laptop's keys, or a button on a `phone`."""
        if live := self._live:
            at = live.now() - ago
            self.do(lambda it: it.button(phone, key, at) if phone else it.key(key, at))

    def shown(self, news: Iterable[News]) -> None:
        """A screen has just put this before the players. A card that came late gets its time."""
        view, live = self._card_view, self._live
        if live and any(one is view for one in news):
            at = live.now()
            self.in_game(lambda game: game.shown(at) if view is self._card_view else None)

    def close(self) -> None:
        """Make `run` return at once, after the scores if a game is on."""
        self._closing = True

    def open(self) -> None:
        """Sit down, or raise the OinkError that says why that can't be done."""
        refusals: list[OinkError] = []
        self.evening.agenda.refused = refusals.append
        self.evening.sit_down()
        while self.evening.is_waiting and not refusals:
            self._serve()
            self._act(patience=None)
        self.finish_work()  # Nothing is heard yet, and a fault is best known now.
        if refusals:
            self.run()
            raise refusals[0]

    def run(self) -> None:
        """Until the evening ends or the table is closed. It may be run again after that."""
        try:
            while self.step():
                pass
        finally:
            with self._engines, self._devices:
                self._serve()
                self.evening.close()
                self.finish_work()
            self.finish_work()  # The recording's end.
            for worker in self._workers:
                worker.rest()
            self._closing, self._speech = False, None
            self._show(replace(self.evening.stage.view(), phase=Phase.CLOSED))

    def step(self) -> bool:
        """Act on what has come since the last step. False when there is no more to do."""
        if self._closing or self.evening.closed:
            return False
        if self._live:
            arrived = self._live.source.read(LONGEST_READ)
            self._serve()  # First, because a key was pressed during the audio that is to be judged.
            self._live.hear(arrived)
        else:
            self._serve()
        self._act(self.equipment.patience or (0 if self._live else LONGEST_READ))
        self._show(self._view())
        return True

    def _serve(self) -> None:
        while not self._inbox.empty():
            self._look_around()
            try:
                self._inbox.get()(self.evening)
            except OinkError as error:
                self.evening.out.append(Notice(as_sentence(str(error))))
            self._empty_outbox()

    def _act(self, patience: float | None) -> None:
        self._look_around()
        self.evening.tick()
        self._empty_outbox()
        for worker in self._workers:
            worker.collect(patience)
            self._empty_outbox()
        if self._live:
            self._live.tick()
        if self._voicing:
            self._voicing.tick()
        self._empty_outbox()

    def finish_work(self) -> None:
        while self.evening.out or not self._inbox.empty() or any(w.waiting for w in self._workers):
            self._serve()
            self._empty_outbox()
            for worker in self._workers:
                worker.collect(None)

    def _look_around(self) -> None:
        if self._live:
            self._live.look()
        if self._voicing:
            self._voicing.look()

    def _view(self) -> View | SetupView:
        view = self.evening.view()
        return self._live.shown(view) if self._live and isinstance(view, View) else view

    def _show(self, view: View | SetupView) -> None:
        if view != self.view:
            self.view = view
            if self._card_is_new:
                self._card_is_new, self._card_view = False, view
            self._tell(view)

    def _tell(self, news: News) -> None:
        self._card_is_new |= isinstance(news, Reveal | Resumed)
        for listener in self._listeners:
            listener(news)

    def _empty_outbox(self) -> None:
        while self.evening.out:
            item = self.evening.out.popleft()
            if not isinstance(item, effects.Request):
                self._tell(item)
                continue
            try:
                self._carry_out(item)
            except OinkError as error:
                self._fail(item, error)

    def _carry_out(self, request: effects.Request) -> None:
        effect, then, fail = request.effect, request.then, partial(self._fail, request)
        live = self._live
        match effect:
            case effects.FindMicrophones(for_set_up):
                self._look_for_microphones(for_set_up=for_set_up)
                then(None)
            case effects.Open():
                self._open(effect)
                then(None)
            case effects.Work(job):
                self._learning.do(job, then, fail)
            case effects.Listen(config) if live:
                build = partial(Pipeline, self.equipment.recogniser(), config)
                self._learning.do(build, partial(self._listen, live, request), fail)
            case effects.PlaySound() if self._voicing:
                self._voicing.sound(effect)
            case effects.Prepare(texts) if self._voicing:
                self._voicing.prepare(texts)
            case effects.Happened() if live:
                then(live.note(effect))
            case effects.SaveRound(of) if live and live.recorder and live.corrections:
                live.recorder.save_round(live.corrections.amendments, of, self._storing, then, fail)
            case _ if type(effect) in _REMEMBERED and self._storing.waiting >= MOST_UNSTORED:
                raise OinkError("The disk is too slow.")
            case _ if isinstance(effect, effects.AtHome) and type(effect) not in self._given_up:
                self._storing.do(partial(self.store, effect), then, fail)

    def _fail(self, request: effects.Request, error: OinkError) -> None:
        kind = type(request.effect)
        if request.failed:
            request.failed(error)
        elif kind not in _REMEMBERED:
            self.failures.append(error)
            self._tell(Notice(str(error)))
        elif kind not in self._given_up:
            self._given_up.add(kind)
            self._tell(Notice(f"{_REMEMBERED[kind]} won't be remembered. {error}"))

    def _look_for_microphones(self, *, for_set_up: bool) -> None:
        self._close_devices()
        world, equipment = self._world, self.equipment
        world.devices, world.no_microphone = equipment.microphones()
        if for_set_up:
            world.mono = equipment.heard_in_mono(world.devices)
            world.host_voices = world.host_voices or tuple(equipment.host_voices())

    def _close_devices(self) -> None:
        self._show(self._view())  # What comes next may take a second or two.
        self._devices.close()

    def _open(self, wanted: effects.Open) -> None:
        self._close_devices()
        world, equipment, devices = self._world, self.equipment, self._devices
        if not self._speech or self._speech[0] != wanted.voice:
            self._engines.close()
            self._speech = wanted.voice, self._engines.enter_context(equipment.speech(wanted.voice))
        recogniser = self.equipment.recogniser()
        world.hears_words, world.network = recogniser.hears_words, recogniser.network
        world.knows, language = recogniser.knows, self.evening.settings.rules.deck.language
        if self.evening.settings.party:  # Make these now, while nothing is being heard.
            tune()
            cheer()
        source: AudioSource
        if wanted.purpose == "claim":
            source, inputs = open_every_microphone(worth_offering(world.devices), devices)
            wanted = wanted._replace(inputs=inputs)
        else:
            world.microphones = calibrated(sockets(wanted.inputs), self.notice)
            players = self.evening.settings.players if wanted.purpose == "play" else ()
            foreign = None
            if language != ENGLISH and wanted.purpose != "set-up":  # That reopens at every change.
                foreign = devices.enter_context(equipment.speech_in(language))
            source = devices.enter_context(
                equipment.source(wanted.inputs, world.phones.pads(players))
            )
            self._voicing = Voicing(
                self.evening, source.speaker, self._speech[1], foreign, equipment.patience
            )
        self._live = LiveAudio(self.evening, source, wanted, recogniser, self._empty_outbox)
        devices.callback(self._let_go, self._live)
        self._look_around()

    def _let_go(self, live: LiveAudio) -> None:
        self._live = self._voicing = None
        live.close()

    def _listen(self, live: LiveAudio, request: effects.Request, pipeline: Pipeline) -> None:
        """Start using new hearing, unless the evening has moved on while it was being built."""
        if live is not self._live or not self.evening.commands:
            return
        recorder = None
        if isinstance(asked := request.effect, effects.Listen) and asked.game:
            people = [] if self.evening.plan.staged else self.evening.settings.people
            recorder = Recorder(asked.config, asked.game, people, self._recording, self._tell)
            if self.folder and self._world.record:
                recorder.record_to(self.folder)
        live.listen(pipeline, recorder)
        request.then(None)
