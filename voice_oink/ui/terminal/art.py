"""The animals, the monkey and the numerals, in characters that every terminal has."""

from collections.abc import Mapping

from voice_oink.game.cards import Animal

Picture = tuple[str, ...]

ANIMALS: Mapping[str, Picture] = {
    Animal.COW: (
        r"  (\_____/)  ",
        r"<=/ ##    \=>",
        r"  | o#  o |  ",
        r"  |      #|  ",
        r" (  o   o  ) ",
        r"  `--\_/--'  ",
    ),
    Animal.SHEEP: (
        r"   .@@@@@.   ",
        r" .@@@@@@@@@. ",
        r"<@@ o   o @@>",
        r" @@       @@ ",
        r" '@\  Y  /@' ",
        r"    `-^-'    ",
    ),
    Animal.DOG: (
        r"  __.---.__  ",
        r" /#|     |#\ ",
        r"|##| o o |##|",
        r" \#/ (_) \#/ ",
        r"   \__|__/   ",
        r"      U      ",
    ),
    Animal.CAT: (
        r"  |\     /|  ",
        r"  | `---' | ",
        r"  | O   O |  ",
        r"==|   v   |==",
        r"--\  \^/  /--",
        r"   `-----'   ",
    ),
    Animal.CHICK: (
        r"     \|/     ",
        r"   .'   '.   ",
        r"  /  o o  \  ",
        r"<(    V    )>",
        r"  \_______/  ",
        r"   _|   |_   ",
    ),
    Animal.DONKEY: (
        r" (\       /) ",
        r"  \\ ||| //  ",
        r"   / o o \   ",
        r"   |     |   ",
        r"  ( .   . )  ",
        r"   `[TTT]'   ",
    ),
    Animal.PIG: (
        r" |\.-----./| ",
        r" /  o   o  \ ",
        r"|   .---.   |",
        r"|  ( O O )  |",
        r" \  `---'  / ",
        r"  `-.___.-'  ",
    ),
}

COLOURS = ("green", "default", "red", "cyan", "yellow", "bright_blue", "bright_magenta")
"""For a deck's kinds in turn."""

MONKEY: tuple[Picture, Picture] = (
    (
        r"    ,-mm--.  ",
        r"   .-`\.   \ ",
        r" @( o o )@ | ",
        r"  ( ._. ) /  ",
    ),
    (
        r"    mm----.  ",
        r"   .-`\.   \ ",
        r" @( o - )@ | ",
        r"  ( .o. ) /  ",
    ),
)
"""Two frames of scratching its head."""

CUP: Picture = (
    r" _._______._ ",
    r"(_|   *   |_)",
    r"   \_____/   ",
    r"    _|_|_    ",
)

NUMERALS: tuple[Picture, ...] = (
    ("######", "##  ##", "##  ##", "##  ##", "######"),
    ("  ##  ", "####  ", "  ##  ", "  ##  ", "######"),
    ("######", "    ##", "######", "##    ", "######"),
    ("######", "    ##", " #####", "    ##", "######"),
    ("##  ##", "##  ##", "######", "    ##", "    ##"),
    ("######", "##    ", "######", "    ##", "######"),
    ("######", "##    ", "######", "##  ##", "######"),
    ("######", "    ##", "   ## ", "  ##  ", "  ##  "),
)
