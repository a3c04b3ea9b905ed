import { findAll, on } from "./dom.js";

// A second click on a slow form must not send it twice.
on("submit", "form[method=post]", (form, event) => {
  if (event.defaultPrevented) return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  event.submitter?.classList.add("btn-loading");
});

// The Back button may bring a page back just as it was left.
addEventListener("pageshow", () => {
  for (const form of document.forms) form.ariaBusy = null;
  for (const button of findAll(document, ".btn-loading", HTMLElement)) button.classList.remove("btn-loading");
});

// A field with a problem may lie in a folded section.
function revealProblems() {
  for (const section of document.querySelectorAll("details:has(.invalid-feedback)")) section.setAttribute("open", "");
}
revealProblems();
document.addEventListener("htmx:afterSwap", revealProblems);
