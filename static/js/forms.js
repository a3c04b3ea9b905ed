import { find, findAll, on } from "./dom.js";

// A second click on a slow form must not send it twice.
on("submit", "form[method=post]", (form, event) => {
  if (event.defaultPrevented) return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
  event.submitter?.classList.add("btn-loading");
});

// What has been typed into the field that such a form names is sent before any link is followed.
on("click", "a[href]", (link, event) => {
  const form = document.querySelector("form[data-send-before-leaving]");
  if (!(form instanceof HTMLFormElement) || !(link instanceof HTMLAnchorElement) || link.hash || event.ctrlKey || event.metaKey) return;
  if (!find(form, `[name=${form.dataset.sendBeforeLeaving}]`, HTMLInputElement).value.trim()) return;
  event.preventDefault();
  find(form, "[name=then]", HTMLInputElement).value = link.pathname + link.search;
  form.requestSubmit();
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
