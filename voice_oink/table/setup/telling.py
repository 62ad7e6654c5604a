"""What set-up says aloud. Each command has a line to itself: it isn't heard while it is said."""

from voice_oink.heard import Command, OneSound
from voice_oink.table.announcer import phrases
from voice_oink.table.setup.view import SetupView

WELCOME = "Hello, and welcome to the farmyard!"


def everything(view: SetupView, by_voice: bool) -> list[str]:
    lines = what_next(view, by_voice)
    if view.room and any(seat.state for seat in view.seats):
        lines.append("To play with just one sound, make any sound three times.")
    if view.room:
        lines.append("To play with a switch, press it three times.")
    return (
        [*lines, f"To hear this again, say {phrases.how_to(Command.HELP)}."] if by_voice else lines
    )


def what_next(view: SetupView, by_voice: bool) -> list[str]:
    """Who is playing, what stands in the way, and how each of them can go on."""
    players = view.settings.players
    script = phrases.Script([player.name for player in players])
    lines = [f"Playing today: {script.who(list(script.names)) or 'nobody yet'}."]
    if view.problem:
        lines.append(view.problem)
    seats = list(zip(players, view.seats, strict=True))
    sounders = [p.name for p, seat in seats if seat.state and seat.one_sound is not OneSound.OFF]
    switchers = [player.name for player in players if player.switch_key]
    lines += script.menu_invitations(sounders, switchers)
    if by_voice and any(seat.state and p.name not in sounders for p, seat in seats):
        if not view.problem:
            lines.append(f"To play, say {phrases.how_to(Command.START)}.")
        lines.append(f"To change anything, say {phrases.how_to(Command.MENU)}.")
    elif not sounders and not switchers:
        lines.append(f"For the menu, press {phrases.key(view.settings.keys[Command.MENU])}.")
    return lines
