// Regions that refresh themselves wait while a person is using them, and say so when the server is out of reach.
import { on } from "./dom.js";

/**
 * A log that follows rests at its end, and anything else at its start. A redraw would put it back there.
 * @param {Element} box
 */
const scrolledAway = (box) =>
  box.matches("[data-follow]") ? box.scrollHeight - box.scrollTop - box.clientHeight > 8 : box.scrollTop > 0 || box.scrollLeft > 0;

/** @param {HTMLElement} region */
function inUse(region) {
  const selection = getSelection();
  const selecting = selection?.isCollapsed === false && region.contains(selection.anchorNode);
  const reading = selecting || [...region.querySelectorAll(".log, pre, .table-responsive")].some(scrolledAway);
  return reading || region.querySelector("details[open], :active, :focus-visible, form[aria-busy]") || document.querySelector("dialog[open], .filters.htmx-request");
}

for (const type of ["htmx:beforeRequest", "htmx:beforeSwap"]) {
  on(type, "[data-live], [data-watched]", (region, event) => {
    // The filters above a list swap it too, and that must not wait.
    const isOwn = event.detail.requestConfig.elt === region;
    if (isOwn && (document.hidden || inUse(region))) event.preventDefault();
  });
}

for (const type of ["htmx:sendError", "htmx:responseError"]) {
  on(type, "body", () => document.getElementById("offline")?.removeAttribute("hidden"));
}
on("htmx:beforeOnLoad", "body", () => document.getElementById("offline")?.setAttribute("hidden", ""));

/** @param {ParentNode} root */
function followLogs(root) {
  for (const log of root.querySelectorAll("[data-follow]")) log.scrollTop = log.scrollHeight;
}
followLogs(document);
on("htmx:afterSwap", "#results", followLogs);
