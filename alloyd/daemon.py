"""The daemon's entry point, and the only place where services are built and connected."""

import asyncio
import logging
import os
import secrets
import signal
import socket
import traceback
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Any

from aiohttp import web
from filelock import FileLock, Timeout

from alloyd import practice
from alloyd.browser.launching.launch import BrowserPool
from alloyd.config import HOST, Config
from alloyd.errors import AlloyError
from alloyd.services.batches.service import Batches
from alloyd.services.capture.forgetting import Forgetting
from alloyd.services.capture.pairing import pair
from alloyd.services.capture.preferences import CapturePreferences
from alloyd.services.capture.service import Capture
from alloyd.services.container import Services
from alloyd.services.credentials.login_pages import LoginPages
from alloyd.services.credentials.logins import Logins
from alloyd.services.credentials.secrets import Secrets
from alloyd.services.feed import Feed
from alloyd.services.files.service import Files
from alloyd.services.lifecycle import Lifecycle
from alloyd.services.maintenance import background_tasks
from alloyd.services.models.refinement import Refinement
from alloyd.services.models.service import Models
from alloyd.services.notices.service import Notices
from alloyd.services.recording.recorder import Recorder
from alloyd.services.recording.routines import Routines
from alloyd.services.retention import RunRetention
from alloyd.services.runs.approvals import Approvals
from alloyd.services.runs.done_rows import DoneRows
from alloyd.services.runs.downloads import Downloads
from alloyd.services.runs.inputs import RunInputs
from alloyd.services.runs.my_browser import MyBrowser
from alloyd.services.runs.pictures import PictureStore
from alloyd.services.runs.repairs import Repairs
from alloyd.services.runs.resuming import Resumer
from alloyd.services.runs.service import Runs
from alloyd.services.runs.uploads import Uploads
from alloyd.services.schedules.repository import ScheduleRepository
from alloyd.services.schedules.service import Schedules
from alloyd.services.tools.service import Tools
from alloyd.services.workflows.editor import Editor
from alloyd.services.workflows.generalization import Generalizer
from alloyd.services.workflows.library import Library
from alloyd.services.workflows.repository import Workflows
from alloyd.store import backup
from alloyd.store.store import Store
from alloyd.web.app import application

# An open socket never ends by itself, so waiting longer for requests only delays the exit.
_SHUTDOWN_SECONDS = 0.25

log = logging.getLogger(__name__)


def run(config: Config) -> None:
    """Runs the daemon in this process until it is stopped."""
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    logging.basicConfig(handlers=[handler])
    logging.getLogger("alloyd").setLevel(logging.INFO)
    os.umask(0o077)
    asyncio.run(serve(config))


def restore_home(config: Config, file: Path, passphrase: str) -> None:
    """Restores a backup into a home that has no store. It needs no running daemon."""
    backup.restore(file, passphrase, config.home, config.passphrase)


async def serve(config: Config) -> None:
    """Takes the home folder and the port, and serves the API until a stop is asked for."""
    loop = asyncio.get_running_loop()
    loop.set_exception_handler(_log_task_error)
    feed = Feed()
    async with AsyncExitStack() as held:
        held.enter_context(_lock_home(config))
        listener = held.enter_context(_listen(config.port))
        pairing = pair(config.home, config.port)
        site = practice.serve_on_remembered_port(config.home / "practice-port")
        practice_url = await held.enter_async_context(site)
        opened = await held.enter_async_context(AsyncExitStack())

        async def open_services(passphrase: str | None) -> Services:
            return await opened.enter_async_context(_services(config, passphrase, feed))

        daemon = Lifecycle(open_services, feed, config.home, pairing.folder, practice_url)
        daemon.sign_in.write_panel_key(pairing.folder)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(daemon.stopping.set))
        await daemon.begin(config.passphrase)

        token = secrets.token_urlsafe(32)
        app = application(daemon, config.port, token, pairing.token)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=_SHUTDOWN_SECONDS)
        await runner.setup()
        held.push_async_callback(runner.cleanup)
        held.callback(feed.close)
        await web.SockSite(runner, listener).start()
        _publish_token(config, token)
        log.info("Alloy is running on %s:%d.", HOST, config.port)
        for sentence in daemon.status().needs_you:
            log.info(sentence)
        await daemon.stopping.wait()
        if daemon.status().state != "locked":
            await daemon.services.schedules.close()
            # While the server is still up, so that whoever follows a run hears how it ended.
            await daemon.services.batches.close()


@asynccontextmanager
async def _services(config: Config, passphrase: str | None, feed: Feed) -> AsyncIterator[Services]:
    """Opens the store, and builds, connects and starts the services. Stops them in reverse."""
    async with AsyncExitStack() as held:
        store = await asyncio.to_thread(Store.open, config.home, passphrase)
        held.callback(store.close)
        browsers = BrowserPool(config.browser)
        held.push_async_callback(browsers.close)
        services = _build(config, store, browsers, feed)
        _connect(services)
        held.callback(services.uploads.sweep, 0)
        held.push_async_callback(services.pictures.flush)
        held.push_async_callback(services.notices.close)
        await services.notices.load()
        await services.models.load()
        held.push_async_callback(services.my_browser.close)
        await services.my_browser.load()
        await services.choices.load()
        await services.recorder.resume(await services.workflows.load())
        await services.capture.start()
        await held.enter_async_context(services.refinement.running())
        held.push_async_callback(services.batches.close)
        await services.batches.load()
        held.push_async_callback(services.schedules.close)
        await services.schedules.start()
        async with background_tasks(services):
            yield services


