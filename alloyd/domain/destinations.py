"""Where a run's table and downloads are saved."""

import re
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

from pydantic import StringConstraints

from alloyd.domain.base import Frozen

PLACEHOLDER = re.compile(r"\{(name|date|time)\}")
_MAX_NAME_BYTES = 150
_NOT_IN_A_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]')
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", re.IGNORECASE)


def file_name(text: str) -> str:
    """The text as a name that a file can have on every system."""
    short = text.encode(errors="ignore")[:_MAX_NAME_BYTES].decode(errors="ignore")
    return _WINDOWS_DEVICE.sub(r"\1-", _NOT_IN_A_FILE_NAME.sub("-", short).strip(". ")) or "file"


class Destination(Frozen):
    path: Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^\x00]+$")]
    """A folder or a file, by its full path. It may hold {name}, {date} and {time}."""
    existing: Literal["keep", "append", "replace"] = "keep"
    """What becomes of a file that is there. `keep`: the new file gets a number."""

    def filled(self, name: str, moment: datetime) -> Path:
        """The path with its placeholders filled in. `name` may come from a site."""
        words = {
            "name": file_name(name),
            "date": f"{moment:%Y-%m-%d}",
            "time": f"{moment:%H-%M-%S}",
        }
        return Path(PLACEHOLDER.sub(lambda found: words[found[1]], self.path))
