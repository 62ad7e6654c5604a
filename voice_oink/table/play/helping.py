"""What the table answers to "help me": what can be asked for now, and the rules."""

from collections.abc import Sequence

from voice_oink.heard import Command
from voice_oink.table.announcer import phrases
from voice_oink.table.play.host import Host


def say_help(host: Host, commands: Sequence[Command]) -> None:
    """A line for each command, because the table is deaf to one while it says it itself."""
    offered = [command for command in phrases.MENU_ITEMS if command in commands]
    offered.remove(Command.HELP)
    announcer, keys = host.announcer, host.settings.keys
    announcer.interrupt()
    host.invite_to_menu()
    if host.takes_words:
        announcer.say("You can say:", *(f"{phrases.how_to(c)}." for c in [*offered, Command.MENU]))
    elif not host.has_menu_users:
        keyed = ((phrases.MENU_ITEMS[c], keys.get(c, keys[Command.PAUSE])) for c in offered)
        announcer.say(*(f"{words}: press {phrases.key(key)}." for words, key in keyed))
    announcer.say(*phrases.rules(host.party.rules(host.settings.rules)))
