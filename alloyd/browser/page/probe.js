// What a run can ask of a page. This is the entry of the bundle that probe.py loads.

import { describeReferenced, fieldContent, postsTo, secretContents } from "./agent.js";
import { candidates, take } from "./candidates.js";
import { faceOf, held, mainText, optionsOf, pageText, readyForKeys } from "./fields.js";
import { cover, shownText, uncover } from "./masking.js";
import { nextPage, nextRows, scrollRows, statedLength } from "./paging.js";
import { changed, mark, state, watchPulse } from "./pulse.js";
import { decliner, nextOpener } from "./reach.js";
import { rows } from "./rows.js";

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
    nextRows,
    scrollRows,
    statedLength,
    optionsOf,
    pageText,
    rows,
    readyForKeys,
    shownText,
    state,
    take,
    uncover,
    describeReferenced,
    fieldContent,
    postsTo,
    secretContents,
  },
});
