"""The pictures of a run. They have a stream of their own, so that they can go before it does."""

from pydantic import Field

from alloyd.domain.base import Frozen


class PictureTaken(Frozen):
    node: str
    step: str
    jpeg: str = Field(repr=False)
    """The page after that step, in base64."""


EVENTS = (PictureTaken,)
