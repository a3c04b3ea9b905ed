// On a phone, a list whose columns do not fit side by side is shown as a stack of rows, each cell under its heading.

const phone = matchMedia("(max-width: 860px)");

/** A row is this tall only where a long name has been squeezed into a narrow column. */
const squeezedHeight = 120;

/** Rows of data and the grid of dates keep their columns, and scroll. So do lists that are stacked by their own rules. */
const keepsColumns = ".row-grid, :has(.days, td + td > .cell, tr.stacked)";

/** @param {HTMLElement} box */
function fit(box) {
  const table = box.querySelector("table");
  if (!table?.tHead || box.matches(keepsColumns)) return;
  const rows = [...table.querySelectorAll("tbody > tr")].filter((row) => row instanceof HTMLTableRowElement);
  const fits = box.scrollWidth <= box.clientWidth && rows.every((row) => row.offsetHeight < squeezedHeight);
  // The manual's cells hold sentences, which are hard to read in narrow columns even if the table fits.
  if (fits && !box.hasAttribute("data-stacked") && !box.closest(".manual-text")) return;
  const headings = [...table.tHead.rows[0].cells].map((cell) => (cell.querySelector(".visually-hidden") ? "" : cell.textContent.trim()));
  for (const row of rows) {
    for (const cell of row.cells) {
      const isFilled = cell.textContent.trim() || cell.querySelector("input, svg");
      if (headings[cell.cellIndex] && cell.colSpan === 1 && isFilled) cell.dataset.heading = headings[cell.cellIndex];
    }
  }
  box.toggleAttribute("data-stacked", true);
}

function fitAll() {
  if (!phone.matches) return;
  for (const box of document.querySelectorAll(".table-responsive")) if (box instanceof HTMLElement) fit(box);
}

fitAll();
addEventListener("resize", fitAll);
// A swap may bring a table, and a folded part may show one.
new MutationObserver(fitAll).observe(document.body, { childList: true, subtree: true, attributeFilter: ["open"] });
