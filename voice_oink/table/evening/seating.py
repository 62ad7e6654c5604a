"""How the players fit the microphones and voices that there are, and what hearing is to be told."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from voice_oink.errors import OinkError
from voice_oink.game.callers import check_sharing
from voice_oink.game.cards import FARM, Deck
from voice_oink.game.rules import Level, Player, Rules
from voice_oink.heard import LONGEST_CALL, OneSound
from voice_oink.hearing.hearing import Microphone
from voice_oink.hearing.voices.likeness import too_alike
from voice_oink.hearing.voices.voice import ONE_SOUND, Voice
from voice_oink.settings import Entrant, Settings, check
from voice_oink.sound.live.devices import NO_MICROPHONE, Input
from voice_oink.sound.live.picking import NoSuchChannel, WhichTwin, pick_among
from voice_oink.table.audio.devices import wanted
from voice_oink.table.enroll.learning import alike_words
from voice_oink.table.evening.effects import World
from voice_oink.table.evening.phrases import Script
from voice_oink.table.news import SeatView
from voice_oink.table.pipeline import HOLD_ROOM, GameConfig, for_deck, known_words
from voice_oink.wording import as_sentence, listed


class Seating:
    """All goes by the players' names, as in a game. Make another after any change."""

    def __init__(
        self, settings: Settings, voices: Mapping[str, Voice], deck_voice: Voice, world: World
    ) -> None:
        """`voices` has one for every player, if only an empty one."""
        self.settings, self._deck_voice, self._world = settings, deck_voice, world
        self.voices = {name: for_deck(voice, settings.rules.deck) for name, voice in voices.items()}
        self.script = Script([player.name for player in settings.players], settings.rules.deck)
        self._found = {player.name: self._find(player) for player in settings.players}
        self.picked = {name: one for name, one in self._found.items() if isinstance(one, Input)}
        self.inputs = tuple(dict.fromkeys(self.picked.values()))
        self.columns = {name: self.inputs.index(one) + 1 for name, one in self.picked.items()}
        self.sharing: tuple[str, ...] = ()
        """Players at one microphone who can't be told apart."""
        problems = list(self._problems())
        self.refusal = problems[0][0] if problems else None
        """Why a game can't start, for a terminal."""
        self.problem = as_sentence(problems[0][1] or problems[0][0]) if problems else None
        """The same in the words of set-up's buttons."""

    @property
    def together(self) -> bool:
        """Whether the next game has everybody on one side."""
        settings = self.settings
        no_race = len(settings.players) == 1 or bool(self.sharing)
        return settings.chose_together or (settings.may_be_together and no_race)

    @property
    def teaches_in_play(self) -> bool:
        """If not, there is a practice round first, which can learn calls that aren't yet heard."""
        heard = self._world.hears_words and not self._unheard_calls()
        return (self.settings.party or self.together) and heard

    @property
    def players(self) -> tuple[Player, ...]:
        return tuple(one.seated(self.columns.get(one.name)) for one in self.settings.players)

    def players_on(self, column: int) -> list[Entrant]:
        return [one for one in self.settings.players if self.columns.get(one.name) == column]

    def names_on(self, column: int) -> tuple[str, ...]:
        return tuple(player.name for player in self.players_on(column))

    def has_one_sound(self, name: str | None) -> bool:
        return name in self.columns and self.voices[name].one_sound is not OneSound.OFF

    def has_voice(self, name: str) -> bool:
        """Whether hearing is given one for them."""
        return name in self.columns and bool(self.voices[name].takes or self.has_one_sound(name))

    def needs_word(self, player: Entrant, call: str, *, taught: bool = True) -> bool:
        """False if they have a key or one sound for this call, or have `taught` a sound for it."""
        keyed = player.switch_key or call in player.call_keys or self.has_one_sound(player.name)
        return not (keyed or (taught and self.voices[player.name].knows(call)))

    def microphones(self) -> list[Microphone]:
        opened = enumerate(self._world.microphones, 1)
        return [self._fitted(one, self.players_on(column)) for column, one in opened]

    def config(self, rules: Rules) -> GameConfig:
        return GameConfig(self.players, rules, self.microphones(), speaker=True)

    def seats(self) -> tuple[SeatView, ...]:
        """Before any deal."""
        return tuple(SeatView(p.name, self._how(p), bool(p.bot)) for p in self.settings.players)

    def refusal_of(self, player: Entrant) -> str | None:
        return next((refusal for refusal, _ in self._problems_of(player)), None)

    def warnings(self) -> Iterator[str]:
        """For anybody whose calls can't be heard, or whose name won't be said."""
        settings, deck = self.settings, self.settings.rules.deck
        why = "Without takes" if self._world.hears_words else "With no speech model"
        enroll = f"oink enroll NAME --all{'' if deck == FARM else ' --deck DECK'}"
        for player in settings.people:
            lacking = [call for call in self._unheard_calls() if self.needs_word(player, call)]
            if player.listened_to and lacking:
                yield (
                    f"{why}, {player.name} can't be heard to call {listed(lacking, 'or')}. Teach "
                    f"the game their sounds, in set-up or with `{enroll}`, or use keys."
                )
        if settings.listening and len(deck.sayable) < len(deck.kinds):
            yield "A card whose name is a call isn't named aloud. To play by ear, rename it."
        for name, spoken in self.script.names.items():
            if spoken != name:
                yield f'The announcer calls {name} "{spoken}", so as not to make a call.'

    def clashes(self) -> list[str]:
        """For the calls, sounds and voices that will be mixed up. It is slow."""
        at_each = (self.names_on(column) for column in range(1, len(self.inputs) + 1))
        groups = [[self._deck_voice], *([self.voices[name] for name in some] for some in at_each)]
        alike = (text for group in groups for text in too_alike(group, self._world.network))
        return [*alike_words(self.settings.rules.deck), *alike]

    def known_words(self, deck: Deck) -> dict[str, str]:
        return known_words(deck, self._world.knows) if self._world.hears_words else {}

    def _unheard_calls(self) -> list[str]:
        """Those that only a player's own takes would make heard."""
        rules = self.settings.rules
        words = self.known_words(rules.deck)
        return [c for c in rules.calls if c not in words and not self._deck_voice.knows(c)]

    def _find(self, player: Entrant) -> Input | OinkError | None:
        if player.phone or not player.listened_to:
            return self._world.phones.input_of(player)
        asked = wanted(self.settings.players)
        try:
            return pick_among(self._world.devices, asked[player.name], list(asked.values()))
        except OinkError as error:
            return error

    def _fitted(self, microphone: Microphone, players: Sequence[Entrant]) -> Microphone:
        """It knows these players' voices, and how long their calls may be."""
        names = [player.name for player in players]
        known = list(filter(self.has_voice, names))
        if (known or self._deck_voice.takes) and not any(map(self.has_one_sound, names)):
            known = names  # Hearing would take a microphone's only voice for every caller's.
        lengths = (
            p.call_length * (HOLD_ROOM if self.has_one_sound(p.name) else 1)
            if p.call_length
            else LONGEST_CALL
            for p in players
        )
        # The deck's takes serve for each call until somebody here has taught their own.
        own, takes = [self.voices[name] for name in known], self._deck_voice.takes.items()
        lent = {call: some for call, some in takes if not any(one.knows(call) for one in own)}
        voices = tuple(replace(one, takes={**one.takes, **lent}) for one in own)
        return replace(microphone, longest=max(lengths, default=LONGEST_CALL), voices=voices)

    def _how(self, player: Entrant) -> str:
        if player.bot:
            return f"{player.bot} bot"
        ways = {
            "phone": player.phone,
            "one sound": self.has_one_sound(player.name),
            "team": player.team,
            str(player.level): player.level is not Level.GROWN_UP,
            f"slap key {str(player.slap_key).capitalize()}": player.slap_key and not player.phone,
            f"switch {str(player.switch_key).capitalize()}": player.switch_key and not player.phone,
            "keys": player.call_keys and not player.phone,
        }
        return listed([way for way, used in ways.items() if used]) or "voice"

    def _problems(self) -> Iterator[tuple[str, str | None]]:
        """Each for a terminal, and for set-up where that has other words."""
        try:
            check(self.settings)
        except OinkError as error:
            yield str(error), None
        for player in self.settings.players:
            yield from self._problems_of(player)
        taught = [name for name, voice in self.voices.items() if voice.takes]
        for column in () if self.settings.chose_together else range(1, len(self.inputs) + 1):
            here = [Player(p.name, column, slap=bool(p.slap_key)) for p in self.players_on(column)]
            try:
                check_sharing(here, self.settings.rules, taught)
            except OinkError as error:
                self.sharing = self.sharing or self.names_on(column)
                if not self.settings.may_be_together:
                    yield str(error), f"{listed(self.sharing)} share a microphone: choose how"

    def _problems_of(self, player: Entrant) -> Iterator[tuple[str, str | None]]:
        name, found, voice = player.name, self._found[player.name], self.voices[player.name]
        if player.phone and not self._world.phones.let_in:
            cure = "use `oink table --phones`, or choose again with --setup"
            yield f"{name} plays by phone: {cure}", f"{name} plays by phone: press “Use our phones”"
        if isinstance(found, WhichTwin):
            yield str(found), f"{name}'s microphone is one of several alike: find it again"
        elif isinstance(found, NoSuchChannel):
            yield str(found), None
        elif isinstance(found, OinkError) and self._world.devices:
            yield str(found), f"{name}'s microphone isn't there: plug it in, and find it again"
        elif isinstance(found, OinkError):
            none = self._world.no_microphone or NO_MICROPHONE
            yield str(found) if none == NO_MICROPHONE else none, NO_MICROPHONE
        if found and voice.one_sound is OneSound.ENROLLED and not voice.knows(ONE_SOUND):
            unknown = f"{name}'s one sound isn't known yet: teach it"
            yield (
                f"{unknown} with `oink enroll`, or let any sound count",
                f"{unknown}, under Options",
            )
