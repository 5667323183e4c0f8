"""Makes screenshots small: a picture is a whole page, then layers that hold only what changed.

This is the program that `picture_worker.py` starts. It answers pickled calls until its input ends.
"""

import io
import os
import pickle
import struct
import sys
import zlib
from contextlib import suppress
from functools import lru_cache

from PIL import Image, ImageChops, ImageStat

QUALITIES = 40, 28, 16
"""Of AVIF, best first. Below the last, small text cannot be read."""
MAX_SIDE = 1920
_SHOWN_QUALITY = 80
# JPEG codes each such square by itself, so one that did not change decodes to the same pixels.
_BLOCK = 16
_HEADER = struct.Struct(">HHI")
"""The page's width and height, and the length of the mask. The mask and the AVIF follow."""


def layer(jpeg: bytes, before: bytes | None, allowance: int) -> tuple[bytes, bool]:
    """A layer that turns `before` into `jpeg`, and whether it is a whole page.

    It is empty if nothing changed, and has the best quality that fits in `allowance` bytes.
    """
    old, new = before and _page(before), _page(jpeg)
    changed = Image.new("L", _in_blocks(new.size), 255)
    if old and old.size == new.size:
        differs = ImageChops.difference(old, new).convert("L").point(_any).reduce(_BLOCK)
        if not differs.getbbox():
            return b"", False
        if differs.histogram()[0] > differs.width * differs.height / 2:
            changed = differs.point(_any)
    mask = _in_pixels(changed, new.size)
    # Any other filling than the page's background would leave seams around the changes.
    background = tuple(ImageStat.Stat(new).median)
    filling = Image.new("RGB", new.size, background)
    patch = Image.composite(new, filling, mask).crop(mask.getbbox())
    for quality in QUALITIES:
        avif = _saved(patch, "AVIF", quality=quality, speed=10, max_threads=1)
        if len(avif) <= allowance:
            break
    blocks = zlib.compress(changed.tobytes())
    return _HEADER.pack(*new.size, len(blocks)) + blocks + avif, not changed.histogram()[0]


def jpeg_of(layers: tuple[bytes, ...]) -> bytes:
    """The picture that these layers make."""
    return _saved(_drawn(layers), "JPEG", quality=_SHOWN_QUALITY)


@lru_cache(2)
def _page(jpeg: bytes) -> Image.Image:
    page = Image.open(io.BytesIO(jpeg), formats=["JPEG"]).convert("RGB")
    page.thumbnail((MAX_SIDE, MAX_SIDE))
    return page


@lru_cache(4)
def _drawn(layers: tuple[bytes, ...]) -> Image.Image:
    width, height, length = _HEADER.unpack_from(layers[-1])
    size, rest = (width, height), layers[-1][_HEADER.size :]
    mask = _in_pixels(Image.frombytes("L", _in_blocks(size), zlib.decompress(rest[:length])), size)
    page = _drawn(layers[:-1]).copy() if layers[:-1] else Image.new("RGB", size)
    box = mask.getbbox()
    page.paste(Image.open(io.BytesIO(rest[length:]), formats=["AVIF"]), box, mask.crop(box))
    return page


def _any(level: int) -> int:
    return 255 if level else 0


def _in_blocks(size: tuple[int, int]) -> tuple[int, int]:
    return -(-size[0] // _BLOCK), -(-size[1] // _BLOCK)


def _in_pixels(blocks: Image.Image, size: tuple[int, int]) -> Image.Image:
    scaled = blocks.width * _BLOCK, blocks.height * _BLOCK
    return blocks.resize(scaled, Image.Resampling.NEAREST).crop((0, 0, *size))


def _saved(image: Image.Image, kind: str, **options: int) -> bytes:
    image.save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


def _serve() -> None:
    if sys.platform != "win32":
        os.nice(10)
    with suppress(EOFError):
        while True:
            name, arguments = pickle.load(sys.stdin.buffer)  # noqa: S301 - from the daemon
            pickle.dump(globals()[name](*arguments), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
