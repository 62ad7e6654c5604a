"""Draw the page's typeface, so that the table looks and fits the same on every machine.

Each letter is the path of one round pen. Run `python scripts/make_font.py` after changing one.
"""

import unicodedata
from pathlib import Path
from typing import Any

import pathops
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.cu2quPen import Cu2QuPen
from fontTools.pens.transformPen import TransformPen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import parse_path

FONT = Path(__file__).parents[1] / "voice_oink/ui/page/static/art/farmyard.woff"
EM, PEN, UNIT, SPACE = 1000, 132, 10, 270

# SVG paths with y upwards. Small letters are 39 high, capitals 57 and tall letters 60.
BOWL = "M18 39C42 39 42 0 18 0C-6 0-6 39 18 39"
ROUND = "M25 57C58 57 58 0 25 0C-8 0-8 57 25 57"
ARCH = "M0 22C2 43 32 46 32 24V0"
STROKES = {
    "a": BOWL + "M37 39V0",
    "b": BOWL + "M-1 60V0",
    "c": "M31 35C18 44 0 37 0 19.5S18-5 31 4",
    "d": BOWL + "M37 60V0",
    "e": "M1 20H35C35 46 0 45 0 20C0 0 19-4 32 3",
    "f": "M9 0V46C9 59 17 61 25 59M0 38H23",
    "g": "M18 39C42 39 42 3 18 3C-6 3-6 39 18 39M37 39V0C37-21 14-22 4-15",
    "h": "M0 60V0" + ARCH,
    "i": "M0 0V39M0 58v.6",
    "j": "M8 39V-8Q8-19-2-19M8 58v.6",
    "k": "M0 60V0M27 39L1 17M12 24L29 0",
    "l": "M0 60V10Q0 0 8 0",
    "m": "M0 39V0M0 23C2 43 27 45 27 25V0M27 23C29 43 54 45 54 25V0",
    "n": "M0 39V0" + ARCH,
    "o": "M19 39.5C44 39.5 44-.5 19-.5C-6-.5-6 39.5 19 39.5",
    "p": BOWL + "M-1 39V-19",
    "q": BOWL + "M37 39V-19",
    "r": "M0 39V0M0 20C1 34 11 40 22 39",
    "s": "M27 36C12 43 1 38 1 30C1 18 28 22 28 9C28 0 13-3 0 4",
    "t": "M9 53V12C9 1 16-1 24 1M0 38H23",
    "u": "M32 39V0M32 17C30-4 0-7 0 15V39",
    "v": "M0 39L17 0L34 39",
    "w": "M0 39L13 0L27 35L41 0L54 39",
    "x": "M0 39L31 0M31 39L0 0",
    "y": "M0 39L17 2M34 39L14-10Q10-20 2-19",
    "z": "M1 39H29L0 0H30",
    "A": "M0 0L23 57L46 0M7 15H39",
    "B": "M0 0V57H18C39 57 39 30 18 30H0M18 30C43 30 43 0 20 0H0",
    "C": "M43 51C26 64 0 55 0 28.5S26-7 43 6",
    "D": "M0 0V57H15C52 57 52 0 15 0H0",
    "E": "M33 57H0V0H33M0 29H28",
    "F": "M32 57H0V0M0 28H27",
    "G": "M43 51C26 64 0 55 0 28.5S27-6 45 5V26H28",
    "H": "M0 57V0M41 57V0M0 29H41",
    "I": "M0 57V0",
    "J": "M25 57V17C25-2 8-3 0 5",
    "K": "M0 57V0M36 57L1 23M15 34L38 0",
    "L": "M0 57V0H31",
    "M": "M0 0L2 57L27 16L52 57L54 0",
    "N": "M0 0V57L41 0V57",
    "O": ROUND,
    "P": "M0 0V57H17C43 57 43 23 17 23H0",
    "Q": ROUND + "M31 15L50-4",
    "R": "M0 0V57H17C42 57 42 25 17 25H0M18 25L37 0",
    "S": "M34 52C19 62 1 56 1 44C1 26 36 33 36 14C36 0 15-5 0 6",
    "T": "M0 57H42M21 57V0",
    "U": "M0 57V22C0-8 41-8 41 22V57",
    "V": "M0 57L22 0L44 57",
    "W": "M0 57L16 0L34 50L52 0L68 57",
    "X": "M0 57L40 0M40 57L0 0",
    "Y": "M0 57L20 26L40 57M20 26V0",
    "Z": "M1 57H38L0 0H39",
    "0": "M19 57C44 57 44 0 19 0C-6 0-6 57 19 57",
    "1": "M0 46L16 57V0",
    "2": "M1 49C11 63 34 58 34 42C34 29 15 17 1 0H36",
    "3": "M2 52C19 64 36 54 33 41Q30 31 15 30C44 30 42-13 0 4",
    "4": "M30 0V57L0 15H40",
    "5": "M33 57H6L3 31C21 41 36 32 36 18C36 0 14-5 1 5",
    "6": "M31 56C10 60 0 42 0 20C0-7 36-6 36 17S2 43 0 20",
    "7": "M0 57H36L12 0",
    "8": "M18 31C-3 31-3 57 18 57S39 31 18 31C-7 31-7 0 18 0S43 31 18 31",
    "9": "M5 1C26-3 36 15 36 37C36 64 0 63 0 40S34 14 36 37",
    ".": "M0 0v.6",
    ",": "M3 1L0-9",
    ":": "M0 0v.6M0 34v.6",
    ";": "M3 1L0-9M3 34v.6",
    "!": "M0 58V21M0 0v.6",
    "?": "M0 51C10 62 30 58 30 45C30 33 14 33 14 21M14 0v.6",
    "'": "M0 59V46",
    '"': "M0 59V46M18 59V46",
    "\u2019": "M3 59L0 47",
    "\u201c": "M0 47L3 59M18 47L21 59",
    "\u201d": "M3 59L0 47M21 59L18 47",
    "\u2026": "M0 0v.6M21 0v.6M42 0v.6",
    "-": "M0 22H16",
    "\u2212": "M0 26H32",
    "+": "M0 26H34M17 43V9",
    "=": "M0 37H32M0 15H32",
    "/": "M0-5L22 61",
    "(": "M12 62C-4 42-4 8 12-12",
    ")": "M0 62C16 42 16 8 0-12",
}
ACCENTS = {
    "\u0300": "M-5 7L3 0",
    "\u0301": "M5 7L-3 0",
    "\u0302": "M-9 0L0 7L9 0",
    "\u0303": "M-13 0C-6 12 6-6 13 6",
    "\u0308": "M-10 0v.6M10 0v.6",
    "\u030c": "M-9 7L0 0L9 7",
}
# Nothing is kerned, so letters with air at their sides are given less room.
MARGINS = (
    dict.fromkeys("ocesCGOQS", 26)
    | dict.fromkeys("fjrtkvwxyzAJLTVWXY", 14)
    | dict.fromkeys("iI!.,:1", 42)
)
MARGIN = 34


