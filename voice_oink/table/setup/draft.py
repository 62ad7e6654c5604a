"""The changes that set-up makes to the settings. Each takes settings and gives new ones."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields, replace
from itertools import count

from voice_oink.errors import OinkError
from voice_oink.game.rules import MOST_PLAYERS, Speed, check_name, name_key
from voice_oink.settings import Entrant, Settings, StandIn, check_values
from voice_oink.sound.live.device_names import lasting
from voice_oink.sound.live.devices import Input
from voice_oink.store.settings_file import settings_data, settings_from
from voice_oink.table.audio.devices import wanted
from voice_oink.table.setup.lineup import CALL_KEYS, family, with_bots
from voice_oink.table.setup.view import KeyStyle, Way

SLAP_KEYS = "alvqpm"
"""Far apart, so that hands don't meet."""

SWITCH_KEYS = ("space", "enter", *"z/x.")
"""First what most switch interfaces send, and then the keyboard's corners."""

WITHOUT_VOICE = (KeyStyle.CALLS, KeyStyle.SWITCH)
"""The keys that need no microphone."""

SPARE_KEYS = "1234567890qwertyuiopasdfghjklzxcvbnm,./;-="
"""Forty-two: enough for six players with seven calls each."""


def with_player(settings: Settings) -> Settings:
    """One more person, seated before the bots, at the first person's microphone."""
    if len(settings.players) >= MOST_PLAYERS:
        raise OinkError(f"At most {MOST_PLAYERS} can play. Remove somebody first.")
    people = [player for player in settings.players if not player.bot]
    bots = [player for player in settings.players if player.bot]
    known = (*settings.lasting().players, *settings.resting)
    if [(player.name, player.team) for player in people] == [
        (family()[0].name, True)
    ] and not isinstance(people[0], StandIn):
        # A second person means that the family doesn't want to be one team.
        people = [replace(people[0], name=_unused(_numbered(1), known), team=False)]
    first = next((player for player in people if wanted([player])), Entrant(""))
    newcomer = Entrant(
        _unused(_numbered(len(people) + 1), [*people, *bots, *known]), first.device, first.channel
    )
    return replace(settings, players=(*people, newcomer, *bots), practice=True)


def with_bot(settings: Settings) -> Settings:
    return replace(settings, players=with_bots(settings.players, 1, Speed.SLOW))


def with_bots_at(settings: Settings, speed: Speed) -> Settings:
    players = (replace(player, bot=speed) if player.bot else player for player in settings.players)
    return replace(settings, players=tuple(players))


def without_player(settings: Settings, place: int) -> Settings:
    return replace(settings, players=settings.players[:place] + settings.players[place + 1 :])


def with_changed_player(settings: Settings, place: int, changes: Mapping[str, object]) -> Settings:
    """`changes` holds JSON values, under the names that the settings file has."""
    player = settings.players[place]
    data = settings_data(Settings((for_good(player),)))
    data["players"][0] |= changes
    (changed,) = settings_from(data).players
    check_name(changed.name)
    if not changed.listened_to:
        changed = replace(changed, slap_key=None, one_sound=None)
    if isinstance(player, StandIn) and (changed.team or changed.bot or not changed.listened_to):
        needs = {need: getattr(changed, need) for need in ("handicap", "penalty", "call_length")}
        usually = (replace(p, **needs) if p.name == player.name else p for p in player.usually)
        changed = StandIn(**vars(changed), usually=tuple(usually))
    elif isinstance(player, StandIn) and player.team:  # It is somebody's own seat from now on.
        settings = replace(settings, resting=(*settings.resting, *player.usually))
    return with_seat(settings, place, changed)


def with_changed_rules(settings: Settings, changes: Mapping[str, object]) -> Settings:
    data = {**settings_data(replace(settings, players=(), resting=())), **changes}
    changed = settings_from(data)
    check_values(changed)
    return replace(changed, players=settings.players, resting=settings.resting)


def key_style(player: Entrant) -> KeyStyle:
    if player.call_keys:
        return KeyStyle.CALLS
    if player.switch_key:
        return KeyStyle.SWITCH
    return KeyStyle.SLAP if player.slap_key else KeyStyle.NONE


def with_keys(settings: Settings, place: int, style: KeyStyle) -> Settings:
    """Give a player keys that nobody else has, in place of those they had."""
    player = replace(settings.players[place], slap_key=None, switch_key=None, call_keys={})
    taken = {key for other in without_player(settings, place).players for key, _ in other.keys}

    def take(*liked: str) -> str:
        key = next(key for key in (*liked, *SPARE_KEYS) if key not in taken)
        taken.add(key)
        return key

    if style is KeyStyle.SLAP:
        player = replace(player, slap_key=take(*SLAP_KEYS))
    elif style is KeyStyle.SWITCH:
        # A phone's switch is on its screen, and leaves the space bar to the table.
        player = replace(player, switch_key=take() if player.phone else take(*SWITCH_KEYS))
    elif style is KeyStyle.CALLS:
        player = replace(player, call_keys={call: take(key) for call, key in CALL_KEYS.items()})
    return with_seat(settings, place, player)


