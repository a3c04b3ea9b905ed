// Keeps what has been typed into a form[data-keep] until the server has accepted it.
//
// Only the changes are put back, over whatever the server draws the form with by then. So Back, a reload, a new sign-in
// and someone else's edit are all one case: the server answers a post from an outdated form by having it opened again.
import { findAll, on } from "./dom.js";
import { fieldsOf, idOf, isRedrawn, isSecret, labelOf, nameOf, read, same, write } from "./fields.js";
import { keysFrom, load, remove, store } from "./storage.js";

/** @typedef {import("./fields.js").Values} Values */
/** @typedef {import("./fields.js").Field} Field */
/**
 * @typedef {object} Input What is stored for one form.
 * @property {Values} drawn is what the server last showed as saved.
 * @property {Values} changes holds the fields that differ from that.
 * @property {Record<string, string>} labels names those of them that can be seen.
 * @property {Values} collisions holds what someone else has saved meanwhile in a field that is changed here too.
 * @property {string} id
 * @property {number} edits counts the times that the person has changed something.
 * @property {string} address
 * @property {string} place names a wizard's step, and the table that the form is about.
 */

/** The name under which the token is posted; see handlers/unsaved_input.go. */
const tokenField = "kept";
const prefix = "form:";
const page = document.body.dataset;

/** The token goes with each post, and the server names it to say what became of that. @param {Input} input */
const tokenOf = (input) => `${input.id}.${input.edits}`;

/** @type {WeakSet<Field>} */
const known = new WeakSet();

export class Kept {
  /** Set once changes from an earlier visit have been put back. */
  restored = false;
  /** @type {string[]} The labels of the secrets that were filled in then. */
  withheld = [];
  /** @type {{label: string, text: string}[]} The changes that the form no longer has a field or an option for. */
  misfits = [];
  /** Set while the server draws a redrawn form with the changes, some of which may be for fields that it still lacks. */
  redrawing = false;
  /** Unset if the browser's storage had no room. */
  stored = true;

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
    this.key = prefix + form.dataset.keep;
    /** @type {Input} */
    this.input = load(this.key) ?? { drawn: {}, changes: {}, labels: {}, collisions: {}, id: Math.random().toString(36).slice(2), edits: 0, address: "", place: "" };
  }

  get changed() {
    return Object.keys(this.input.changes).length > 0;
  }

  /** Takes in the fields that the server has just drawn. @param {boolean} echo is set if it drew them from a post, not from what is saved. */
  adopt(echo) {
    const fields = fieldsOf(this.form).filter((field) => !known.has(field));
    if (fields.length === 0) return;
    for (const field of fields) known.add(field);
    const { input } = this;
    if (!echo) {
      this.merge(fields);
    } else if (!isRedrawn(this.form)) {
      Object.assign(input.drawn, read(fields.filter((field) => !(idOf(field) in input.changes))));
      write(fields, input.changes);
    } else if (this.redrawing) {
      this.redrawing = false;
      this.noteMisfits(Object.keys(input.changes));
    }
    this.remember();
  }

  /** Lays the changes over fields that show what is saved. @param {Field[]} fields */
  merge(fields) {
    const { input, form } = this;
    const saved = read(fields);
    for (const field of fields.filter((field) => isSecret(field) && input.changes[idOf(field)])) {
      this.withheld.push(labelOf(field));
      delete input.changes[idOf(field)];
    }
    for (const [id, mine] of Object.entries(input.changes)) {
      const [before, theirs] = [input.drawn[id], saved[id]];
      if (!theirs || same(theirs, before)) continue;
      if (same(theirs, mine)) delete input.changes[id];
      else if (id in input.labels) input.collisions[id] = theirs;
      else if (mine.length > 1 || theirs.length > 1) input.changes[id] = mergeLists(before ?? [], mine, theirs);
    }
    if (!isRedrawn(form)) {
      Object.assign(input.drawn, saved);
      write(fields, input.changes);
      this.noteMisfits(Object.keys(input.changes).filter((id) => id in saved));
      return;
    }
    input.drawn = saved;
    if (!this.changed) return;
    this.redrawing = form.inert = true;
    this.store();
    form.dispatchEvent(new Event("redraw"));
  }

  /** @param {string[]} ids are those of changes that should show by now. */
  noteMisfits(ids) {
    const fields = new Map(fieldsOf(this.form).map((field) => [idOf(field), field]));
    const shown = read(fieldsOf(this.form));
    for (const id of ids) {
      const [label, mine] = [this.input.labels[id], this.input.changes[id]];
      const fits = fields.get(id) instanceof HTMLSelectElement ? same(shown[id], mine) : fields.has(id);
      const tick = mine.length > 0 ? "☑" : "☐";
      if (label && !fits) this.misfits.push({ label, text: id === nameOf(id) ? mine.join(", ") : tick });
    }
  }

  /** Stores how the fields differ from what was drawn. */
  remember(byHand = false) {
    if (this.redrawing) return;
    const { input, form } = this;
    const fields = fieldsOf(form);
    const values = read(fields);
    // A field that is missing has left a redrawn form. In any other form, it is on another page of a list.
    const ids = Object.keys(isRedrawn(form) ? { ...values, ...input.drawn } : values);
    const changes = isRedrawn(form) ? {} : { ...input.changes };
    for (const id of ids) {
      if (same(values[id], input.drawn[id])) delete changes[id];
      else changes[id] = values[id] ?? [];
    }
    if (byHand && JSON.stringify(changes) !== JSON.stringify(input.changes)) input.edits++;
    input.changes = changes;
    if (isRedrawn(form)) input.labels = {};
    for (const field of fields) {
      if (field.type !== "hidden" && idOf(field) in changes) input.labels[idOf(field)] = labelOf(field);
    }
    for (const id of Object.keys(input.collisions)) {
      if (!(id in changes)) delete input.collisions[id];
    }
    this.restored &&= this.changed;
    this.store();
  }

  store() {
    this.input.address = location.pathname + location.search;
    const headings = [document.querySelector("[aria-current=step] a"), this.form.querySelector(".card-title")];
    this.input.place = headings.flatMap((heading) => heading?.textContent ?? []).join(" · ");
    if (!this.changed) remove(this.key);
    this.stored = !this.changed || store(this.key, this.input);
  }

  /** Counts values as saved, though the page stays. @param {Values} values */
  accept(values) {
    Object.assign(this.input.drawn, values);
    this.remember();
  }

  /** Completes what the form sends. @param {FormData} data */
  send(data) {
    if (this.changed) data.set(tokenField, tokenOf(this.input));
    if (!this.redrawing) return;
    const unchanged = Object.entries(this.input.drawn).filter(([id]) => !(id in this.input.changes));
    const entries = [...unchanged, ...Object.entries(this.input.changes)];
    for (const [id] of entries) data.delete(nameOf(id));
    for (const [id, values] of entries) values.forEach((value) => data.append(nameOf(id), value));
  }
}

