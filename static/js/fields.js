// Reads and writes the values of a form's fields.

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */
/** @typedef {Record<string, string[]>} Values What fields would send, by their ids. */

/** @param {Element} element @returns {element is Field} */
const isField = (element) => element.matches(":is(input, select, textarea)[name]:enabled:not([data-unkept], [data-unkept] *)");

/** Such a form is drawn again as it is filled in, so its fields come and go. @param {HTMLFormElement} form */
export const isRedrawn = (form) => form.matches("[hx-trigger=redraw]");

/** Only in a redrawn form do hidden fields follow from what was typed. @param {HTMLFormElement} form */
export const fieldsOf = (form) => [...form.elements].filter(isField).filter((field) => field.type !== "hidden" || isRedrawn(form));

/** @param {Field} field */
export const isSecret = (field) => field.matches("[type=password], [type=file], [data-secret]");

/** Each checkbox has an id of its own, so that two people's ticks in one list never collide. @param {Field} field */
export const idOf = (field) => (field.type === "checkbox" ? `${field.name}\n${field.value}` : field.name);

/** @param {string} id */
export const nameOf = (id) => id.split("\n")[0];

/** @param {Field} field @returns {field is HTMLInputElement} */
const isTickable = (field) => field.type === "checkbox" || field.type === "radio";

/** @param {string[]} [a] @param {string[]} [b] */
export const same = (a = [], b = []) => a.length === b.length && a.every((value, i) => value === b[i]);

/** Of a secret, it tells only whether there is one. @param {Field[]} fields */
export function read(fields) {
  /** @type {Values} */
  const values = Object.create(null);
  for (const field of fields) {
    const list = (values[idOf(field)] ??= []);
    if (isSecret(field)) list.push(field.value && "secret");
    else if (!isTickable(field) || field.checked) list.push(field.value);
  }
  return values;
}

/** Sets those of the fields that there are values for, and tells the page's other scripts. @param {Field[]} fields @param {Values} values */
export function write(fields, values) {
  const before = read(fields);
  for (const field of fields) {
    const wanted = values[idOf(field)];
    if (!wanted || isSecret(field) || same(wanted, before[idOf(field)])) continue;
    if (isTickable(field)) field.checked = wanted.includes(field.value);
    else if (!(field instanceof HTMLSelectElement) || [...field.options].some((option) => option.value === wanted[0])) field.value = wanted[0];
    // At the field itself, the event would open a combobox's list.
    field.parentElement?.dispatchEvent(new Event("input", { bubbles: true }));
  }
}

/** @param {Element | null | undefined} label */
const wordsOf = (label) => (label?.querySelector("strong, .form-check-label") ?? label?.firstChild)?.textContent?.trim() ?? "";

/** @param {Field} field */
export function labelOf(field) {
  if (field.type === "radio") return wordsOf(field.closest("fieldset")?.querySelector("legend"));
  // Asking for labels searches the whole page, which is too slow for each row of a wide table.
  return field.ariaLabel ?? wordsOf(field.closest("label") ?? field.labels?.[0]);
}

/** Returns a value as the page words it. @param {Field[]} fields have one id. @param {string} value */
export function textOf(fields, value) {
  const [first] = fields;
  if (first instanceof HTMLSelectElement) return [...first.options].find((option) => option.value === value)?.text ?? value;
  return wordsOf(fields.find((field) => field.type === "radio" && field.value === value)?.labels?.[0]) || value;
}
