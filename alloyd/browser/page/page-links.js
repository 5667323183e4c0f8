// Whether a link leads to more of the list that shows, judged by its address alone.

const PAGE_NAME = /^(p|pg|paged?|page.?(no|num|number|index)|seite)$|(\[|[._-])page\]?$/i;
const OFFSET_NAME = /^(offset|start|skip|from)$/i;
const CURSOR_NAME = /cursor|^after$|_after$|(page|next).?token|continu|marker|^_?next$|max.?id/i;
/** Parameters that choose another list, another look of this one, or an action. */
const OTHER_NAME =
  /sort|order|dir|size|per|limit|count|show|format|export|lang|view|mode|tab|filter|stat|type|cat|tag|year|month|week|da(y|te)|act|del|remove|edit|log|csrf|nonce|^(\w+_)?id$|^q$/i;
const PAGE_IN_PATH = /\/(?:page|p|seite|pagina)[/_-]?(\d+)(?:\.html?)?\/?$/i;

/** The address on this site that a link leads to. @param {Element} control */
export function addressOf(control) {
  const given = control.getAttribute("href") ?? "";
  const address = /^(#?$|javascript:)/.test(given) ? null : URL.parse(given, document.baseURI);
  return address?.origin === location.origin ? address : null;
}

/** @param {URL | Location} address */
function placeOf({ pathname }) {
  const list = pathname.replace(PAGE_IN_PATH, "").replace(/\/(index\.\w+)?$/, "");
  return { list, page: Number(pathname.match(PAGE_IN_PATH)?.[1] ?? 1) };
}

/**
 * "sure" if the address says so. "maybe" if it is this one but for a value that could be a position.
 * @param {URL | null} address @param {number} shown How many rows show.
 * @returns {"sure" | "maybe" | null}
 */
export function leadsOn(address, shown) {
  const [from, to] = [placeOf(location), address && placeOf(address)];
  if (!address || from.list !== to?.list) return null;
  if (from.page !== to.page) return to.page === from.page + 1 ? "sure" : null;
  const here = new URLSearchParams(location.search);
  const changed = [...address.searchParams].filter(([name, value]) => here.get(name) !== value);
  const isPageOn = (/** @type {string[]} */ [name = "", value]) =>
    Number(value) === Number(here.get(name) ?? 1) + 1;
  const isRowsOn = (/** @type {string[]} */ [name = "", value]) =>
    Number(value) === Number(here.get(name)) + shown;
  const isNamed = (/** @type {[string, string]} */ pair) =>
    (PAGE_NAME.test(pair[0]) && isPageOn(pair)) ||
    (OFFSET_NAME.test(pair[0]) && isRowsOn(pair)) ||
    (CURSOR_NAME.test(pair[0]) && /^[^/]/.test(pair[1]));
  if (changed.some(isNamed)) return "sure";
  const [only, other] = changed;
  if (!only || other || OTHER_NAME.test(only[0])) return null;
  const isOpaque = /^(?=.*\d).{4,}|.{12,}/.test(only[1]) && !/^\d{4}(-\d\d){0,2}$/.test(only[1]);
  return isPageOn(only) || isRowsOn(only) || isOpaque ? "maybe" : null;
}