def with_style(settings: Settings, place: int, style: KeyStyle) -> Settings:
    """Those keys, and a microphone if they need one and have none."""
    settings = with_keys(settings, place, style)
    player = settings.players[place]
    if style in WITHOUT_VOICE or player.listened_to:
        return settings
    usual = player.usually[0] if isinstance(player, StandIn) and player.usually else player
    plugged = replace(for_good(player), device=usual.device, channel=usual.channel or 1)
    return with_seat(settings, place, plugged)


def with_keyed_player_unplugged(settings: Settings, names: Collection[str]) -> Settings | None:
    """None if none of those named has keys that need no microphone."""
    for place, player in enumerate(settings.players):
        if player.name in names and key_style(player) in WITHOUT_VOICE:
            return with_seat(
                settings, place, replace(player, channel=None, slap_key=None, one_sound=None)
            )
    return None


def unplugged_for_tonight(settings: Settings, switching: Collection[str]) -> Settings:
    keyed = without_microphones(settings, switching).players
    players = (
        now if now == was or isinstance(was, StandIn) else StandIn(**vars(now), usually=(was,))
        for was, now in zip(settings.players, keyed, strict=True)
    )
    return replace(settings, players=tuple(players))


def without_microphones(settings: Settings, switching: Collection[str]) -> Settings:
    """Everybody plays by keys. Those who are `switching` get one switch for all the calls."""
    for place, player in enumerate(settings.players):
        if player.bot or player.phone:
            continue
        if key_style(player) in (KeyStyle.NONE, KeyStyle.SLAP):
            style = KeyStyle.SWITCH if player.name in switching else KeyStyle.CALLS
            settings = with_keys(settings, place, style)
        unplugged = replace(settings.players[place], device=None, channel=None, slap_key=None)
        settings = with_seat(settings, place, replace(unplugged, one_sound=None, team=False))
    return settings


def with_devices_named(settings: Settings, picked: Sequence[Input | None]) -> Settings:
    """`picked` has each player's microphone.

    A number would soon be another device's. So might the system's input, beside other devices.
    """
    picked = [None if one and one.sender else one for one in picked]
    several = len({one.device for one in picked if one}) > 1
    players = (
        replace(player, device=one.device.known_as)
        if one and (player.device or several)
        else player
        for player, one in zip(settings.players, picked, strict=True)
    )
    return replace(settings, players=tuple(players))


def without_claims(settings: Settings) -> Settings:
    """Forget which twin is whose, because they may have changed places."""
    players = (replace(p, device=p.device and lasting(p.device)) for p in settings.players)
    return replace(settings, players=tuple(players))


def ways_to_share(settings: Settings) -> tuple[Way, ...]:
    """Turns are played against a bot, which needs a seat."""
    bot_fits = len(settings.players) < MOST_PLAYERS or any(p.bot for p in settings.players)
    return tuple(way for way in Way if bot_fits or way is not Way.TURNS)


def shared(settings: Settings, names: Collection[str], way: Way) -> Settings:
    """Let these players share their microphone. Voices are taught, and need no setting."""
    places = [place for place, player in enumerate(settings.players) if player.name in names]
    if way is Way.SLAP:
        for place in places:
            settings = with_keys(settings, place, KeyStyle.SLAP)
    elif way is Way.TURNS:
        settings = settings.with_values(turns=True)
        if len(settings.players) < MOST_PLAYERS and not any(p.bot for p in settings.players):
            settings = with_bot(settings)
    elif way is Way.TEAM:
        first = settings.players[places[0]]
        others = [player for player in settings.players if player.name not in names]
        name = _unused((family()[0].name, *(f"Team {n}" for n in range(2, 8))), others)
        members = Settings(tuple(settings.players[place] for place in places)).lasting().players
        team = StandIn(name, first.device, first.channel, team=True, usually=members)
        bots = [StandIn(**vars(bot)) for bot in with_bots([team], 1, Speed.SLOW)[1:] if not others]
        settings = replace(settings, players=(team, *others, *bots))
    return settings


def with_seat(settings: Settings, place: int, player: Entrant) -> Settings:
    players = settings.players
    return replace(settings, players=(*players[:place], player, *players[place + 1 :]))


def for_good(player: Entrant) -> Entrant:
    return Entrant(**{part.name: getattr(player, part.name) for part in fields(Entrant)})


def _numbered(first: int) -> Iterable[str]:
    return (f"Player {number}" for number in count(first))


def _unused(names: Iterable[str], players: Iterable[Entrant]) -> str:
    taken = {name_key(player.name) for player in players}
    return next(name for name in names if name_key(name) not in taken)
