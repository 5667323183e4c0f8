"""Takes secrets out of an action before it is stored. The extension has done the same already."""

import hmac
import re
from collections.abc import Sequence
from typing import Any

from alloyd.domain.actions import Action, Dialog, SecretKind
from alloyd.domain.base import Frozen
from alloyd.domain.targets import Target
from alloyd.redaction.fields import field_kind, named_kind, words_of
from alloyd.redaction.rules import RULES, SHAPES
from alloyd.redaction.values import SecretSpan, normalised, secrets_in

MARKER = SHAPES["marker"]
"""Matches what stands in for a secret: `⟦kind:hash⟧`."""

_UNREAD = {*RULES["structure_fields"], "box"}
"""Fields that hold the extension's own text, or only numbers."""
_SPLIT_TEXT = {"parts", "cells", "added", "removed"}
"""Fields whose pieces stand side by side on the page, so that one number may run across them."""
_MAX_REMEMBERED = 20_000


class Redactor:
    """Puts a marker in place of each secret that the rules or the user's `patterns` find."""

    def __init__(self, key: bytes, patterns: Sequence[str] = ()) -> None:
        self._key = key
        self._patterns = [re.compile(SHAPES["padding"].sub("", p), re.ASCII) for p in patterns]
        # Most text repeats from action to action. Hashes keep none of it in memory.
        self._clean: set[int] = set()

    def text(self, text: str) -> str:
        """The text with a marker for each secret. A second pass changes nothing."""
        if hash(text) in self._clean:
            return text
        while spans := self._secrets_in(text):
            text = self._replace_spans([text], "", spans)[0]
        if len(self._clean) >= _MAX_REMEMBERED:
            self._clean.clear()
        self._clean.add(hash(text))
        return text

    def action(self, action: Action) -> Action:
        if action.kind in ("enter", "select", "highlight") or action.secret:
            action = self._without_secret_value(action)
        if states := action.followed.settled:
            plain = tuple(each for each in states if not self._field_kind(each.target))
            action = action.but(followed=action.followed.but(settled=plain))
        redacted: Action = self._walk(action)
        return redacted

    def _without_secret_value(self, action: Action) -> Action:
        value = action.value or ""
        kind = action.secret or self._field_kind(action.target)
        if not kind and action.kind == "enter":
            kind = next((span.kind for span in self._secrets_in(value)), None)
        if kind:
            action = action.but(around=("", ""), appended=False, replaces="", restores=False)
            return action.but(secret=kind, value=None, options=())
        if value and any(action.around):
            before, value, after = self._redact_joined(
                (action.around[0], value, action.around[1]), ""
            )
            return action.but(value=value, around=(before, after))
        return action

    def _field_kind(self, target: Target | None) -> SecretKind | None:
        try:
            return field_kind(target) if target else None
        except Exception:  # noqa: BLE001 - a rule that fails must not let the value through
            return "key"

    def _secrets_in(self, text: str) -> list[SecretSpan]:
        try:
            return secrets_in(text, self._patterns)
        except Exception:  # noqa: BLE001 - a rule that fails must not let the value through
            return [SecretSpan(0, len(text), "key")] if text and not MARKER.fullmatch(text) else []

    def _walk(self, value: Any) -> Any:
        """Visits every text, also of fields added later, and copies only what changes."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, (int, float)):
            return value
        if isinstance(value, tuple):
            return tuple(map(self._walk, value))
        if isinstance(value, dict):
            return {self.text(name): self._walk(each) for name, each in value.items()}
        return self._model(value) if isinstance(value, Frozen) else value

    def _model(self, model: Frozen) -> Frozen:
        changes = {}
        for name, old in vars(model).items():
            if not old or name in _UNREAD or (type(old) is str and hash(old) in self._clean):
                continue
            new = self._walk(self._redact_joined(old, " ") if name in _SPLIT_TEXT else old)
            if new is not old and new != old:
                changes[name] = new
        asked = isinstance(model, Dialog) and model.answer and named_kind(words_of(model.text))
        if asked:
            changes["answer"] = self._marker("", asked)
        return model.but(**changes) if changes else model

    def _redact_joined(self, pieces: tuple[str, ...], glue: str) -> tuple[str, ...]:
        whole = glue.join(pieces)
        if self.text(whole) == whole:
            return pieces
        return tuple(self._replace_spans(pieces, glue, self._secrets_in(whole)))

    def _replace_spans(
        self, pieces: Sequence[str], glue: str, spans: list[SecretSpan]
    ) -> list[str]:
        whole, offset, results = glue.join(pieces), 0, []
        for piece in pieces:
            done, limit, kept = offset, offset + len(piece), []
            for start, end, kind in spans:
                if piece and start < limit and end > offset:
                    kept += [whole[done:start], self._marker(whole[start:end], kind)]
                    done = end
            results.append("".join(kept) + whole[done:limit])
            offset = limit + len(glue)
        return results

    def _marker(self, piece: str, kind: SecretKind) -> str:
        # A password or code names no record, and its hash would let a key holder test guesses.
        body = "" if kind in ("password", "code") else normalised(piece, kind)
        digest = hmac.digest(self._key, f"{kind}:{body}".encode(errors="replace"), "sha256")
        return f"⟦{kind}:{digest[:4].hex()}⟧"
