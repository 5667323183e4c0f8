// What a run can ask of a page. probe.py joins this to the extension's own description of elements.

watchPulse();
Object.defineProperty(window, Symbol.for("alloy"), {
  value: {
    candidates,
    changed,
    cover,
    decliner,
    faceOf,
    held,
    mainText,
    mark,
    nextOpener,
    nextPage,
    optionsOf,
    outline,
    pageText,
    rows,
    readyForKeys,
    shownText,
    state,
    take,
    uncover,
  },
});