def _build(config: Config, store: Store, browsers: BrowserPool, feed: Feed) -> Services:
    """Every service, each given those that it calls."""
    capture = Capture(store)
    mask = capture.mask
    workflows = Workflows(store, feed)
    recorder = Recorder(store, capture, workflows, feed)
    vault = Secrets(store.vault, feed)
    logins = Logins(store.vault, capture, feed)
    models = Models(store, feed, mask)
    generalizer = Generalizer(models, vault, mask)
    notices = Notices(store.vault, feed, mask)
    downloads = Downloads(config.home / "downloads")
    uploads = Uploads(config.home / "uploads")
    pictures = PictureStore(store)
    repairs = Repairs(workflows, capture)
    done_rows = DoneRows(store)
    inputs = RunInputs(logins, pictures, repairs, uploads, downloads, mask, models, done_rows)
    approvals = Approvals(store, lambda: models.endpoint is not None)
    mine = MyBrowser(store.vault, feed)
    runs = Runs(
        store, workflows, vault, browsers, mine, feed, inputs, approvals, notices, generalizer.read
    )
    choices = CapturePreferences(store, capture, capture.banks, feed)
    schedules = ScheduleRepository(store, workflows, feed)
    batches = Batches(store, runs, vault, notices, feed, mask)
    forgetting = Forgetting(store, capture, workflows, recorder, runs, logins, downloads, schedules)
    return Services(
        store=store,
        feed=feed,
        capture=capture,
        workflows=workflows,
        recorder=recorder,
        secrets=vault,
        runs=runs,
        my_browser=mine,
        choices=choices,
        forgetting=forgetting,
        retention=RunRetention(
            store, feed, choices, workflows, runs, batches, schedules, downloads, forgetting.lock
        ),
        logins=logins,
        login_pages=LoginPages(logins, workflows, browsers, config.browser),
        pictures=pictures,
        uploads=uploads,
        downloads=downloads,
        done_rows=done_rows,
        files=Files(store.vault, downloads),
        generalizer=generalizer,
        editor=Editor(workflows, vault, mask, generalizer.read),
        library=Library(workflows, vault, mask),
        models=models,
        refinement=Refinement(workflows, recorder, models, models.log, vault, feed),
        notices=notices,
        schedules=Schedules(schedules, workflows, runs, notices, mask),
        batches=batches,
        tools=Tools(store.vault, workflows, runs, feed),
        resuming=Resumer(runs, mask),
        routines=Routines(store, capture, workflows, feed),
    )


def _connect(s: Services) -> None:
    """Tells each service whom to call back when something happens, and in which order."""
    s.capture.on_actions = [s.recorder.on_actions, s.routines.on_actions]
    s.capture.on_forgotten = [s.routines.on_forgotten]
    s.capture.on_bank_found = [lambda: s.feed.publish("status")]
    s.recorder.reworded = s.refinement.reworded
    s.recorder.on_ended = [s.refinement.on_recording_ended]
    s.workflows.on_changed = [s.schedules.on_workflow_changed]
    s.runs.on_ending = [s.files.on_ending]
    holders = s.recorder, s.generalizer, s.refinement, s.notices, s.batches, s.schedules
    s.workflows.on_forgotten = [
        each.on_forgotten for each in (*holders, s.files, s.tools, s.my_browser, s.done_rows)
    ]


@contextmanager
def _lock_home(config: Config) -> Iterator[None]:
    """Keeps a second daemon out. The store's own lock is not held until it is unlocked."""
    lock = FileLock(config.lock_file, mode=0o600)
    try:
        config.home.mkdir(0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
        config.token_file.unlink(missing_ok=True)
    except Timeout:
        raise AlloyError(
            f"Alloy is already running on {config.home}; use it, or end it with `alloyd stop`."
        ) from None
    except OSError as error:
        raise _unusable(config, error) from None
    try:
        yield
    finally:
        config.token_file.unlink(missing_ok=True)
        lock.release()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise AlloyError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0).lower()}); "
            "set ALLOY_PORT to another."
        ) from None


def _publish_token(config: Config, token: str) -> None:
    draft = config.token_file.with_suffix(".new")
    try:
        draft.touch(0o600)
        draft.write_text(token)
        draft.replace(config.token_file)
    except OSError as error:
        raise _unusable(config, error) from None


def _unusable(config: Config, error: OSError) -> AlloyError:
    return AlloyError(
        f"{config.home} cannot be used ({error.strerror}); "
        "set ALLOY_HOME to a folder of yours on a disk with room."
    )


class DiscreetFormatter(logging.Formatter):
    """Logs an exception's traceback without its message, which can quote a page or a password."""

    def formatException(self, ei: Any) -> str:  # noqa: N802 - the base class names it
        lines, faults = [], [ei[1]]
        for fault in faults:
            lines += [*traceback.format_tb(fault.__traceback__), f"{type(fault).__name__}\n"]
            faults += getattr(fault, "exceptions", ())
        return "".join(lines).rstrip()


def _log_task_error(_: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # The default handler prints the task, and with it the fault's message.
    log.error("A background task met a fault.", exc_info=context.get("exception"))
