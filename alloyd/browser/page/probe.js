// What a run can ask of a page. This is the entry of the bundle that probe.py loads.

import { isEditor } from "../../../extension/page/editors.js";
import { describeReferenced, fieldContent, postsTo, secretContents } from "./agent.js";
import { candidates, take } from "./candidates.js";
import { readyForKeys } from "./caret.js";
import {
  dropSpot,
  editorFace,
  faceOf,
  held,
  isSelected,
  mainText,
  occurrences,
  optionLabels,
  othersSelected,
  pageText,
} from "./fields.js";
import { cover, shownText, uncover } from "./masking.js";
import { nextPage, nextRows, scrollRows } from "./paging.js";
import { formComplaint, mark, nextState, state, watchPulse } from "./pulse.js";
import { decliner, nextOpener } from "./reach.js";
import { rows } from "./rows.js";
import { scrollList } from "./scrolling.js";
import {
  calendarWay,
  optionNames,
  optionsWith,
  scrollOptions,
  searchInput,
  widgetControls,
  widgetFace,
  widgetSegments,
  widgetState,
} from "./setting.js";
import { statedLength } from "./stated-length.js";
import { wall } from "./walls.js";

watchPulse();
Object.defineProperty(window, Symbol.for("alloy"), {
  value: {
    calendarWay,
    candidates,
    dropSpot,
    editorFace,
    isEditor,
    isSelected,
    occurrences,
    optionNames,
    optionsWith,
    othersSelected,
    scrollList,
    scrollOptions,
    searchInput,
    widgetControls,
    widgetFace,
    widgetSegments,
    widgetState,
    nextState,
    cover,
    decliner,
    faceOf,
    formComplaint,
    held,
    mainText,
    mark,
    nextOpener,
    nextPage,
    nextRows,
    scrollRows,
    statedLength,
    optionLabels,
    pageText,
    rows,
    readyForKeys,
    shownText,
    state,
    take,
    uncover,
    wall,
    describeReferenced,
    fieldContent,
    postsTo,
    secretContents,
  },
});
