from collections.abc import Iterator
from pathlib import Path

import pytest

from support.daemon import Daemon


@pytest.fixture
def stopped_daemon(tmp_path: Path) -> Iterator[Daemon]:
    """A home and a port, on which the test may start the daemon itself."""
    daemon = Daemon(tmp_path)
    yield daemon
    daemon.stop()


@pytest.fixture
def daemon(stopped_daemon: Daemon) -> Daemon:
    stopped_daemon.start()
    return stopped_daemon
