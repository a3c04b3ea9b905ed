// The ticks of a catalog's list. They last through its pages and searches, until they are used or another list is opened.
import { find, findAll, on } from "./dom.js";
import { load, store } from "./storage.js";

const key = "ticked-tables";

/** @type {{list?: string, names?: string[]}} */
const stored = load(key) ?? {};
const ticked = new Set(stored.list === location.pathname ? stored.names : []);

const boxes = () => findAll(document, ".catalog-list [name=tables]", HTMLInputElement);

/** Stores the ticks, and shows them. Those of other pages go into the filing form as boxes that are out of sight. */
function show() {
  const form = document.getElementById("filing");
  if (!form) return;
  store(key, { list: location.pathname, names: [...ticked] });
  const here = boxes();
  for (const box of here) box.checked = ticked.has(box.value);
  const elsewhere = [...ticked].filter((name) => !here.some((box) => box.value === name));
  const unseen = elsewhere.map((value) => Object.assign(document.createElement("input"), { type: "checkbox", name: "tables", value, checked: true }));
  find(form, "#ticked-elsewhere", HTMLElement).replaceChildren(...unseen);
  for (const head of findAll(document, "[data-tick-tables]", HTMLInputElement)) {
    head.checked = here.every((box) => box.checked);
    head.indeterminate = !head.checked && here.some((box) => box.checked);
  }
  const total = find(form, "[data-ticked]", HTMLElement);
  total.textContent = total.dataset.ticked?.replace("{count}", String(ticked.size)) ?? "";
  const part = find(form, "[data-ticked-elsewhere]", HTMLElement);
  part.textContent = part.dataset.tickedElsewhere?.replace("{count}", String(elsewhere.length)) ?? "";
  part.hidden = elsewhere.length === 0;
}

function untick() {
  ticked.clear();
  show();
}

/** @type {HTMLInputElement | undefined} */
let lastTicked;

on("click", ".catalog-list [type=checkbox]", (element, event) => {
  const box = /** @type {HTMLInputElement} */ (element);
  const all = boxes();
  const ends = [all.indexOf(box), all.indexOf(event.shiftKey && lastTicked?.isConnected ? lastTicked : box)];
  for (const other of box.name ? all.slice(Math.min(...ends), Math.max(...ends) + 1) : all) {
    if (box.checked) ticked.add(other.value);
    else ticked.delete(other.value);
  }
  lastTicked = box.name ? box : undefined;
  show();
});

on("click", "[data-untick-tables]", untick);

// A filing that has worked leads back to the list. One that leads to the sign-in page has not used its ticks.
on("htmx:beforeOnLoad", "#filing, #tree", (_, { detail }) => {
  const leadsBack = detail.xhr.getResponseHeader("HX-Redirect")?.startsWith(location.pathname);
  const sent = detail.requestConfig.formData.getAll("tables");
  if (leadsBack && sent.some((/** @type {string} */ name) => ticked.has(name))) untick();
});

on("htmx:afterSwap", ".catalog #results", show);
show();
