"""What a table learns of its players as it plays. It stays in memory unless they ask to keep it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations

from voice_oink.block import RATE, Samples
from voice_oink.game.cards import FARM, Deck
from voice_oink.heard import Certainty, Reason, Utterance
from voice_oink.hearing.dsp.arithmetic import repeatable
from voice_oink.hearing.recognise.acoustic import Network
from voice_oink.hearing.recognise.lexicon import pronunciations
from voice_oink.hearing.voices.augmentation import slower
from voice_oink.hearing.voices.judge import Judge
from voice_oink.hearing.voices.likeness import odd_ones
from voice_oink.hearing.voices.screening import is_sentence
from voice_oink.hearing.voices.takes import Flaw, trim
from voice_oink.hearing.voices.voice import LONGEST_TAKE, TAKES_NEEDED, Voice


@dataclass(frozen=True, eq=False)
class Learnt:
    """One way in which a player, or one of a team, makes a call."""

    player: str
    call: str
    takes: tuple[Samples, ...]
    theirs: bool = True
    """False if another player may have made it. It then serves for the evening, and is not kept."""

    def added_to(self, voice: Voice) -> Voice:
        takes = (*voice.takes.get(self.call, ()), *self.takes)
        if len(takes) < TAKES_NEEDED:
            takes += (slower(takes[0])[: round(LONGEST_TAKE * RATE)],)
        return voice.with_takes(self.call, takes)


def with_learnt(voices: Mapping[str, Voice], learnt: Iterable[Learnt]) -> dict[str, Voice]:
    voices = dict(voices)
    for one in learnt:
        voices[one.player] = one.added_to(voices.get(one.player) or Voice(one.player))
    return voices


def is_unclear(said: Utterance) -> bool:
    """Whether a player made a sound that is no call to somebody who doesn't know the cards."""
    if said.candidates:
        return said.candidates[0].certainty is Certainty.POSSIBLE
    return said.reason in (Reason.NOT_UNDERSTOOD, Reason.TALK)


def as_take(sound: Samples | None) -> Samples | None:
    """Clipping is no flaw here: a call that clips in the warm-up will clip in the game."""
    take = Flaw.SILENT if sound is None else trim(sound)
    return None if isinstance(take, Flaw) else take


def alike(one: Samples, other: Samples, network: Network | None) -> bool:
    return not odd_ones([one, other], network)


def alike_words(deck: Deck) -> Iterator[str]:
    """A warning for each two calls whose English words differ in one phone at most."""
    if deck == FARM:  # Reading the dictionary would slow every start.
        return
    words = {call: word.replace("-", " ").split() for call, word in deck.words.items()}
    ways = pronunciations({word for some in words.values() for word in some})
    known = {call: some for call, some in words.items() if all(word in ways for word in some)}
    phones = {call: [p for word in some for p in ways[word][0]] for call, some in known.items()}
    for one, other in combinations(phones, 2):
        edits = SequenceMatcher(None, phones[one], phones[other]).get_opcodes()
        if sum(max(b - a, d - c) for edit, a, b, c, d in edits if edit != "equal") <= 1:
            yield f'The calls "{one}" and "{other}" are too alike to tell apart. Change one.'


def twin_of(take: Samples, earlier: Sequence[Samples], network: Network | None) -> Samples | None:
    """An earlier try with which this one makes a call that can be learnt."""
    if earlier and is_sentence(take, network):
        return None
    return next((one for one in earlier if alike(one, take, network)), None)


@repeatable()
def vouched(
    learnt: Sequence[Learnt], sharers: Sequence[Voice], network: Network | None
) -> list[Learnt]:
    """On a shared microphone, a sound is its player's only if their enrolled voice says so."""
    if len(sharers) < 2 or not learnt:
        return list(learnt)
    judge = Judge(sharers, network, Certainty.SURE) if all(v.takes for v in sharers) else None

    def theirs(one: Learnt) -> bool:
        return judge is not None and all(judge.sure_caller(t) == one.player for t in one.takes)

    return [replace(one, theirs=one.theirs and theirs(one)) for one in learnt]
