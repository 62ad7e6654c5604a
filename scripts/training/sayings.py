"""What is said for training: the calls as people say and act them, and words that are no call."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Manner(StrEnum):
    SAID = "said"
    YELLED = "yelled"
    HELD = "held"
    """Long, sung or in falsetto."""
    BLEATED = "bleated"
    BARKED = "barked"
    BAYED = "bayed"
    """A big dog's long bark."""
    BRAYED = "brayed"
    """A squeak, and then a low rough note."""
    CHIRPED = "chirped"


SAID, YELLED, HELD, BLEATED, BARKED, BAYED, BRAYED, CHIRPED = Manner
_ANY = (SAID, SAID, YELLED, HELD)


@dataclass(frozen=True)
class Saying:
    text: str
    """As an English synthetic voice should read it."""
    phones: str
    manners: tuple[Manner, ...]
    """Those in which it is this call: a short "mow" is a word, and a long one a cow."""
    weight: float = 1.0
    twice: bool = False
    """Whether it is only a call when it is repeated, as "wow" is."""


CALLS: Mapping[str, tuple[Saying, ...]] = {
    "oink": (
        Saying("oink", "OY NG K", (SAID, SAID, YELLED, YELLED, HELD, BARKED), 6),
        Saying("oh ink", "AO IH NG K", (SAID, YELLED, HELD), 1.5),
        Saying("oyk", "OY K", (YELLED, BARKED), 0.5),
        Saying("oing", "OY NG", (YELLED, BARKED), 0.7),
    ),
    "moo": (
        Saying("moo", "M UW", (SAID, SAID, YELLED, HELD, HELD), 6),
        Saying("mow", "M OW", (HELD,), 1),
        Saying("maw", "M AO", (HELD,), 0.3),
        Saying("a moo", "AH M UW", (HELD,), 0.4),
        Saying("muh", "M UH", (HELD,), 0.3),
    ),
    "baa": (
        Saying("baa", "B AE", (*_ANY, BLEATED, BLEATED), 3),
        Saying("bah", "B AA", (*_ANY, BLEATED), 2.5),
        Saying("beh", "B EH", (HELD, BLEATED, BLEATED), 2),
        Saying("meh", "M EH", (YELLED, HELD, HELD, BLEATED, BLEATED), 2.5),
        Saying("embeh", "M B EH", (HELD, BLEATED, BLEATED), 1.5),
        Saying("embeck", "M B EH K", (HELD, BLEATED), 0.5),
        Saying("bay", "B EY", (BLEATED,), 0.4),
        Saying("mah", "M AE", (BLEATED,), 0.6),
    ),
    "woof": (
        Saying("woof", "W UH F", (SAID, SAID, YELLED, BARKED, BAYED), 4),
        Saying("woof", "W UW F", (SAID, YELLED, BARKED, BAYED, BAYED), 2.5),
        Saying("ruff", "R AH F", (SAID, YELLED, BARKED, BAYED), 2),
        Saying("wuff", "W AH F", (SAID, BARKED, BAYED), 1),
        Saying("roof", "R UH F", (BARKED, BAYED), 0.4),
        Saying("arf", "AA F", (BARKED,), 0.3),
        Saying("wuh", "W UH", (BARKED, BARKED, BAYED), 1.4),
        Saying("waw", "W AO", (BARKED,), 0.8),
        Saying("woo", "W UW", (BARKED, BAYED), 0.8),
        Saying("oof", "UH F", (BARKED, BAYED), 0.5),
        Saying("wook", "W UH K", (BARKED, BAYED), 0.4),
        Saying("guk", "G UH K", (BARKED,), 0.4, twice=True),
        Saying("wow", "W AW", (SAID, YELLED, BARKED), 1.2, twice=True),
        Saying("woe", "W OW", (YELLED, BARKED), 1.2, twice=True),
        Saying("how", "HH AW", (BARKED,), 0.3, twice=True),
    ),
    "meow": (
        Saying("meow", "M IY AW", (*_ANY, HELD), 5),
        Saying("miaow", "M Y AW", (*_ANY, HELD), 2),
        Saying("me ong", "M IY AO NG", (YELLED, HELD, HELD), 1),
        Saying("may ong", "M EY AO NG", (YELLED, HELD, HELD), 1),
        Saying("me own", "M IY AW NG", (HELD,), 0.7),
        Saying("may ow", "M EH AW", (HELD,), 0.8),
        Saying("nee ow", "N IY AW", (HELD,), 0.6),
        Saying("me oh", "M IY OW", (HELD,), 0.6),
    ),
    "peep": (
        Saying("peep", "P IY P", (SAID, SAID, YELLED, YELLED, HELD, CHIRPED), 6),
        Saying("cheep", "CH IY P", (SAID, SAID, YELLED, YELLED, HELD, CHIRPED), 3),
        Saying("tweet", "T W IY T", (CHIRPED,), 0.4),
        Saying("pip", "P IH P", (YELLED, CHIRPED), 0.6, twice=True),
        Saying("pee", "P IY", (YELLED, CHIRPED), 0.5, twice=True),
        Saying("pew", "P IY UW", (CHIRPED,), 0.3, twice=True),
    ),
    "hee-haw": (
        Saying("hee haw", "HH IY HH AO", (*_ANY, BRAYED, BRAYED), 4),
        Saying("hee hah", "HH IY HH AA", (*_ANY, BRAYED), 2),
        Saying("ee aw", "IY AO", (YELLED, HELD, BRAYED, BRAYED), 1.5),
        Saying("ee ah", "IY AA", (HELD, BRAYED, BRAYED), 1),
        Saying("ee oh", "IY OW", (BRAYED,), 0.4),
    ),
}

