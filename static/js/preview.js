// A views.Preview is stale while its form's fields hold other values than those that it was made from.
import { find, findAll } from "./dom.js";

/** @typedef {Map<Element, string>} Values */

/** @param {Element} field */
function valueOf(field) {
  if (field instanceof HTMLSelectElement || field instanceof HTMLTextAreaElement) return field.value;
  if (!(field instanceof HTMLInputElement) || field.type === "hidden" || !field.name) return "";
  if (field.files) return [...field.files].map((file) => `${file.name} ${file.size} ${file.lastModified}`).join();
  return ["checkbox", "radio"].includes(field.type) ? String(field.checked) : field.value;
}

/** @param {HTMLFormElement} form */
const fieldsOf = (form) => [...form.querySelectorAll("input, select, textarea")];

/** Returns the values that the server drew the fields with. @param {HTMLFormElement} form */
function drawnValues(form) {
  const copy = /** @type {HTMLFormElement} */ (form.cloneNode(true));
  copy.reset();
  return fieldsOf(copy).map(valueOf);
}

/** @type {WeakMap<XMLHttpRequest, Values>} */
const sent = new WeakMap();
/** @type {WeakMap<Element, Values>} A field that came with the preview has no entry. */
const madeFrom = new WeakMap();

/** @param {Values} values are what any preview that is new on the page was made from. */
function judge(values = new Map()) {
  for (const preview of findAll(document, "[data-preview-of]", HTMLElement)) {
    if (!madeFrom.has(preview)) madeFrom.set(preview, values);
    const form = find(document, `#${preview.dataset.previewOf}`, HTMLFormElement);
    const drawn = drawnValues(form);
    const stale = fieldsOf(form).some((field, i) => valueOf(field) !== (madeFrom.get(preview)?.get(field) ?? drawn[i]));
    preview.toggleAttribute("data-stale", stale);
    find(preview, ".stale-note", HTMLElement).hidden = !stale;
    for (const button of findAll(preview, "button:not([data-copy])", HTMLButtonElement)) button.disabled = stale;
  }
}

/** @param {Event} event */
const detailOf = (event) => /** @type {CustomEvent} */ (event).detail;

// What is typed while the server works is not in its answer, so the values are taken as they leave.
document.addEventListener("htmx:beforeSend", (event) => {
  const form = detailOf(event).elt.closest("form");
  if (form) sent.set(detailOf(event).xhr, new Map(fieldsOf(form).map((field) => [field, valueOf(field)])));
});
document.addEventListener("htmx:afterSwap", (event) => judge(sent.get(detailOf(event).xhr)));

// A browser may put back what was typed before a reload, and tells nobody.
for (const type of ["input", "change", "pageshow"]) addEventListener(type, () => judge());
