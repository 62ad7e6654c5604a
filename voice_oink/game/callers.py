"""Whose call it is when players share a channel."""

from collections.abc import Collection, Sequence

from voice_oink.errors import OinkError
from voice_oink.game.calls import Call
from voice_oink.game.rules import Player, Rules


def sharing(players: Sequence[Player]) -> dict[int, list[Player]]:
    """The players on each channel, in seat order."""
    channels: dict[int, list[Player]] = {}
    for player in players:
        if player.channel is not None:
            channels.setdefault(player.channel, []).append(player)
    return channels


def check_sharing(players: Sequence[Player], rules: Rules, enrolled: Collection[str]) -> None:
    """Refuse players whom the referee could never tell apart."""
    for channel, group in sharing(players).items():
        unknown = [p.name for p in group if not p.slap and p.name not in enrolled]
        if len(group) > 1 and unknown and not rules.turns:
            raise OinkError(
                f"{' and '.join(p.name for p in group)} share channel {channel}, and there is no"
                f" voice for {' or '.join(unknown)}: enroll one with `oink enroll NAME`,"
                " or use slap keys, turns or a channel each"
            )


def waiting(players: Sequence[Player], rules: Rules, rounds: int) -> tuple[str, ...]:
    """With turns, the players who have no part in the round after this many."""
    groups = sharing(players).values() if rules.turns else ()
    return tuple(p.name for group in groups for p in group if p != group[rounds % len(group)])


def suspects(call: Call, playing: Sequence[Player]) -> list[Player]:
    """Who may have made a call. More than one means that the caller can't be told."""
    if call.pressed:
        return [player for player in playing if player.name == call.player]
    group = [player for player in playing if player.channel == call.channel]
    return [player for player in group if player.name == call.player] or group
