"""Signing in to the studio: one-time tickets and session tokens, kept in memory only.

A ticket is made for the owner's token or the side panel's key. It travels in an address, so it
works once and briefly, and is traded for a session's token, which never does.
"""

import hashlib
import hmac
import json
import secrets
import time
from pathlib import Path

PANEL_FILE = "panel.json"
TICKET_SECONDS = 120
MAX_KEPT = 256
"""The most tickets, and the most sessions. One more ends the oldest."""


class SignIn:
    def __init__(self) -> None:
        self._panel_key = secrets.token_urlsafe(32)
        # By digest, so that the time of a look-up tells nothing about a token.
        self._tickets: dict[bytes, float] = {}
        self._sessions: dict[bytes, float] = {}

    def write_panel_key(self, extension: Path) -> None:
        """Puts the panel's key in the extension's folder, which content scripts cannot read."""
        file = extension / PANEL_FILE
        file.touch(0o600)
        file.write_text(json.dumps({"key": self._panel_key}))

    def proof(self, challenge: str) -> str:
        """The challenge, signed, so that the panel knows its daemon before it sends its key."""
        return hmac.digest(
            self._panel_key.encode(), challenge.encode(errors="replace"), "sha256"
        ).hex()

    def is_panel(self, key: str) -> bool:
        return hmac.compare_digest(_digest(key), _digest(self._panel_key))

    def ticket(self) -> str:
        return _issue(self._tickets)

    def redeem(self, ticket: str) -> str | None:
        """A new session's token, or None if the ticket is unknown, used or too old."""
        issued = self._tickets.pop(_digest(ticket), None)
        if issued is None or time.time() - issued > TICKET_SECONDS:
            return None
        return _issue(self._sessions)

    def is_session(self, token: str) -> bool:
        return _digest(token) in self._sessions


def _issue(kept: dict[bytes, float]) -> str:
    token = secrets.token_urlsafe(32)
    kept[_digest(token)] = time.time()
    if len(kept) > MAX_KEPT:
        del kept[next(iter(kept))]
    return token


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()
