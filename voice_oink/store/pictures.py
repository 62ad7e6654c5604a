"""A deck's pictures, which come from strangers, made fit to be shown."""

import warnings
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from voice_oink.errors import OinkError

LARGEST_PICTURE, LARGEST_DRAWING = 20_000_000, 1_000_000
"""Bytes of a photo, and of an SVG, which the browser has to draw within a card's 50 ms."""
MOST_PIXELS = 64_000_000
"""More than a phone's photo has."""
SIDE = 512
"""Pixels: more than a card's picture takes on a television."""

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")


class Picture(NamedTuple):
    content: bytes
    suffix: str


def read_picture(path: Path) -> Picture:
    return _cached(path, path.stat().st_mtime_ns)


def shrunk(content: bytes) -> Picture:
    """A photo upright, small, and without its camera's notes of where it was taken.

    An SVG stays as it is, so it must be served with scripts turned off.
    """
    from PIL import Image, ImageOps  # Late: the farm needs none of it.

    if len(content) > LARGEST_PICTURE:
        raise OinkError(f"the picture is over {LARGEST_PICTURE // 10**6} MB: save a smaller one")
    too_many = OinkError(f"the picture is over {MOST_PIXELS // 10**6} megapixels: save it smaller")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(content), formats=_FORMATS) as photo,
        ):
            if photo.width * photo.height > MOST_PIXELS:
                raise too_many
            photo.draft("RGB", (SIDE, SIDE))
            upright = ImageOps.exif_transpose(photo).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_many from None
    except (OSError, ValueError, SyntaxError):
        return _drawing(content)
    upright.thumbnail((SIDE, SIDE))
    upright.save(small := BytesIO(), "WEBP", quality=90)
    return Picture(small.getvalue(), ".webp")


@lru_cache(64)
def _cached(path: Path, _changed_at: int) -> Picture:
    with path.open("rb") as file:
        return shrunk(file.read(LARGEST_PICTURE + 1))


def _drawing(content: bytes) -> Picture:
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        small = len(content) <= LARGEST_DRAWING
        if small and ElementTree.fromstring(content).tag == "{http://www.w3.org/2000/svg}svg":
            return Picture(content, ".svg")
    kinds = f"JPEG, PNG, WebP, GIF or BMP, or as SVG of up to {LARGEST_DRAWING // 10**6} MB"
    raise OinkError(f"the picture is damaged, or of another kind: save it as {kinds}")
