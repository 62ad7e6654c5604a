"""Every screen of the page, as the messages that put it up, for two players or six long names."""

from dataclasses import replace
from functools import reduce

from ui.page.family_screens import family_views
from ui.page.party_screens import party_views

from voice_oink.game import events
from voice_oink.game.cards import FARM, MOST_KINDS, CardKind, Deck, parse_card
from voice_oink.game.contest import Missed
from voice_oink.game.review import Review, Ruled
from voice_oink.game.rules import Penalty, Rules, Speed
from voice_oink.heard import Command
from voice_oink.hearing.commands import PHRASES
from voice_oink.settings import Entrant, Settings
from voice_oink.sound.live.devices import NO_MICROPHONE, Device
from voice_oink.table import news as setup
from voice_oink.table.audio.check import ADVICE, State
from voice_oink.table.audio.devices import mono_advice
from voice_oink.table.evening.exercises import examples
from voice_oink.table.evening.family import KEEP_QUESTION
from voice_oink.table.evening.phrases import MENU_ITEMS, keep_quiet, rules
from voice_oink.table.evening.roster import CALL_KEYS, Way
from voice_oink.table.news import Lesson, Levels, Menu, Overheard, Phase, SeatView, View
from voice_oink.ui.page.messages import passing, setup_screen, table_screen
from voice_oink.wording import listed

TWO = ("Ann", "Bo")
SIX = (
    "Grandmother Wilhelmina Featherstonehaugh",
    "Maximilian-Alexander von Hohenberg",
    "W" * 100,
    "Zoë Ångström-Żółtowska de la Cruz",
    "Александра Константиновна",
    "<img src=x onerror=alert(1)> the Third",
)
CARDS = (parse_card("dog 3"), parse_card("cat 4"))
IN_PLAY = "pause cards slower faster score undo save quit verdicts help menu"


def commands(names):
    return {Command(name): PHRASES[Command(name)][0] for name in names.split()}


def asking(title, *notes, yes=Command.CHOOSE, more=()):
    answers = ("No, keep it", "Yes, delete", *more)
    return Menu("", answers, -1, title, notes, (Command.RESUME, yes, None)[: len(answers)])


def table_screens(names):
    first, last = names[0], names[-1]
    keyed = Entrant(names[1], channel=None, call_keys=CALL_KEYS)
    settings = Settings((Entrant(first), keyed, *map(Entrant, names[2:])))
    seats = tuple(SeatView(n, "voice", pile=14, score=12 - 2 * i) for i, n in enumerate(names))
    won = events.Won(first, "oink", 1.6, 2.0, 12, "3 + 4 = 7")
    places = [events.Place(n, "oink", True, 0.62, 238 * i) for i, n in enumerate(names)]
    places[-1] = events.Place(last, "hee-haw", False, 0.9, 1284, held=True)
    times = {name: events.Times(0.62, 0.91) for name in names}
    history = [
        events.Reveal(1, CARDS[1], under=CARDS[0]),
        won,
        events.PhotoFinish("oink", won.why, tuple(places)),
        events.Over(times=times),
        events.Reveal(5, CARDS[1], under=CARDS[0]),
    ]
    tie = events.Tie(names, "oink", 1.6, 2.0, 2)
    mistake = events.Mistake(last, "moo", 1.5, Penalty.MONKEY)
    play = View(Phase.PLAYING, seats, CARDS, 12, last, caption="Cat, four.", pace=3.0)
    play = replace(play, commands=commands(IN_PLAY), by_voice=True)
    play = replace(play, examples=examples(Rules()), quiet_rule=keep_quiet(Rules()))
    paused = replace(play, phase=Phase.PAUSED, commands=commands("resume" + IN_PLAY[5:]))
    over = replace(play, phase=Phase.OVER, commands=commands("again score undo save quit"))
    over = replace(over, tally={first: 2}, caption=f"Game over. {first} wins, with 12 cards!")
    anns = Review(Ruled(1), CARDS, won.why, (first,), 12, True, (last,), True, names, names)
    slip = Review(Ruled(5, last), CARDS, "", (last,), 0, True, (), False, (), ())
    reviews = (slip, anns, *(replace(anns, ruled=Ruled(-n), holders=()) for n in range(1, 5)))
    listing = tuple(f"{n}. Two cows, won by {last}" for n in range(1, 7))
    question = "What does the donkey say?"
    levels = passing(Levels({name: 0.7 - i / 10 for i, name in enumerate(names)}))

    def screen(view, past=history, *news, **changes):
        folded = reduce(View.after, past, view)
        undoes = slip.ruled if folded.mistakes else anns.ruled
        listed = {"reviews": reviews, "savable": (1, 5), "undoes": undoes, "last_stack": 1}
        listed = listed if past else {}
        shown = table_screen(
            replace(folded, **{"cards": view.cards, **listed, **changes}), settings
        )
        return [shown, levels, *map(passing, news)]

    ready = replace(play, phase=Phase.READY, commands=commands("start quit"))
    partying = replace(play, commands=commands(f"{IN_PLAY} replay"))
    in_phase = {"ready": (ready, []), "playing": (partying,), "paused": (paused,), "over": (over,)}
    in_phase["won"] = (play, history[:3])
    return {
        **{n: screen(*in_phase[phase], **one) for n, (phase, one) in family_views(names).items()},
        **{
            n: screen(*in_phase[phase], party=one) for n, (phase, one) in party_views(names).items()
        },
        "ready": screen(
            play, [], phase=Phase.READY, commands=commands("start quit"), caption="Welcome!"
        ),
        "practice": screen(
            play,
            [],
            phase=Phase.PRACTICE,
            lesson=Lesson(first, "oink", won.why, 3, 4),
            commands=commands("skip next cards pause quit"),
            caption=f"{first}, shout oink!",
        ),
        "warm-up": screen(
            play,
            [],
            phase=Phase.PRACTICE,
            cards=(parse_card("donkey 1"), parse_card("donkey 4")),
            lesson=Lesson(listed(names), "hee-haw", question, 4, 7, True, names[1:]),
            commands=commands("skip next cards pause quit"),
            caption=question,
        ),
        "question": screen(
            play,
            [],
            phase=Phase.PRACTICE,
            lesson=Lesson("", None, "", 4, 4),
            question=asking(KEEP_QUESTION, "They stay on this computer.", yes=Command.SAVE),
            commands=commands("save resume quit"),
            caption=KEEP_QUESTION,
        ),
        "playing": screen(play, history, Overheard((first,), "not understood", False)),
        "won": screen(play, history[:3], won, stack=0, caption=f"{first} takes the stack!"),
        "tie": screen(play, [*history, tie], tie, stack=0),
        "monkey": screen(
            play,
            [*history, events.Corrected(3, last, "won", (first,), 12), mistake],
            mistake,
            cards=(parse_card("pig 7"), parse_card("donkey 6")),
            seats=(*seats[:-1], replace(seats[-1], sitting_out=True)),
            recording="recordings/tonight",
        ),
        "paused": screen(
            paused,
            history,
            commands={**paused.commands, **commands("redo")},
            missed=(Missed(first, 5, 6, "two cows"),),
            faults=(f"{last}'s microphone is gone. Plug it back in, and the game goes on.",),
        ),
        "menu": screen(paused, menu=Menu(first, tuple(MENU_ITEMS.values()), 3)),
        "verdicts menu": screen(paused, menu=Menu("", (*listing, "None"), 1, "The last verdicts.")),
        "asked back": screen(
            paused, question=asking(f"Two cows, won by {last}. Take it back?", more=["Stay paused"])
        ),
        "help": screen(paused, help=tuple(rules(Rules()))),
        "going on": screen(
            play, [], phase=Phase.READY, going_on=True, commands=commands("start resume quit")
        ),
        "over": screen(over, winners=(first,)),
        "shared win": screen(over, winners=names),
    }


