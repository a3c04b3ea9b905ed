// The wizard's forms. One with data-autosave is sent as it changes, and one with data-send-before-leaving when a link
// is followed.
import { findAll, on } from "./dom.js";
import { keptOf } from "./kept.js";

/** @param {string} selector */
const changed = (selector) => findAll(document, selector, HTMLFormElement).filter((form) => keptOf(form).changed);

const saving = () => document.querySelector("form[data-autosave].htmx-request");

/** @param {HTMLFormElement} form */
const save = (form) => form.dispatchEvent(new Event("save"));

const saveAll = () => changed("form[data-autosave]:not(.htmx-request)").forEach(save);

/** @type {(() => void) | undefined} What the person has asked for while a form was being saved. */
let next;

function goOn() {
  if (saving()) return;
  const step = next;
  next = undefined;
  step?.();
}

on("htmx:afterRequest", "form[data-autosave]", (form, event) => {
  if (event.target !== form) return;
  const { xhr } = event.detail;
  form.toggleAttribute("data-unsaved", !xhr.getResponseHeader("Maxsync-Accepted"));
  if (xhr.getResponseHeader("HX-Redirect")) next = undefined;
  // htmx sends a change that has waited for this answer only after the event.
  setTimeout(goOn);
});

// A collision waits for the person to look at it.
document.addEventListener("DOMContentLoaded", () =>
  changed("form[data-autosave]").filter((form) => Object.keys(keptOf(form).input.collisions).length === 0).forEach(save));
addEventListener("online", saveAll);

// A form that is drawn again shows its kept changes, which are still not saved.
on("htmx:afterSwap", "#results", () => changed("#results form[data-autosave]").forEach(save));

// A post beside the one that saves would be taken for someone else's edit.
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!saving() || !(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  next = () => form.requestSubmit(submitter?.isConnected ? submitter : null);
}, { capture: true });

on("click", "a[href]", (link, event) => {
  if (!(link instanceof HTMLAnchorElement) || link.hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const [unsent] = changed("form[data-send-before-leaving]");
  saveAll();
  if (!unsent && !saving()) return;
  event.preventDefault();
  next = () => {
    if (!unsent) return location.assign(link.href);
    unsent.append(Object.assign(document.createElement("input"), { type: "hidden", name: "then", value: link.pathname + link.search }));
    unsent.requestSubmit();
  };
  goOn();
});
