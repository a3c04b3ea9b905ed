// The catalog's lists, and the query box.
import "./category_moves.js";
import "./catalog_ticks.js";
import { redraw } from "./category_tree.js";
import { findAll, on } from "./dom.js";

on("htmx:beforeSwap", ".catalog #results[data-live]", (results, event) => {
  if (event.detail.requestConfig.elt !== results) return;
  // A list that follows a refresh must not lose the category that is being typed. The tree's counts follow it.
  if (results.querySelector("[name=tables]:checked")) event.preventDefault();
  else redraw();
});

on("htmx:afterSettle", ".star", redraw);

on("keydown", "body", (_, event) => {
  const search = document.querySelector(".catalog-filters [name=search]");
  const typing = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select");
  if (event.key !== "/" || typing || !(search instanceof HTMLInputElement)) return;
  event.preventDefault();
  search.select();
  search.focus();
});

for (const input of findAll(document, "[data-select]", HTMLInputElement)) input.select();

on("keydown", "form[data-query]", (form, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) /** @type {HTMLFormElement} */ (form).requestSubmit(form.querySelector("button"));
});
