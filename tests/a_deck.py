"""Deck folders as a teacher makes them."""

from io import BytesIO

from PIL import Image

TYPED = """# For Monday
format = 1
language = de

[Löwe]
call = roar
picture = löwe.jpg

[Große Eule]
call = schuhu
picture = eule.svg
plural = große Eulen

[Biene]
call = summ
picture = chick
pig = yes
"""
DRAWING = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><circle r="1"/>{}</svg>'


def photo(size=(40, 30), kind="JPEG", **notes):
    Image.new("RGB", size, "orange").save(content := BytesIO(), kind, **notes)
    return content.getvalue()


def typed_deck(folder, text=TYPED):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "deck.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
    (folder / "löwe.jpg").write_bytes(photo())
    (folder / "eule.svg").write_text(DRAWING.format(""))
    return folder


def words_deck(folder, *words):
    """Each card asks for its own name, and none is the pig."""
    return typed_deck(folder, "".join(f"[{word}]\npicture = eule.svg\n" for word in words))
