// Decides, in the page, which values never leave it.

/** A "show password" button changes a field's type, and it stays a password. @type {WeakSet<Element>} */
const oncePasswords = new WeakSet();

/** @param {Element} field @returns {"password" | null} */
function secretKindOf(field) {
  if (field.matches("input[type=password],[autocomplete$=password]")) oncePasswords.add(field);
  return oncePasswords.has(field) ? "password" : null;
}