def setup_screens(names):
    players = [Entrant(name, "Karaoke", channel) for channel, name in enumerate(names, 1)]
    inputs = tuple(setup.InputView("Karaoke", n, f"USB Karaoke Adapter@{n}") for n in range(1, 7))
    states = ("heard", "too quiet", "clipping", "waiting", "muted", "heard")
    seats = [setup.SeatSetup(place, states[place]) for place in range(len(names))]
    players[0] = replace(players[0], call_keys=CALL_KEYS)
    keys = tuple(CALL_KEYS.values())
    seats[0] = setup.SeatSetup(0, "heard", setup.KeyStyle.CALLS, keys, tuple(CALL_KEYS))
    if len(names) > 2:
        players[-1], seats[-1] = Entrant(names[-1], bot=Speed.SLOW), setup.SeatSetup()
    view = setup.SetupView(
        Settings(tuple(players), resting=tuple(map(Entrant, names[:3]))),
        tuple(seats),
        inputs,
        room=len(names) < 6,
    )
    take = setup.Teaching(names[0], "oink", 1, 2, "Once more.", "That take is clipped.", odd=True)
    longest = ("W" * 23 + letter for letter in "abcdefghij"[:MOST_KINDS])
    deck = Deck(names[0][:24], tuple(CardKind(name, name, "cow") for name in longest))
    view = replace(view, decks={FARM.name: False, "words": False} | dict.fromkeys(names, True))
    unheard = tuple(setup.SeatSetup() for _ in names)
    views = {
        "set-up": view,
        "set-up, together": replace(view, inputs=inputs[:1], sharing=names, together=True),
        "sharing": replace(view, problem="Shared.", sharing=names, ways=tuple(Way)),
        "no microphone": replace(view, seats=unheard, inputs=(), no_microphone=NO_MICROPHONE),
        "errors": replace(
            view,
            problem="Bo's microphone isn't there: plug it in, and find it again.",
            warnings=(f"Ann: {ADVICE[State.MUTED]}", mono_advice(Device(0, "Karaoke", 2, 48000))),
        ),
        "deck editor": replace(view, editing=deck, warnings=("Two calls are too alike.",) * 4),
        "claim": replace(view, claim=players[0].id, claim_is_heard=True),
        "teach": replace(view, teaching=take),
        "speaking": replace(view, caption=f"Playing today: {names[0]}."),
        "set-up's menu": replace(view, menu=Menu("", ("Start", "Players", *names), 1)),
        "deleting": replace(
            view,
            question=asking(
                f"Delete {names[0]}?",
                "It goes.",
                "Also in:",
                *["recordings/monday"] * 9,
                more=["Delete, and the recordings too"],
            ),
        ),
    }
    return {name: [setup_screen(view)] for name, view in views.items()}


def screens(names):
    """Each screen's name, its messages, and the button to press then, if there is one."""
    found = {**table_screens(names), **setup_screens(names)}
    for kind in ("lost", "closed", "waiting"):
        found[kind] = [{"kind": kind}]
    yield from ((name, messages, None) for name, messages in found.items())
    yield "player options", found["set-up"], "Options:"
    yield "more", found["set-up, together"], "More"
    yield "names", found["full farm"], "Change the names"
    yield "rules", found["set-up"], "More>Rules and options"
    yield "keys", found["set-up"], "More>Rules and options>Change the keys"
    yield "face", found["set-up"], "Options:>My face"
    yield "not playing", found["set-up"], "More>Not playing"
    yield "give to", found["paused"], "Give to"
    yield "verdicts", found["paused"], PHRASES[Command.VERDICTS][0]
