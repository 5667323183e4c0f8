"""Shows an agent its page, in parts if it is long, and keeps what it has seen."""

from dataclasses import dataclass, field

from alloyd.browser.errors import CaptchaError
from alloyd.browser.snapshot import take_snapshot
from alloyd.domain.traffic import origin
from alloyd.runner.agent.sandbox import REST_SECONDS, AgentSandbox, sites_of

MAX_PART_LENGTH = 40_000
_SLOW_TIMER_SECONDS = 2.5


@dataclass
class Viewer:
    sandbox: AgentSandbox
    part_length: int
    seen: list[str] = field(default_factory=list)
    """The texts of every page shown so far."""

    async def view(self, part: int = 1, *, refs: bool = True) -> str:
        """The page once it has settled."""
        tab, scope = self.sandbox.tab, self.sandbox.replay.scope
        async for moment in tab.moments(REST_SECONDS):
            is_due = moment.view.later and moment.calm_seconds < _SLOW_TIMER_SECONDS
            if moment.quiet and not is_due:
                break
        state = await tab.view()
        if state.captcha:
            raise CaptchaError
        if origin(tab.page.url) not in ("", *sites_of(scope.workflow)):
            raise self.sandbox.off_site(tab.page.url)
        await scope.note_secrets(tab)
        tree, address = await take_snapshot(tab.page, scope.safe), scope.safe(tab.page.url)
        alerts = [scope.safe(each.text) for each in tab.alerts]
        self.seen += [address, *tree.texts(), *alerts]
        parts = split(tree.lines(refs=refs), self.part_length)
        part = min(part, len(parts))
        lines = [f"<page> {address}", *(f"alert dialog: {each}" for each in alerts)]
        lines += [f"form not sent: {scope.safe(state.complaint)}"] if state.complaint else []
        lines += [parts[part - 1], "</page>"]
        if len(parts) > 1:
            lines.append(f"That is part {part} of {len(parts)}; look shows the others.")
        return "\n".join(lines)


def split(lines: list[str], length: int) -> list[str]:
    """The lines as texts of at most that length. There is always one."""
    parts = [""]
    for piece in (line[at : at + length] for line in lines for at in range(0, len(line), length)):
        if parts[-1] and len(parts[-1]) + len(piece) >= length:
            parts.append("")
        parts[-1] += f"\n{piece}" if parts[-1] else piece
    return parts
