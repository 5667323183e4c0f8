// What an agent's code asks about the elements that an accessibility snapshot refers to.

import { closestOf, queryAll } from "../../../extension/page/dom.js";
import { CONTROLS, contentOf, familyOf, INPUTS } from "../../../extension/page/names.js";
import { describeTarget } from "../../../extension/page/target.js";
import { secretKindOf } from "../../../extension/page/typed-secrets.js";

/** The element, or the control that it is part of. @param {Element} element @param {boolean} exactly */
export function describeReferenced(element, exactly) {
  const meant = exactly ? element : (closestOf(element, `${CONTROLS},${INPUTS}`) ?? element);
  const described = { ...describeTarget(meant), secret: secretKindOf(meant) };
  return JSON.stringify(described, (_, value) =>
    typeof value === "string" ? value.toWellFormed() : value,
  );
}

/** What a text field holds, unless that is a secret. @param {Element} field */
export function fieldContent(field) {
  if (familyOf(field) !== "field") return null;
  const content = contentOf(field).toWellFormed();
  return secretKindOf(field) ? `(secret, ${content ? "filled" : "empty"})` : content;
}

/** What the secret fields hold. A snapshot can repeat it in another element's name. */
export function secretContents() {
  return queryAll(INPUTS)
    .filter((each) => familyOf(each) === "field" && contentOf(each) && secretKindOf(each))
    .map((each) => contentOf(each).toWellFormed());
}

/** The address that a click would post its form to, if that is certain. @param {Element} button */
export function postsTo(button) {
  const isButton = button instanceof HTMLButtonElement || button instanceof HTMLInputElement;
  const form = isButton && button.type === "submit" ? button.form : null;
  if (!form) return null;
  // A field named "action" or "method" hides the form's property of that name.
  const given = (/** @type {string} */ name) =>
    button.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
  // A form that asks before it is left with unsaved changes does not ask before it is sent.
  const mayAsk = [...form.attributes, ...button.attributes]
    .flatMap(({ name, value }) => `${name}=${value}`.split(/\s/))
    .some((word) => /confirm/i.test(word) && !/unload|unsaved|dirty/i.test(word));
  const isCertain = given("method").toLowerCase() === "post" && form.matches(":valid") && !mayAsk;
  return isCertain ? new URL(given("action"), document.baseURI).href : null;
}
