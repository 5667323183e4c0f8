"""Keeps the icon and its menu in step with the daemon. pystray owns the main thread."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from filelock import FileLock, Timeout

from alloyd.client import Client
from alloyd.config import Config
from alloyd.errors import AlloyError
from alloyd.operating_system import is_macos, is_windows, on_main_thread

from . import autostart, icons, toolkit
from .menu import SEPARATOR, MenuItem, headline, menu
from .orders import Order, Quit, StartDaemon
from .view import TrayState, fetch_state

RETRY_SECONDS = 1.0
MAX_TOLD = 3


def show(config: Config, *, start: bool, showing: Callable[[], None]) -> None:
    """Shows the icon until the user quits. Returns at once if this home already has one."""
    pystray = toolkit.load()
    try:
        config.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(config.home / "tray.lock", mode=0o600).acquire(blocking=False)
    except Timeout:
        showing()
        return
    except OSError as error:
        raise AlloyError(
            f"{config.home} cannot be used ({error.strerror}); check ALLOY_HOME."
        ) from error
    with lock:
        Tray(pystray, Client(config)).run(start, showing)


class Tray:
    """The icon with its menu and notifications."""

    def __init__(self, pystray: Any, client: Client) -> None:
        self._pystray = pystray
        self._client = client
        self._icon = pystray.Icon("alloyd", icons.icon("down"), "Alloy")
        self._drawing = threading.Lock()
        self._drawn: TrayState | None = None
        self._seen: TrayState | None = None
        self._notice = ""
        self._told: set[str] = set()

    def run(self, start: bool, showing: Callable[[], None]) -> None:
        def appear() -> None:
            self._icon.visible = True
            showing()

        def begin(_: object) -> None:
            self._refresh()
            on_main_thread(appear)
            _in_background(self._follow)
            if start:
                _in_background(self._perform, StartDaemon())

        # With no notification service, pystray fails to withdraw its notification as it ends.
        with suppress(*toolkit.notification_errors()):
            self._icon.run(begin)

    def _follow(self) -> None:
        while True:
            with suppress(AlloyError):
                for change in self._client.stream("/changes"):
                    # A run's start and end are also announced as a change of status.
                    if change["topic"] != "run":
                        self._refresh()
            self._refresh()
            time.sleep(RETRY_SECONDS)

    def _perform(self, order: Order) -> None:
        try:
            notice = order.perform(self._client) or ""
        except AlloyError as error:
            notice = str(error)
        else:
            if isinstance(order, Quit):
                on_main_thread(self._icon.stop)
                return
        self._refresh(notice)
        if notice:
            self._notify(notice)

    def _notify(self, words: str) -> None:
        # Linux notifications are markup, and a notice may quote a page.
        linux = not (is_windows() or is_macos())
        with suppress(*toolkit.notification_errors()):
            self._icon.notify(escape(words, False) if linux else words[:250], "Alloy")

    def _tell(self, view: TrayState) -> None:
        """Each notification replaces the last, so all that is new goes into one."""
        fresh = dict.fromkeys(words for id_, words in view.told if id_ not in self._told)
        self._told = {id_ for id_, _ in view.told}
        if fresh:
            self._notify("\n".join(list(fresh)[-MAX_TOLD:]))

    def _refresh(self, notice: str | None = None) -> None:
        """A notice stays in the menu until the next order, or until anything else changes."""
        with self._drawing:
            try:
                view = replace(fetch_state(self._client), at_login=autostart.is_on())
            except AlloyError as error:
                view = replace(self._drawn or TrayState(), notice=str(error))
            else:
                self._tell(view)
                if notice is None and view == self._seen:
                    notice = self._notice
                self._seen, self._notice = view, notice or ""
                view = replace(view, notice=self._notice)
            # Replacing a menu closes it under the pointer.
            if view == self._drawn:
                return
            self._drawn = view
            on_main_thread(partial(self._draw, view))

    def _draw(self, view: TrayState) -> None:
        self._icon.icon = icons.icon(view.state, view.capture)
        self._icon.title = f"Alloy: {headline(view)}"
        self._icon.menu = self._native(menu(view))

    def _native(self, items: tuple[MenuItem, ...]) -> Any:
        return self._pystray.Menu(*map(self._native_item, items))

    def _native_item(self, item: MenuItem) -> Any:
        if item == SEPARATOR:
            return self._pystray.Menu.SEPARATOR

        def chosen() -> None:
            _in_background(self._perform, item.order)

        return self._pystray.MenuItem(
            item.label.replace("&", "&&") if is_windows() else item.label,
            self._native(item.items) if item.items else chosen,
            checked=None if item.checked is None else lambda _: bool(item.checked),
            enabled=bool(item.order or item.items),
        )


def _in_background(work: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()
