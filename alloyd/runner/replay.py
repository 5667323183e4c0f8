"""Performs a node's steps, each once its element is certain and the last has had its effect."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from playwright.async_api import Error

from alloyd.browser import effects, perform, probe
from alloyd.browser.errors import (
    CaptchaError,
    ElementNotFoundError,
    OutOfReachError,
    SignedOutError,
    StopError,
)
from alloyd.browser.find import ElementSearch, FoundElement, Patience, fingerprint
from alloyd.browser.launching.session import go_to
from alloyd.browser.probe import Candidate
from alloyd.browser.query import query_for, renamed_by
from alloyd.browser.tab import Tab
from alloyd.domain.actions import Dialog
from alloyd.domain.runs import CommitSent, CommitStopped, StepDone
from alloyd.domain.step_kinds import has
from alloyd.domain.steps import Aim, Step
from alloyd.domain.text import references, render
from alloyd.domain.traffic import host, origin, registrable_domain, route
from alloyd.domain.wording import quoted, step_words
from alloyd.domain.workflows import Node
from alloyd.runner import reading
from alloyd.runner.committing import Commit, NotSentError, begin_commit, check_form
from alloyd.runner.context import RunContext
from alloyd.runner.entries import Entries, Entry, read_back, untick_other_rows
from alloyd.runner.tabs import Tabs

_TRIES = 3
_REST_BEFORE_COMMIT_SECONDS = 12.0
_REST_BEFORE_READING_SECONDS = 30.0


@dataclass
class Replay:
    node: Node
    scope: RunContext
    tabs: Tabs
    outputs: dict[str, str] = field(default_factory=dict)
    sent: set[str] = field(default_factory=set)
    """The ids of the commits that have been sent."""
    has_failed: bool = False
    _entries: Entries = field(default_factory=Entries)
    _unsent: list[Entry] = field(default_factory=list)
    """The entries that the commit under way sends."""
    _commit: Commit | None = None
    _absent_banners: list[Step] = field(default_factory=list)

    async def do(self, step: Step) -> None:
        """Raises StopError. After a NotFoundError the step has done nothing."""
        tab = await self.tabs.of(self.node, step)
        is_picture_due = True
        try:
            note = await self._do(tab, step)
            self.tabs.follow(self.node, step, tab)
            await self._keep_downloads(tab, step)
            is_picture_due = not self._shares_next_picture(step)
        finally:
            self.scope.pictures.note(tab, self.node.id, step.id)
            if is_picture_due:
                self.scope.pictures.take(self.node.id)
        words = self.scope.safe(step_words(step, self.scope.values))
        note = note and self.scope.safe(note)
        self.scope.notes += [f"{words}: {note}."] if note else []
        await self.scope.report(StepDone(node=self.node.id, step=step.id, words=words, note=note))

    def _shares_next_picture(self, step: Step) -> bool:
        """Whether the next step only fills in or reads this page. One picture then shows both."""
        ids = [each.id for each in self.node.steps]
        after = self.node.steps[ids.index(step.id) + 1 :] if step.id in ids else ()
        if step.commits or not after or after[0].commits or after[0].expect.url:
            return False
        return has(after[0].kind, "fills") or after[0].kind == "read"

    async def is_on_page(self, step: Step) -> bool:
        """Looks for the step's element, and does nothing with it."""
        assert step.aim
        try:
            await self._find(await self.tabs.of(self.node, step), step, step.aim, "until quiet")
        except ElementNotFoundError:
            return False
        return True

    async def returns_to_landing(self, sign_in: Sequence[Step]) -> bool:
        """Opens the page to which these steps led an earlier row. False unless it is signed in."""
        landing = self.scope.session.landings.get(sign_in[-1].id)
        opens_record = [ref for e in sign_in if e.kind != "enter" for ref in e.references()]
        if landing is None or opens_record or sign_in[0].kind != "navigate":
            return False
        tab = await self.tabs.of(self.node, sign_in[0])
        await tab.mark()
        await go_to(tab, landing)
        view = await effects.arrival(tab, sign_in[0])
        return view.url == landing and not view.password

    async def _do(self, tab: Tab, step: Step) -> str | None:
        if step.kind in ("navigate", "back"):
            self._entries.take(tab)
            await tab.mark()
            await self._note_commit(step)
            if step.kind == "back":
                await tab.page.go_back(wait_until="commit")
            else:
                await go_to(tab, self.scope.address(step.value))
            return await self._await_effect(tab, step)
        if step.kind == "read":
            return await self._read(tab, step)
        if step.commits or step.signs_in or (step.expect.url and step.kind in ("click", "key")):
            await self._read_back(tab, step)
        if step.aim is None:
            return await self._act_on_page(tab, step)
        try:
            return await self._act(tab, step)
        except ElementNotFoundError:
            if not self._can_do_without(tab, step):
                raise
            self._absent_banners += [step] if step.aim and step.aim.target.banner else []
            return None if step.optional else "it is no longer needed, and was skipped"

    async def _act_on_page(self, tab: Tab, step: Step) -> str | None:
        """A key with nothing in focus, or a day of a calendar that belongs to no field."""
        if registrable_domain(tab.page.url) != registrable_domain(step.site):
            raise StopError(f"the page is on {host(tab.page.url)}, not on {host(step.site)}")
        await tab.rest(_REST_BEFORE_COMMIT_SECONDS)
        frame = tab.page.main_frame
        if (body := await frame.query_selector("body")) is None:
            raise StopError("the page is empty")
        await self._perform(tab, step, FoundElement(body, frame, Candidate(tag="body"), "same"))
        return await self._await_effect(tab, step)

    def _can_do_without(self, tab: Tab, step: Step) -> bool:
        """It only led to the next step, which must still find its own element."""
        if step.commits or step.signs_in or step.aim is None or step.kind not in ("click", "hover"):
            return step.optional
        if step.optional or step.aim.pins() or step == self.node.steps[-1]:
            return step.optional
        shown = step.expect.url
        is_there = (
            shown is not None and route(shown) == route(tab.page.url) and "*" not in route(shown)
        )
        return is_there or (step.aim.target.opens and step.aim.target.role != "tab")

    async def _find(
        self, tab: Tab, step: Step, aim: Aim, patience: Patience = "full"
    ) -> FoundElement:
        secrets = {each.name for each in self.scope.workflow.parameters if each.kind == "secret"}
        used = {ref.name for each in self.node.steps for ref in each.references()}
        mask = self.scope.inputs.mask
        sought = query_for(
            step, aim, self.scope.values, mask if "⟦" in repr(aim) else str, self.scope.renamed
        )
        found = await ElementSearch(
            tab, sought, step.site, mask, bool(used & secrets), patience
        ).run()
        self.scope.renamed |= renamed_by(sought, found.seen)
        return found

    async def _act(self, tab: Tab, step: Step) -> str | None:
        assert step.aim
        patience: Patience = "until quiet" if self._can_do_without(tab, step) else "full"
        for tries_left in reversed(range(1 if step.optional else _TRIES)):
            found = await self._find(tab, step, step.aim, "none" if step.optional else patience)
            if step.kind == "click" and step.aim.target.opens and found.seen.expanded:
                return None
            try:
                await self._perform(tab, step, found)
                break
            except OutOfReachError:
                if not tries_left:
                    raise
                if tries_left == 1 and self.scope.inputs.my_browser:
                    # The user's browser may draw a tab in the background too seldom for a click.
                    await tab.page.bring_to_front()
                await self._uncover(tab, found)
        remark = await self._await_effect(tab, step)
        return ", ".join(filter(None, (self._note(step, found), remark))) or None

    async def _perform(self, tab: Tab, step: Step, found: FoundElement) -> None:
        value, is_secret = self._value(step, found)
        is_secret = is_secret or self.scope.inputs.mask(value) != value
        onto = await self._find(tab, step, step.destination) if step.destination else None
        act = await perform.prepare(tab, step, found, value, secret=is_secret, onto=onto)
        await tab.mark(found.frame, self._dialogs(step), self.scope.own_words())
        if tab.before.captcha and (step.commits or step.signs_in):
            raise CaptchaError
        entry = Entry(step, found, value, is_secret)
        if not step.commits:
            self._entries.add(tab, entry)
        if act is None:
            return
        if step.commits and self.scope.inputs.rehearse:
            await check_form(entry)
        elif step.commits:
            self._commit = await begin_commit(tab, self.scope, self._unsent, entry)
        await self._note_commit(step)
        try:
            await act()
        except Error:
            # A commit may have gone out all the same, and a pop-up may close on its own button.
            view = await tab.view()
            if not (step.commits or view.pressed or view.document != tab.before.document):
                raise OutOfReachError("something covers it") from None

    def _dialogs(self, step: Step) -> list[Dialog]:
        """Those that the demonstration showed, with this run's answer."""
        shown = list(step.expect.dialogs)
        if any(each.holds_secret() for each in shown):
            raise StopError("the page asks for a secret in a box that Alloy cannot fill in")
        first = next((place for place, each in enumerate(shown) if each.answer), None)
        if step.answer and first is not None:
            shown[first] = shown[first].but(answer=render(step.answer, self.scope.values))
        return shown

    async def _note_commit(self, step: Step) -> None:
        if step.commits and self.scope.inputs.rehearse:
            raise StopError("all is ready for it, and a rehearsal ends here", "rehearsed")
        if step.commits:
            self.sent.add(step.id)
            await self.scope.report(CommitSent(node=self.node.id, step=step.id))

    def _value(self, step: Step, found: FoundElement) -> tuple[str, bool]:
        secrets = self.scope.secrets
        used = {ref.name for ref in references(step.value)} & set(secrets)
        here = origin(found.frame.url) or origin(found.frame.page.url)
        for parameter in self.scope.workflow.parameters:
            if parameter.name in used and parameter.site != here:
                raise StopError(f"this secret is for {parameter.site}, and the page is on {here}")
        return render(step.value, {**self.scope.values, **secrets}), bool(used)

    async def _await_effect(self, tab: Tab, step: Step) -> str | None:
        """Gives what else the site said of a change."""
        if step.id in self.sent:
            return await self._confirm(tab, step)
        if step.signs_in:
            await effects.signed_in(tab, step)
            # An address that the demonstration had too belongs to no one record or sign-in.
            if tab.page.url == step.expect.url:
                self.scope.session.landings[step.id] = tab.page.url
        elif step.kind not in ("enter", "tick", "set") or step.expect.url:
            await effects.arrival(tab, step)
        return None

    async def _confirm(self, tab: Tab, step: Step) -> str | None:
        commit, self._commit = self._commit or Commit(effects.Sending(self.scope.own_words())), None
        try:
            seen, remark = await commit.confirmation(tab, step)
        except NotSentError:
            self.sent.discard(step.id)
            await self.scope.report(CommitStopped(node=self.node.id, step=step.id))
            raise
        for wanted in step.made_up:
            if (found := reading.made_up_id(wanted, seen, self.scope.safe)) is not None:
                self._save(wanted.name, found)
        return remark or None

    def _note(self, step: Step, found: FoundElement) -> str | None:
        assert step.aim
        seen, old = found.seen, step.aim.target
        if found.how == "ranked":
            return (
                f"no result has that name, so the one in its place was taken, {quoted(seen.name)}"
            )
        notes = [f"reached by opening {quoted(name)}" for name in found.opened[-1:] if name]
        if found.how == "healed" and not step.aim.pins():
            target = fingerprint(seen, old)
            self.scope.repairs.append(step.but(aim=step.aim.but(target=target)))
            if seen.name != old.name and step.kind != "read":
                notes.append(f"found as {quoted(seen.name or seen.label or seen.tag)}")
        return ", ".join(notes) or None

    async def _uncover(self, tab: Tab, found: FoundElement) -> None:
        """A banner that was absent at its step may have come since."""
        banners, self._absent_banners = self._absent_banners, []
        for step in banners:
            with suppress(ElementNotFoundError):
                await self._act(tab, step)
        await perform.uncover(tab, found)

    async def _read_back(self, tab: Tab, step: Step) -> None:
        """Compares the form and selection with what was meant, and enters again what differs."""
        entries = self._unsent = self._entries.take(tab)
        if step.commits:
            await tab.rest(_REST_BEFORE_COMMIT_SECONDS)
        await untick_other_rows(tab, entries)
        entries = [each for each in entries if each.step.holds]
        wrong = [each for each in entries if await self._differs(tab, each) is not None]
        if not wrong:
            return
        for entry in (each for each in wrong if not each.step.appends):
            await self._act(tab, entry.step)
        await tab.rest(_REST_BEFORE_COMMIT_SECONDS)
        again = {each.step.id: each for each in (*entries, *self._entries.take(tab))}
        for entry in again.values():
            if (content := await self._differs(tab, entry)) is not None:
                shows = "something else" if entry.is_secret else quoted(content)
                words = step_words(entry.step, self.scope.values)
                raise StopError(f"nothing was sent, because after {words} the page shows {shows}")

    async def _differs(self, tab: Tab, entry: Entry) -> str | None:
        """What the field holds instead. One that the page has redrawn is looked for again."""
        shown = await read_back(tab, entry)
        if shown is None and entry.step.aim and entry.step.kind != "click":
            with suppress(StopError):
                found = await self._find(tab, entry.step, entry.step.aim, "none")
                shown = await read_back(tab, Entry(entry.step, found, entry.value))
        return None if shown is None or shown.is_right else shown.content

    async def _read(self, tab: Tab, step: Step) -> str | None:
        assert step.saves
        moment = await tab.rest(_REST_BEFORE_READING_SECONDS)
        self.scope.languages[step.saves] = moment.view.language if moment else ""
        if step.aim is None:
            if moment and moment.view.password and not any(s.signs_in for s in self.node.steps):
                raise SignedOutError(host(step.site))
            await self.scope.note_secrets(tab)
            self._save(step.saves, str(await probe.ask(tab.page.main_frame, "mainText")).strip())
            return None
        found = await self._find(tab, step, step.aim)
        text = await probe.ask_about(found.element, "held")
        await self.scope.note_secrets(tab)
        self._save(step.saves, reading.copied(text or "", step))
        return self._note(step, found)

    async def _keep_downloads(self, tab: Tab, step: Step) -> None:
        if step.expect.download and step.commits:
            await effects.arrival(tab, step)
        kept = await reading.keep_downloads(tab, self.scope.inputs.downloads)
        if step.expect.download and not kept:
            raise StopError("no download began")
        for path in kept:
            count = sum(name.startswith("download") for name in self.scope.values)
            self._save(f"download_{count + 1}" if count else "download", str(path))

    def _save(self, name: str, value: str) -> None:
        self.scope.values[name] = value
        self.outputs[name] = self.scope.safe(value)
