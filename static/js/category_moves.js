// Changing the catalog's tree, by dragging and by keys that do the same.
import { focusAfterLoad, itemOf, items, remember, setOpen } from "./category_tree.js";
import { find, findAll, on } from "./dom.js";

const editable = "[data-editable] [role=treeitem]";

/** @param {string} url @param {Record<string, string | string[]>} values */
const post = (url, values) => /** @type {any} */ (window).htmx.ajax("post", url, { source: "#tree", swap: "none", values });

/** @param {HTMLElement} item @returns {HTMLElement[]} */
const familyOf = (item) => items().filter((other) => other.dataset.parent === item.dataset.parent);

/** @param {HTMLElement} item @param {number} steps */
const sibling = (item, steps) => familyOf(item)[familyOf(item).indexOf(item) + steps];

/** @param {HTMLElement} item @param {HTMLElement} target */
const holds = (item, target) => `${target.dataset.path ?? ""}/`.startsWith(`${item.dataset.path}/`);

/** @typedef {"before" | "inside" | "after"} Place */

/** @param {HTMLElement} item @param {Place} place @param {HTMLElement | undefined} target */
function move(item, place, target) {
  if (!target || holds(item, target)) return;
  const inside = place === "inside" ? target.dataset.id : target.dataset.parent;
  const before = { before: target, inside: undefined, after: sibling(target, 1) }[place];
  if (before === item) return;
  remember([inside]);
  focusAfterLoad(item);
  post(`${item.getAttribute("href")}/move`, { inside: inside ?? "", before: before?.title ?? "" });
}

/** @param {HTMLElement} item */
function askToDelete(item) {
  const form = find(document, "#tree-delete", HTMLFormElement);
  form.action = `${item.getAttribute("href")}/delete`;
  form.dataset.confirm = form.dataset.question?.replace("{name}", () => item.title);
  form.requestSubmit(form.querySelector("button"));
}

/** @type {HTMLElement | undefined} It may be out of sight by the time it is pasted. */
let cutItem;

/** @param {HTMLElement | undefined} cut */
function markCut(cut) {
  for (const item of items()) item.toggleAttribute("data-cut", item === cut);
  cutItem = cut;
}

/** @type {Record<string, (item: HTMLElement) => unknown>} */
const keys = {
  "Shift ArrowUp": (item) => move(item, "before", sibling(item, -1)),
  "Shift ArrowDown": (item) => move(item, "after", sibling(item, 1)),
  "Shift ArrowRight": (item) => move(item, "inside", sibling(item, -1)),
  "Shift ArrowLeft": (item) => move(item, "after", itemOf(item.dataset.parent)),
  "Ctrl x": markCut,
  "Ctrl v": (item) => cutItem && move(cutItem, "inside", item),
  Escape: () => markCut(undefined),
  "+": (item) => location.assign(`/new/category?inside=${item.dataset.id}`),
  F2: (item) => location.assign(`${item.getAttribute("href")}/edit`),
  Delete: askToDelete,
};

on("keydown", editable, (item, event) => {
  const modifier = event.ctrlKey || event.metaKey ? "Ctrl " : event.shiftKey && event.key.length > 1 ? "Shift " : "";
  const act = keys[modifier + event.key];
  if (!act) return;
  event.preventDefault();
  act(item);
});

/** @type {HTMLElement | string[] | undefined} A category, or the names of tables. */
let dragged;
let openTimer = 0;

on("dragstart", editable, (item) => (dragged = item));

on("dragstart", "tr[data-table][draggable=true]", (row, event) => {
  const name = row.dataset.table ?? "";
  const ticked = findAll(document, "[name=tables]:checked", HTMLInputElement).map((box) => box.value);
  dragged = ticked.includes(name) ? ticked : [name];
  event.dataTransfer?.setData("text/plain", dragged.join("\n"));
});

/** @param {HTMLElement} target @param {DragEvent} event @returns {Place | undefined} */
function placeAt(target, event) {
  const isTop = "top" in target.dataset;
  if (!(dragged instanceof HTMLElement)) return dragged && !isTop ? "inside" : undefined;
  if (holds(dragged, target)) return undefined;
  const box = target.getBoundingClientRect();
  const depth = isTop ? 0.5 : (event.clientY - box.top) / box.height;
  return depth < 0.25 ? "before" : depth > 0.75 && target.ariaExpanded !== "true" ? "after" : "inside";
}

function clearMarks() {
  clearTimeout(openTimer);
  for (const marked of findAll(document, "[data-drop]", HTMLElement)) delete marked.dataset.drop;
}

const targets = `${editable}, #tree [data-top]`;

for (const type of /** @type {const} */ (["dragenter", "dragover"])) {
  on(type, targets, (target, event) => {
    const place = placeAt(target, event);
    if (!place) return clearMarks();
    event.preventDefault();
    if (target.dataset.drop === place) return;
    clearMarks();
    target.dataset.drop = place;
    if (place === "inside" && target.ariaExpanded === "false") openTimer = setTimeout(() => setOpen(target, true), 800);
  });
}

on("dragleave", "#tree", (tree, event) => tree.contains(/** @type {Node} */ (event.relatedTarget)) || clearMarks());

on("drop", targets, (target, event) => {
  const place = placeAt(target, event);
  if (!place || !dragged) return;
  event.preventDefault();
  if (dragged instanceof HTMLElement) move(dragged, place, target);
  else post(`${target.getAttribute("href")}/file`, { tables: dragged });
  endDrag();
});

function endDrag() {
  clearMarks();
  dragged = undefined;
}
document.addEventListener("dragend", endDrag);