/** Keeps my order, with the entries that they added and without those that they removed. @param {string[]} before @param {string[]} mine @param {string[]} theirs */
function mergeLists(before, mine, theirs) {
  const staying = mine.filter((entry) => theirs.includes(entry) || !before.includes(entry));
  return [...staying, ...theirs.filter((entry) => !before.includes(entry) && !mine.includes(entry))];
}

/** @type {Map<string, Kept>} By key, so that each outlasts its element when htmx replaces that. */
const byKey = new Map();

/** @param {HTMLFormElement} form */
export function keptOf(form) {
  const key = form.dataset.keep ?? "";
  const kept = byKey.get(key) ?? new Kept(form);
  kept.form = form;
  byKey.set(key, kept);
  return kept;
}

export const keptOnPage = () => findAll(document, "form[data-keep]", HTMLFormElement).map(keptOf);

/** Returns what is kept of the forms that this page lacks and whose keys start with some text. @param {string} start */
export function keptElsewhere(start) {
  const here = new Set(keptOnPage().map((kept) => kept.key));
  return keysFrom(prefix + start)
    .filter((key) => !here.has(key))
    .map((key) => ({ key, input: /** @type {Input} */ (load(key)) }));
}

/** Has the notes on the page brought up to date. */
const announce = () => document.dispatchEvent(new Event("kept"));

// A page that answers a post takes the address of the page that sent it. A reload or Back then opens the form, where
// the browser would offer to post it again.
if (page.postedFrom) history.replaceState(history.state, "", page.postedFrom + location.hash);

if (page.accepted) {
  for (const key of keysFrom(prefix).filter((key) => tokenOf(load(key)) === page.accepted)) remove(key);
}

// By then htmx has taken over the forms that it sends.
document.addEventListener("DOMContentLoaded", () => {
  for (const kept of keptOnPage()) {
    kept.restored = kept.changed && !page.echoed?.startsWith(`${kept.input.id}.`);
    kept.adopt(kept.changed && !kept.restored);
  }
  announce();
});

// Back may bring a page back as it was left, though its input has since been changed or used, or someone else has signed in.
addEventListener("pageshow", ({ persisted }) => {
  const isOutdated = (/** @type {Kept} */ kept) => JSON.stringify(load(kept.key)) !== JSON.stringify(kept.changed ? kept.input : null);
  if (persisted && keptOnPage().some((kept) => kept.stored && isOutdated(kept))) location.reload();
});

// Buttons tick and move rows with no other event. The window hears of each event after the scripts that act on it.
for (const type of ["input", "change", "click"]) {
  addEventListener(type, (event) => {
    const control = event.target instanceof Element ? event.target.closest("input, select, textarea, button") : null;
    const form = /** @type {Field | null} */ (control)?.form;
    if (!form?.matches("[data-keep]")) return;
    keptOf(form).remember(true);
    announce();
  });
}

on("formdata", "form[data-keep][method=post]", (form, event) => keptOf(/** @type {HTMLFormElement} */ (form)).send(event.formData));

// From here on, the address holds the values.
on("submit", "form[data-keep]:not([method=post], [hx-post])", (element) => {
  const form = /** @type {HTMLFormElement} */ (element);
  keptOf(form).accept(read(fieldsOf(form)));
});

/** @type {WeakMap<object, {kept: Kept, values: Values, accepted: boolean}>} By htmx's description of the request. */
const posts = new WeakMap();

on("htmx:configRequest", "form[data-keep]", (element, { detail }) => {
  if (detail.verb !== "post") return;
  const kept = keptOf(/** @type {HTMLFormElement} */ (element));
  kept.remember();
  kept.send(detail.formData);
  posts.set(detail, { kept, values: read(fieldsOf(kept.form)), accepted: false });
});

on("htmx:beforeOnLoad", "form[data-keep]", (_, { detail }) => {
  const post = posts.get(detail.requestConfig);
  if (!post || !detail.xhr.getResponseHeader("Maxsync-Accepted")) return;
  post.accepted = true;
  post.kept.accept(post.values);
});

on("htmx:afterSwap", "body", (_, { detail }) => {
  const post = posts.get(detail.requestConfig);
  for (const kept of keptOnPage()) kept.adopt(post?.kept === kept && !post.accepted);
  announce();
});

addEventListener("beforeunload", (event) => {
  if (keptOnPage().some((kept) => !kept.stored && !kept.form.ariaBusy)) event.preventDefault();
});
