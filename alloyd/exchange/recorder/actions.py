"""Turns a Recorder's steps into actions, and names those that have no counterpart."""

from dataclasses import dataclass, field

from alloyd.domain.actions import Action, ActionKind
from alloyd.domain.targets import Frame, Target
from alloyd.domain.traffic import origin
from alloyd.exchange.recorder.schema import RecorderStep, SelectorChain
from alloyd.exchange.recorder.selectors import described, is_wording

_LEFT_OUT = {
    "setViewport": "a run has its own window size",
    "emulateNetworkConditions": "a run does not slow the network",
    "scroll": "a run scrolls to each element by itself",
    "close": "a run closes its tabs when it ends",
    "waitForElement": "a run waits for each step's own element, and does not make this check",
    "waitForExpression": "Alloy runs no code from a file, so it does not make this check",
    "customStep": "Alloy cannot know what it does, and a run goes on without it",
}
_MODIFIERS = ("Control", "Meta", "Alt", "Shift")
_NO_KEYS = ("CapsLock", "AltGraph", "Dead", "Process", "Unidentified")
_CARET_KEYS = ("ArrowLeft", "ArrowRight", "Home", "End", "Delete", "Backspace")
_EDITING_SHORTCUTS = {*"acvxyz", *_CARET_KEYS}
_TABS = ("Tab", "Shift+Tab")
_FOCUSED = Target(tag="", selectors=((":focus",),))


@dataclass
class RecorderPage:
    url: str = ""
    title: str = ""
    focus: Target = _FOCUSED
    elements: dict[tuple[object, SelectorChain], str] = field(default_factory=dict)


