// Signs that a page stands between a run and the site: part of a sign-in, or a bot check.

import { isShown, queryAll } from "../../../extension/page/dom.js";
import { judgeField } from "../../../extension/page/sensitive.js";

const SIGN_IN_ADDRESS =
  /\b(log-?[io]n|sign[-_]?in|sso|saml2?|oauth2?|auth(orize|enticate)?|[2m]fa|t?otp|two[-_]factor)\b/i;
const BOT_CHECK = /captcha|turnstile|challenge|(are|re) (not )?(a )?(human|robot)|your browser/i;
const REFUSALS = new Set([403, 405, 429, 503]);

export function wall() {
  const [load] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));
  const status = load?.responseStatus ?? 0;
  const fields = queryAll("input").filter(isShown);
  return {
    status,
    sign_in_address: SIGN_IN_ADDRESS.test(location.host + location.pathname),
    asks_code: fields.some((field) => judgeField(field) === "code"),
    bot_check: REFUSALS.has(status) && BOT_CHECK.test(document.documentElement.outerHTML),
  };
}
