import signal
from collections.abc import Iterator
from pathlib import Path

import pytest

from support.daemon import Daemon
from support.stage import staged

# A shell's background job ignores Ctrl-C, and the commands that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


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


@pytest.fixture(scope="module")
def shared_daemon(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Daemon]:
    """One for all the tests of a file, each of which leaves it fit for the others."""
    daemon = Daemon(tmp_path_factory.mktemp("shared"))
    daemon.start()
    yield daemon
    daemon.stop()


@pytest.fixture(scope="module")
def shared_stage(tmp_path_factory):
    with staged(tmp_path_factory.mktemp("stage")) as stage:
        yield stage


@pytest.fixture
def stage(shared_stage):
    shared_stage.site.reset()
    return shared_stage
