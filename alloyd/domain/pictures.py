"""The pictures of a run. They have a stream of their own, so that they can go before it does."""

from pydantic import Field

from alloyd.domain.base import Frozen


class PictureTaken(Frozen):
    """A whole picture, as the API gives it. Format 1 also stored it so."""

    node: str
    step: str
    jpeg: str = Field(repr=False)
    """The page after that step, in base64."""


class PictureStored(Frozen):
    """A picture that is kept in files beside the log."""

    node: str
    step: str
    layers: tuple[str, ...] = Field(repr=False)
    """The keys of its files: a whole page, then each change to draw over it."""


EVENTS = (PictureTaken, PictureStored)
