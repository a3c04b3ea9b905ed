// A link that ends in #field-… leads to a field of a form, which may lie in a folded section.
import { on } from "./dom.js";

/** @param {string} hash */
function reveal(hash) {
  const field = hash.startsWith("#field-") ? document.getElementById(decodeURIComponent(hash.slice(1))) : null;
  if (!field) return false;
  for (let section = field.closest("details"); section; section = section.parentElement?.closest("details") ?? null) section.open = true;
  // A group of options has no focus of its own.
  const control = field.querySelector("input:checked") ?? field.querySelector("input:not([type=hidden])") ?? field;
  if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  control.scrollIntoView({ block: "center" });
  return true;
}

on("click", "a[href^='#field-']", (link, event) => {
  if (reveal(link.getAttribute("href") ?? "")) event.preventDefault();
});

addEventListener("load", () => reveal(location.hash));
