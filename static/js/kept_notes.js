// Says what kept.js has put back, and what it could not. The words are in views/unsaved_input_notes.templ.
import { find, findAll, on } from "./dom.js";
import { fieldsOf, idOf, textOf, write } from "./fields.js";
import { keptElsewhere, keptOnPage } from "./kept.js";
import { remove } from "./storage.js";

/** @typedef {{label: string, text?: string, address?: string, act?: () => void}} Item */

/** Shows the note of a kind with its items, or hides it if there are none. @param {string} kind @param {Item[]} items */
function list(kind, items) {
  const note = find(document, `#kept [data-kind=${kind}]`, HTMLElement);
  const shown = JSON.stringify(items);
  note.hidden = items.length === 0;
  // Drawing it again between the press and the release of a button would lose the click.
  if (note.dataset.shown === shown) return;
  note.dataset.shown = shown;
  const lines = items.map(({ label, text, address, act }) => {
    const line = /** @type {DocumentFragment} */ (find(note, "template", HTMLTemplateElement).content.cloneNode(true));
    find(line, "[data-label]", HTMLElement).textContent = label;
    for (const value of findAll(line, "[data-text]", HTMLElement)) value.textContent = text || value.textContent;
    for (const link of findAll(line, "a", HTMLAnchorElement)) link.href = address ?? "";
    for (const button of findAll(line, "button", HTMLButtonElement)) button.onclick = act ?? null;
    return line;
  });
  find(note, "ul", HTMLElement).replaceChildren(...lines);
}

/** @param {import("./kept.js").Kept} kept @returns {Item[]} */
function collisionsOf(kept) {
  return Object.entries(kept.input.collisions).map(([id, theirs]) => {
    const fields = () => fieldsOf(kept.form).filter((field) => idOf(field) === id);
    const act = () => {
      write(fields(), { [id]: theirs });
      fields()[0]?.dispatchEvent(new Event("change", { bubbles: true }));
    };
    return { label: kept.input.labels[id], text: textOf(fields(), theirs[0] ?? ""), act };
  });
}

/** The steps of a wizard share a draft, which would be finished without what is kept for another step. @returns {Item[]} */
function unapplied() {
  const start = document.querySelector("[data-kept-below]")?.getAttribute("data-kept-below");
  return (start ? keptElsewhere(start) : []).map(({ key, input }) => ({
    label: input.place,
    text: Object.keys(input.changes).map((id) => input.labels[id]).join(", "),
    address: input.address,
    act() {
      remove(key);
      show();
    },
  }));
}

/** @type {WeakSet<HTMLFormElement>} */
const unfolded = new WeakSet();

/** What has been put back may lie in a folded section. @param {import("./kept.js").Kept} kept */
function unfold({ form, input, restored, redrawing }) {
  if (!restored || redrawing || unfolded.has(form)) return;
  unfolded.add(form);
  for (const field of fieldsOf(form)) {
    if (field.type !== "hidden" && idOf(field) in input.changes && idOf(field) in input.drawn) field.closest("details")?.setAttribute("open", "");
  }
}

function show() {
  if (!document.getElementById("kept")) return;
  const all = keptOnPage();
  all.forEach(unfold);
  find(document, "#kept [data-kind=restored]", HTMLElement).hidden = !all.some((kept) => kept.restored);
  list("collided", all.flatMap(collisionsOf));
  list("misfit", all.flatMap((kept) => kept.misfits));
  list("withheld", all.flatMap((kept) => kept.withheld.map((label) => ({ label }))));
  list("unapplied", unapplied());
}
document.addEventListener("kept", show);

on("click", "#kept [data-discard]", () => {
  for (const kept of keptOnPage()) remove(kept.key);
  location.reload();
});