@dataclass
class ActionReader:
    actions: list[Action] = field(default_factory=list)
    _left_out: dict[tuple[str, str], list[int]] = field(default_factory=dict)
    _pages: list[RecorderPage] = field(default_factory=lambda: [RecorderPage()])
    _targets: dict[str, int] = field(default_factory=lambda: {"main": 0})
    _held: set[str] = field(default_factory=set)
    _number: int = 0
    _tab: int = 0

    def warnings(self) -> list[str]:
        return [
            f"Not carried over: step{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers))} "
            f"of the file ({kind}); {reason}."
            for (kind, reason), numbers in self._left_out.items()
        ]

    def take(self, step: RecorderStep) -> None:
        self._number += 1
        if step.type in _LEFT_OUT:
            self._leave_out(step.type, _LEFT_OUT[step.type])
        elif step.type == "keyUp":
            self._held.discard(_modifier(step.key))
        elif step.type in ("navigate", "keyDown", "change", "click", "doubleClick", "hover"):
            self._turn_to(step.target)
            self._act(step)
        else:
            kind = step.type[:40] if step.type.isalpha() else "no known type"
            self._leave_out(kind, "Alloy does not know it, and a run goes on without it")
        for event in step.events:
            if origin(event.url):
                self._arrive(event.url, event.title)

    def _leave_out(self, kind: str, reason: str) -> None:
        self._left_out.setdefault((kind, reason), []).append(self._number)

    def _act(self, step: RecorderStep) -> None:
        if step.type == "navigate":
            self._pages[self._tab] = RecorderPage(
                step.url, step.events[0].title if step.events else ""
            )
            self._held.clear()
        if not origin(self._pages[self._tab].url):
            self._leave_out(step.type, "it is on no http(s) page that the file names")
        elif step.type == "navigate":
            self._add("navigate", None, step.url)
        elif step.type == "keyDown":
            self._press(step.key)
        elif step.button not in ("primary", "secondary"):
            self._leave_out(step.type, "a run has only the left and the right mouse button")
        else:
            self._point(step)

    def _turn_to(self, name: str) -> None:
        """Any tab but the first is called by its address, at that moment or when it opened."""
        here = [n for n, page in enumerate(self._pages) if n and page.url == name]
        if name not in self._targets and not here:
            here = [len(self._pages)]
            self._pages.append(RecorderPage(name))
            if self.actions and (last := self.actions[-1]).kind in ("click", "key"):
                self.actions[-1] = last.but(followed=last.followed.but(opened_tab=here[0]))
        self._tab = self._targets.setdefault(name, here[0] if here else 0)

    def _arrive(self, url: str, title: str) -> None:
        self._pages[self._tab] = RecorderPage(url, title)
        if self.actions and (last := self.actions[-1]).tab == self._tab:
            self.actions[-1] = last.but(followed=last.followed.but(url=url))

    def _add(self, kind: ActionKind, target: Target | None, value: str | None) -> None:
        page, number = self._pages[self._tab], self._number
        action = Action(id=f"step-{number}", at=number, kind=kind, tab=self._tab, url=page.url)
        self.actions.append(action.but(title=page.title, target=target, value=value))

    def _point(self, step: RecorderStep) -> None:
        page = self._pages[self._tab]
        # Until the draft is made, `path` only tells which steps are on one element.
        keys = [(step.frame, c) for c in step.selectors if not is_wording(c)]
        keys = keys or [(step.frame, step.selectors[0])]
        path = next((page.elements[k] for k in keys if k in page.elements), str(self._number))
        page.elements |= dict.fromkeys(keys, path)
        frame = Frame(url="") if step.frame else None
        target = described(step.selectors).but(path=path, frame=frame)
        if step.type == "hover":
            self._add("hover", target, None)
            return
        # The step names its element, so the keys that led there are not needed.
        while self.actions and self.actions[-1].kind == "key" and self.actions[-1].value in _TABS:
            self.actions.pop()
        page.focus = target
        if step.type == "change":
            self._enter(step.value)
        else:
            if self._held:
                self._leave_out("a key held during a click", "a run clicks without it")
            right = "right" if step.button == "secondary" else None
            self._add("click", target, "double" if step.type == "doubleClick" else right)

    def _entry(self) -> Action | None:
        """The latest action, if it is an entry in the field that still has the focus."""
        last, focus = self.actions[-1] if self.actions else None, self._pages[self._tab].focus
        is_open = last and last.kind == "enter" and last.target and last.target.path == focus.path
        return last if is_open else None

    def _enter(self, value: str) -> None:
        page = self._pages[self._tab]
        page.focus = as_field(page.focus.but(path=page.focus.path or str(self._number)))
        while self.actions and _only_led_to(self.actions[-1], page.focus, value):
            self.actions.pop()
        self._add("enter", page.focus, value)

    def _press(self, key: str) -> None:
        if _modifier(key) or key in _NO_KEYS:
            self._held |= {_modifier(key)} - {""}
            return
        page, entry = self._pages[self._tab], self._entry()
        text = entry.value or "" if entry else ""
        is_shortcut = bool(self._held & {"Control", "Meta"})
        if is_shortcut and entry and key in _EDITING_SHORTCUTS:
            return
        if not is_shortcut and len(key) == 1 and key.isprintable() and (entry or key != " "):
            self._enter(text + key)
        elif entry and key in _CARET_KEYS:
            self._enter(text[:-1] if key == "Backspace" else text)
        else:
            key = {" ": "Space", "\r": "Enter", "\n": "Enter", "NumpadEnter": "Enter"}.get(key, key)
            name = "+".join([*(each for each in _MODIFIERS if each in self._held), key])
            self._add("key", page.focus, name)
            page.focus = _FOCUSED.but(frame=page.focus.frame) if name in _TABS else page.focus


def as_field(target: Target) -> Target:
    """The target as an input field, whose `text/` selector is its content and not its name."""
    kept = [chain for chain in target.selectors if not chain[-1].startswith("text/")]
    bare = described(kept or _FOCUSED.selectors)
    return bare.but(family="field", path=target.path, frame=target.frame)


def _modifier(key: str) -> str:
    name = key.removesuffix("Left").removesuffix("Right")
    return name if name in _MODIFIERS else ""


def _only_led_to(earlier: Action, target: Target, value: str) -> bool:
    """The field's final value makes up for it."""
    if earlier.target is None or earlier.target.path != target.path or earlier.followed.url:
        return False
    if earlier.kind != "key":
        return True
    key = (earlier.value or "").rpartition("+")[2]
    return key in {*_EDITING_SHORTCUTS, "Space", "ArrowUp", "ArrowDown"} or (
        key == "Enter" and "\n" in value
    )