def inked(strokes: str, across: float = 0, up: float = 0) -> Any:
    path = pathops.Path()
    parse_path(strokes, TransformPen(path.getPen(), (UNIT, 0, 0, UNIT, across, up + PEN / 2 - 6)))
    path.stroke(PEN, pathops.LineCap.ROUND_CAP, pathops.LineJoin.ROUND_JOIN, 4)
    path.convertConicsToQuads()
    return path


def outline(letter: str) -> Any:
    base, *accents = list(unicodedata.normalize("NFD", letter))
    path = inked("M0 0V39" if base == "i" and accents else STROKES[base])
    left, _, right, top = path.bounds
    for accent in accents:
        path.addPath(inked(ACCENTS[accent], (left + right) / 2, top + 50))
    path.simplify(clockwise=True)
    return path


def letters() -> list[str]:
    composed = (
        unicodedata.normalize("NFC", base + accent)
        for base in "aceinorsuyzACEINORSUYZ"
        for accent in ACCENTS
    )
    return [*STROKES, *(letter for letter in composed if len(letter) == 1)]


def main() -> None:
    names = {ord(letter): f"uni{ord(letter):04X}" for letter in letters()}
    glyphs = {name: TTGlyphPen(None).glyph() for name in (".notdef", "space")}
    widths = dict.fromkeys(glyphs, (SPACE, 0))
    for code, name in names.items():
        path, pen = outline(chr(code)), TTGlyphPen(None)
        left, _, right, _ = path.bounds
        margin = MARGINS.get(chr(code), MARGIN)
        path.draw(TransformPen(Cu2QuPen(pen, 1), (1, 0, 0, 1, margin - left, 0)))
        glyphs[name], widths[name] = pen.glyph(), (round(right - left) + 2 * margin, margin)
    builder = FontBuilder(EM)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(names | {ord(" "): "space"})
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(widths)
    builder.setupHorizontalHeader(ascent=940, descent=-260)
    builder.setupNameTable({"familyName": "Farmyard", "styleName": "Bold"})
    builder.setupOS2(usWeightClass=700, usWinAscent=940, usWinDescent=260, fsType=0)
    builder.setupPost()
    builder.font.flavor = "woff"
    builder.save(FONT)


if __name__ == "__main__":
    main()