ABROAD: Mapping[str, tuple[str, ...]] = {
    "oink": ("de oink", "es oink", "it oink", "nl oink", "pt óinc", "id oink"),
    "moo": ("de muh", "es mu", "it muu", "fi muu", "pl mu", "id mu", "sv mo"),
    "baa": ("de mäh", "de bäh", "es bee", "it bee", "fi mää", "fr bêê", "id mbèè", "sv bä"),
    "woof": ("de wau wau", "de wuff", "es guau guau", "fr ouaf", "nl woef", "it bau bau"),
    "meow": ("de miau", "es miau", "fr miaou", "it miao", "id méong", "fi miau", "pl miał"),
    "peep": ("de piep", "de piep piep", "nl piep", "es pío pío", "sv pip pip"),
    "hee-haw": ("de i ah", "it hi ho", "fr hi han", "es i aa"),
}
"""A language of eSpeak NG's, and what its animal says."""

MONKEY = (
    Saying("uh", "AH", (SAID, YELLED, BARKED), 3, twice=True),
    Saying("ooh", "UW", (SAID, YELLED, BARKED), 3, twice=True),
    Saying("uh uh", "AH AH", (SAID, YELLED), 0.5),
    Saying("hoo", "HH UW", (YELLED, BARKED), 0.5, twice=True),
    Saying("ah", "AA", (YELLED, BARKED), 0.7, twice=True),
)
"""The monkey's noise."""

PROBES: Mapping[str, tuple[Saying, ...]] = {
    "down": (Saying("down", "D AW N", _ANY),),
    "go": (Saying("go", "G OW", _ANY),),
    "left": (Saying("left", "L EH F T", _ANY),),
    "happy": (Saying("happy", "HH AE P IY", _ANY),),
}
"""Words that are taught exactly as the calls are, with no real person saying them.

Unlike the calls they have real recordings, which show what the teaching is worth on real people.
"""

LAUGHS = (
    Saying("ha", "HH AA", (SAID, BARKED), 3),
    Saying("huh", "HH AH", (SAID, BARKED), 2),
    Saying("heh", "HH EH", (SAID, BARKED), 2),
    Saying("hee", "HH IY", (SAID, BARKED), 1.5),
    Saying("ho", "HH OW", (SAID, BARKED), 0.7),
)
"""One syllable of a laugh."""

NEAREST = (
    *("boing", "going", "point", "coin", "oil", "ink", "wink", "join", "boy", "one", "pink"),
    *("move", "moon", "mood", "new", "boo", "more", "movie", "you", "who", "ooh", "do", "blue"),
    *("bad", "back", "bag", "bye", "bat", "ball", "bear", "man", "mad", "yeah", "bath", "ma"),
    *("wolf", "would", "roof", "tough", "wood", "with", "off", "what", "whoa", "love", "wool"),
    *("sheep", "keep", "people", "peek", "deep", "cheat", "cheek", "piece", "beat", "chief"),
    *("meal", "me now", "how", "now", "me out", "here", "he saw", "he has", "yee", "he"),
)
"""Everyday words that are one sound from a call, which the networks are drilled against."""

TABLE_TALK = (
    *("no", "yes", "yeah", "yay", "wow", "whoa", "what", "hey", "oh", "ah", "ow", "ooh", "uh"),
    *("me", "mine", "now", "mum", "mom", "mama", "dad", "wait", "why", "who", "you", "one", "two"),
    *("um", "hmm", "boo", "bye", "more", "please", "okay", "oops", "here", "hello", "again"),
    *("uh oh", "ha ha", "ha ha ha", "hee hee", "oh no", "no no", "my turn", "me too"),
    *("come on", "not fair", "i won", "oh man", "no way", "too slow", "it's seven", "seven"),
    *("cow", "sheep", "dog", "cat", "chick", "donkey", "pig", "monkey", "three", "four", "five"),
    *("that's mine", "i said it", "was me", "it's a cow", "two dogs", "look", "quick", "hang on"),
)
"""What is yelled at a table besides the calls."""

_FOREIGN = {
    "de": """
        Kuh Mut Mund Mond Mus muss nur du Schuh Uhr gut Buch Mutter Mühle Blume Wurm Wurst Wut Ruf
        Luft Wolf Wolke wo Hof Huf Ufer Bär Meer mehr Mehl Bett Bad Ball Bahn Bach Berg Bein Baum
        Bau blau Frau Maus Mauer Mai Mais Haus Auto auch grau Pfau Miete mir Milch Dieb Sieb lieb
        tief Pilz Spiel Bier vier Tier Knie Kiwi Brief Schiff Tisch euch neun Heu Eule Freund Leute
        Onkel Ring eins ja nein hier Haar Jahr Igel Idee Klavier Papier Pferd Vogel Wasser Apfel
        Hund Katze Schaf Schwein Esel Küken Karte sieben zwei drei Oma Opa bitte danke warte los
    """,
    "es": "muy mucho uno nube vaca mar pan agua guapo huevo hoy voy cinco pie mío miedo día hija",
    "fr": "mou nous mouche bouche bain bas mais mer oui ouf neuf oie loin coin pipe pile "
    "mieux hier",
    "it": "muro muto luna blu bene bella mela uovo uva fuoco poi noi mio miele pipa via zia ciao",
    "nl": "moe moeder boek koe hoef boef baan beer meer mooi ooit diep piet nieuw mier ja hier wie",
    "id": "mau mulut buku ibu baik bapak meja merah ular uang orang pipi api minum dia iya bau itu",
}
FOREIGN_WORDS = tuple(f"{tongue} {w}" for tongue, some in _FOREIGN.items() for w in some.split())
"""Everyday words of other languages, most of them near a call. Each begins with its language."""
