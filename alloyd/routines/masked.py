"""Keeps a field ordinary when only a few of the values entered there looked like secrets."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from alloyd.routines.signatures import ActionSignature


def masked_by_chance(occurrences: Sequence[list[ActionSignature]]) -> set[str]:
    """The step keys of the fields whose value was masked, but in under half of the entries."""
    entries = [sig for sigs in occurrences for sig in sigs if sig.action.kind == "enter"]
    total = Counter(sig.step_key for sig in entries)
    masked = Counter(sig.step_key for sig in entries if sig.action.secret)
    return {key for key, times in masked.items() if times < total[key] / 2}


def with_plain_values(
    shown: list[ActionSignature], others: Sequence[list[ActionSignature]]
) -> list[ActionSignature]:
    """`shown`, with another occurrence's value in each field that was masked by chance."""
    keys = masked_by_chance([shown, *others])
    plain = {
        sig.step_key: sig.action.value
        for sigs in reversed(others)
        for sig in sigs
        if sig.step_key in keys and not sig.action.secret
    }

    def unmasked(sig: ActionSignature) -> ActionSignature:
        action = sig.action.but(secret=None, value=plain[sig.step_key])
        return replace(sig, shown=replace(sig.shown, action=action))

    return [unmasked(s) if s.action.secret and s.step_key in plain else s for s in shown]
