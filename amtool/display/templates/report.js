// Sort a table by the column whose heading is clicked. Dashes stay last in either direction.
function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const ascending = heading.getAttribute("aria-sort") !== "ascending";
  const rows = [...body.rows];
  const cell = (row) => row.cells[heading.cellIndex];
  const valued = rows.filter((row) => "value" in cell(row).dataset);
  const sortable = valued.length ? valued : rows;
  const compare = valued.length
    ? (a, b) => a.dataset.value - b.dataset.value
    : (a, b) => a.textContent.localeCompare(b.textContent);
  sortable.sort((a, b) => (ascending ? 1 : -1) * compare(cell(a), cell(b)));
  body.prepend(...sortable);
  for (const other of heading.parentElement.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
}

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => sortBy(button.parentElement));
}
