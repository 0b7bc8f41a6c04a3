// Sorting and filtering of tables. Every page is complete without it.
"use strict";

const collator = new Intl.Collator("en");

// Numbers are grouped with commas. A column sorts as numbers only if all its cells are numbers.
function sortKeys(rows, column) {
  const texts = rows.map((row) => row.cells[column].dataset.key ?? row.cells[column].textContent);
  const numeric = texts.every((text) => /^\d{1,3}(,\d{3})*(\.\d+)?$|^\d+\.\d+$/.test(text));
  return numeric ? texts.map((text) => Number(text.replaceAll(",", ""))) : texts;
}

function sortBy(table, heading) {
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");

  const body = table.tBodies[0];
  const rows = [...body.rows];
  const keys = sortKeys(rows, heading.cellIndex);
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  const order = [...rows.keys()].sort((a, b) => compare(keys[a], keys[b]) * (ascending ? 1 : -1));
  body.replaceChildren();
  for (const index of order) body.append(rows[index]);
}

function enableFilters(form, table) {
  const rows = [...table.tBodies[0].rows];
  const menus = [...form.querySelectorAll("select")];
  const valuesOf = (row, menu) => row.dataset[menu.name].split(",");
  const words = rows.map((row) => `${row.textContent} ${row.dataset.lane}`.toLowerCase());

  for (const menu of menus) {
    menu.setAttribute("aria-label", menu.name);
    menu.add(new Option(`any ${menu.name}`, ""));
    const values = new Set(rows.flatMap((row) => valuesOf(row, menu)));
    for (const value of [...values].filter(Boolean).sort()) menu.add(new Option(value, value));
  }

  function apply() {
    const wanted = form.elements.text.value.toLowerCase().split(/\s+/);
    rows.forEach((row, index) => {
      row.hidden =
        !wanted.every((word) => words[index].includes(word)) ||
        menus.some((menu) => menu.value && !valuesOf(row, menu).includes(menu.value));
    });
    const shown = rows.filter((row) => !row.hidden).length;
    form.querySelector("output").textContent = `${shown} of ${rows.length}`;
  }

  form.addEventListener("input", apply);
  form.addEventListener("submit", (event) => event.preventDefault());
  apply();
}

for (const heading of document.querySelectorAll("table.sortable th")) {
  heading.addEventListener("click", () => sortBy(heading.closest("table"), heading));
}
const filters = document.getElementById("filters");
if (filters) enableFilters(filters, document.getElementById("finding-table"));
