"""Made-up screenshots: a form beside a table of words, as a browser's JPEG."""

import io
import random

from PIL import Image, ImageDraw, ImageFont

WORDS = "north harbour trading supply kayak limited garden metal works studio paper river".split()
_FONT = ImageFont.load_default(15)


def screenshot(page: int, typed: int = 0, size: tuple[int, int] = (1280, 720)) -> bytes:
    """Each `page` has other words in every cell. `typed` fields of its form are filled."""
    chance, image = random.Random(page), Image.new("RGB", size, "white")
    draw = ImageDraw.Draw(image)
    draw.rectangle((0, 0, size[0], 40), "#417690")
    for row in range(18):
        top = 60 + 36 * row
        draw.line((420, top + 27, 1200, top + 27), "#ccc")
        for left in 430, 700, 970:
            words = f"{' '.join(chance.sample(WORDS, 2)).title()} {chance.randrange(9999)}"
            draw.text((left, top), words, "#222", _FONT)
    for field in range(10):
        draw.rectangle((30, 70 + 60 * field, 330, 100 + 60 * field), outline="#777")
        if field < typed:
            draw.text((36, 76 + 60 * field), f"{WORDS[field]} {page}", "black", _FONT)
    image.save(out := io.BytesIO(), "JPEG", quality=55)
    return out.getvalue()
