"""Which later versions of a workflow a standing approval still covers."""

from collections.abc import Callable

from alloyd.domain.commitments import Commitment
from alloyd.services.workflows.repository import SavedWorkflow


def newest_approved(
    latest: SavedWorkflow, version: int, commitment_of: Callable[[SavedWorkflow], Commitment | None]
) -> int:
    """The newest version that commits what `version` does, counting repairs of it as the same."""
    version = min(version, latest.version)
    if version == latest.version:
        return version
    approved = [commitment_of(latest.at(version))]
    for number in range(version + 1, latest.version + 1):
        found = commitment_of(latest.at(number))
        is_repair = latest.changes[number - 1].author == "repair" and version == number - 1
        if found is not None and (is_repair or found in approved):
            approved.append(found)
            version = number
    return version
