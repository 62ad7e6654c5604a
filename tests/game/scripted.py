"""A referee's input written as text, with no audio: "1 dog 3; 1.6 Ann woof"."""

from voice_oink.game.cards import parse_card
from voice_oink.game.events import (
    Closed,
    Corrected,
    Ignored,
    Mistake,
    Paused,
    Press,
    Resumed,
    Reveal,
    Tie,
    Unclaimed,
    Won,
)
from voice_oink.game.referee import Referee
from voice_oink.game.rules import Player, Rules
from voice_oink.heard import Began, Candidate, Certainty, Command, Progress, Reason, Utterance

ANN, BO, CY = Player("Ann", 1), Player("Bo", 2), Player("Cy", 3)
TICK, LAG, WORD = 0.032, 0.05, 0.4
MARKS = {"?": Certainty.POSSIBLE, "~": Certainty.LIKELY}
CUES = {"close": Closed, "pause": Paused, "resume": Resumed, "undo": Corrected}


def parse(script, players):
    """Steps are "TIME CARD", "TIME close|pause|resume|undo", "TIME undo|redo OF [WHOSE MISTAKE]",
    "TIME give NAME [OF]", "TIME NAME [KEY]" and
    "TIME NAME|CHANNEL SOUND [SECONDS]". A sound is "moo", "moo?", "moo~",
    "moo/baa?", "talk", "command" or "one", and one by a channel's number is in no known voice.
    """
    channels = {player.name: player.channel for player in players}
    cues, sounds = [], []
    for step in filter(str.strip, script.split(";")):
        time, who, *rest = step.split()
        at = float(time)
        if who in ("undo", "redo") and rest:
            mistake = rest[1] if rest[1:] else None
            cues.append(Corrected(at, of=float(rest[0]), mistake=mistake, redo=who == "redo"))
        elif who in CUES:
            cues.append(CUES[who](at))
        elif who == "give":
            cues.append(Corrected(at, rest[0], of=float(rest[1]) if rest[1:] else None))
        elif who not in channels and not who.isdigit():
            cues.append(Reveal(at, parse_card(" ".join([who, *rest]))))
        elif rest[0].startswith("["):
            cues.append(Press(at, who, rest[0].strip("[]")))
        else:
            end = at + (float(rest[1]) if rest[1:] else WORD)
            voice, channel = (None, int(who)) if who.isdigit() else (who, channels[who])
            sounds.append(
                Utterance(len(sounds), channel, at, end, end, voice=voice, **_as(rest[0]))
            )
    return cues, sounds


def _as(sound):
    if sound == "talk":
        return {"reason": Reason.TALK}
    if sound == "command":
        return {"command": Command.PAUSE}
    named = [(w.rstrip("?~"), MARKS.get(w[-1], Certainty.SURE)) for w in sound.split("/")]
    if named[0][0] == "one":
        return {"one_sound": named[0][1]}
    return {"candidates": tuple(Candidate(*candidate) for candidate in named)}


def hearing(sounds, until, tick=TICK):
    """What hearing would say of these sounds. Each is named at its `decided`."""
    unheard, sounding = sorted(sounds, key=lambda sound: -sound.onset), []
    for step in range(1, round(until / tick) + 1):
        now = step * tick
        while unheard and unheard[-1].onset - unheard[-1].uncertainty < now:
            sounding.append(sound := unheard.pop())
            yield Began(sound.number, sound.channel, sound.onset - sound.uncertainty)
        yield from (sound for sound in sounding if sound.decided <= now)
        sounding = [sound for sound in sounding if sound.decided > now]
        yield Progress(now, max(0, now - LAG))


def judge(cues, sounds, players, rules, tick=TICK):
    referee = Referee(players, rules)
    events = referee.cue(cues)
    until = max([*(cue.at for cue in cues), *(sound.decided for sound in sounds)]) + 3
    for heard in hearing(sounds, until, tick):
        events += referee.hear(heard)
    return events + referee.finish()


def play(script, *players, **rules):
    players = players or (ANN, BO, CY)
    return judge(*parse(script, players), players, Rules(**rules))


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def told(events):
    """The verdicts as text: "Bo errs; Ann 2; Ann+Bo 1; unclaimed"."""
    return "; ".join(filter(None, map(_told, events)))


def _told(event):
    match event:
        case Won():
            return f"{event.player} {event.cards}"
        case Tie():
            return f"{'+'.join(event.players)} {event.cards}"
        case Mistake():
            return f"{event.player} errs" + (f" out {event.sits_out}" if event.sits_out else "")
        case Unclaimed():
            return "unclaimed"


def excuses(events):
    return [event.reason for event in of(Ignored, events)]
