// The ticks of a list of jobs. They last while it is redrawn, searched and paged, until they are used or another list is opened.
import { find, findAll, on } from "./dom.js";
import { load, store } from "./storage.js";

const key = "ticked-jobs";

/** @type {{list?: string, names?: string[]}} */
const stored = load(key) ?? {};
const ticked = new Set(stored.list === location.pathname ? stored.names : []);

const boxes = () => findAll(document, "[form=ticked-jobs]", HTMLInputElement);

/** Stores the ticks, and shows them. Those of other pages go into the form out of sight. */
function show() {
  const form = document.getElementById(key);
  if (!form) return;
  store(key, { list: location.pathname, names: [...ticked] });
  const here = boxes();
  for (const box of here) box.checked = ticked.has(box.value);
  const elsewhere = [...ticked].filter((name) => !here.some((box) => box.value === name));
  const unseen = elsewhere.map((value) => Object.assign(document.createElement("input"), { type: "hidden", name: "jobs", value }));
  find(form, "[data-elsewhere]", HTMLElement).replaceChildren(...unseen);
  find(form, "[data-tick-jobs=none]", HTMLElement).hidden = ticked.size === 0;
  const count = find(form, "[data-count]", HTMLElement);
  count.textContent = ticked.size > 0 ? (count.dataset.count?.replace("{count}", String(ticked.size)) ?? "") : "";
}

on("change", "[form=ticked-jobs]", (element) => {
  const box = /** @type {HTMLInputElement} */ (element);
  if (box.checked) ticked.add(box.value);
  else ticked.delete(box.value);
  show();
});

on("click", "[data-tick-jobs]", (button) => {
  if (button.dataset.tickJobs === "none") ticked.clear();
  else for (const box of boxes()) ticked.add(box.value);
  show();
});

on("submit", "[data-preview-of=bulk-jobs] form", () => store(key, {}));
on("htmx:afterSwap", "body", show);
show();
