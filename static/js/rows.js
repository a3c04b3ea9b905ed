// Long lists inside a form, marked data-rows: search them, tick all that show, and move a row.
import { findAll, on } from "./dom.js";

/** @param {HTMLElement} control */
const rowsOf = (control) => findAll(control.closest("[data-rows]"), "[data-row]", HTMLElement);

on("input", "[data-search-rows]", (input) => {
  const wanted = /** @type {HTMLInputElement} */ (input).value.trim().toLowerCase();
  for (const row of rowsOf(input)) row.hidden = !row.dataset.row?.toLowerCase().includes(wanted);
});

// Enter would send the whole form.
on("keydown", "[data-search-rows]", (_, event) => event.key === "Enter" && event.preventDefault());

on("click", "[data-tick-rows]", (button) => {
  for (const row of rowsOf(button).filter((row) => !row.hidden)) {
    for (const box of findAll(row, "[type=checkbox]:enabled", HTMLInputElement)) box.checked = button.dataset.tickRows === "all";
  }
});

on("click", "[data-move-row]", (button) => {
  const row = button.closest("[data-row]");
  if (button.dataset.moveRow === "up") row?.previousElementSibling?.before(row);
  else row?.nextElementSibling?.after(row);
  button.focus();
});

on("click", "[data-tick-field]", (button) => {
  const values = button.dataset.values?.split(" ") ?? [];
  for (const box of findAll(button.closest("form"), `[type=checkbox][name="${button.dataset.tickField}"]`, HTMLInputElement)) {
    box.closest("details")?.setAttribute("open", "");
    if (values.includes(box.value) && !box.checked) box.click();
  }
});
