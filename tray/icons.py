"""The icon for each state: a hexagon whose sign can be told apart without its colour.

Run as a script, it draws the extension's icons into `extension/icons`.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw

SIZE = 64
LOGO_SIZES = (16, 32, 48, 128)
# Pillow draws with hard edges, so icons are drawn on a larger canvas and scaled down.
CANVAS = 400
WHITE = "#ffffff"
INK = "#1f2430"
GREY = "#6b7280"
FAINT = "#8b919c"
BLUE = "#2563eb"
INDIGO = "#5753d0"
CLEAR = "#00000000"

Pen = ImageDraw.ImageDraw
Point = tuple[float, float]


def _stroke(pen: Pen, points: list[Point], colour: str, width: int = 40) -> None:
    pen.line(points, fill=colour, width=width)
    for point in points:
        pen.circle(point, width / 2, fill=colour)


def _rounded(pen: Pen, corners: list[Point], colour: str, width: int) -> None:
    pen.polygon(corners, fill=colour)
    _stroke(pen, [*corners, corners[0]], colour, width)


def _hexagon(pen: Pen, radius: float, colour: str, rounding: int = 80) -> None:
    unit = [(0, -1), (0.866, -0.5), (0.866, 0.5), (0, 1), (-0.866, 0.5), (-0.866, -0.5)]
    _rounded(pen, [(200 + x * radius, 200 + y * radius) for x, y in unit], colour, rounding)


def _lid(middle: float, bulge: float, reach: int) -> list[Point]:
    return [(200 + x, middle + bulge * (1 - (x / reach) ** 2)) for x in range(-reach, reach + 1, 5)]


def _closed_eye(pen: Pen) -> None:
    _stroke(pen, _lid(160, 58, 110), WHITE, 34)
    for lash in ([(200, 220), (200, 272)], [(135, 200), (108, 246)], [(265, 200), (292, 246)]):
        _stroke(pen, list(lash), WHITE, 28)


def _open_eye(pen: Pen) -> None:
    pen.polygon(_lid(200, -88, 145) + _lid(200, 88, 145)[::-1], fill=WHITE)
    pen.circle((200, 200), 52, fill=BLUE)


def _pause(pen: Pen) -> None:
    for x in (155, 245):
        _stroke(pen, [(x, 135), (x, 265)], WHITE, 52)


def _record(pen: Pen) -> None:
    pen.circle((200, 200), 92, fill=WHITE)


def _play(pen: Pen) -> None:
    _rounded(pen, [(155, 120), (290, 200), (155, 280)], WHITE, 30)


def _exclamation(pen: Pen) -> None:
    _stroke(pen, [(200, 105), (200, 210)], INK, 56)
    pen.circle((200, 295), 32, fill=INK)


def _padlock(pen: Pen) -> None:
    pen.rounded_rectangle((138, 85, 262, 260), 62, outline=WHITE, width=30)
    pen.rounded_rectangle((110, 180, 290, 300), 22, fill=WHITE)


def _hollow_cross(pen: Pen) -> None:
    _hexagon(pen, 148, CLEAR, 36)
    _stroke(pen, [(145, 145), (255, 255)], FAINT, 36)
    _stroke(pen, [(255, 145), (145, 255)], FAINT, 36)


LOOKS: dict[str, tuple[str, Callable[[Pen], None]]] = {
    "off": (GREY, _closed_eye),
    "paused": (GREY, _pause),
    "capturing": (BLUE, _open_eye),
    "recording": ("#dc2626", _record),
    "running": ("#15934a", _play),
    "needs_you": ("#fbbf24", _exclamation),
    "locked": ("#7c3aed", _padlock),
    "down": (FAINT, _hollow_cross),
}


@cache
def icon(state: str, watching: bool = False) -> Image.Image:
    """The image for a state. A run's has a dot while capture is also on."""
    colour, sign = LOOKS[state]
    image = Image.new("RGBA", (CANVAS, CANVAS), CLEAR)
    pen = ImageDraw.Draw(image)
    _hexagon(pen, 158, colour)
    sign(pen)
    if watching and state in {"running", "needs_you"}:
        pen.circle((315, 315), 84, fill=BLUE, outline=WHITE, width=22)
    return image.resize((SIZE, SIZE), Image.Resampling.LANCZOS)


def logo(size: int) -> Image.Image:
    """The hexagon with the studio's three joined nodes. The extension's badge shows the state."""
    image = Image.new("RGBA", (CANVAS, CANVAS), CLEAR)
    pen = ImageDraw.Draw(image)
    _hexagon(pen, 158, INDIGO)
    nodes: list[Point] = [(120, 255), (200, 112), (280, 255)]
    _stroke(pen, nodes, WHITE, 30)
    for node in nodes:
        pen.circle(node, 42, fill=WHITE)
    return image.resize((size, size), Image.Resampling.LANCZOS)


if __name__ == "__main__":
    for side in LOGO_SIZES:
        logo(side).save(Path(__file__).parents[1] / "extension" / "icons" / f"icon-{side}.png")
