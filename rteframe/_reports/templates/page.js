for (const header of document.querySelectorAll("th")) {
  const sort = () => {
    const body = header.closest("table").tBodies[0];
    const numeric = header.classList.contains("number");
    const before = header.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : numeric;
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");
    const text = (row) => row.cells[header.cellIndex].textContent;
    // A time in minutes ends in "m".
    const value = (row) => parseFloat(text(row).replaceAll(",", "")) * (text(row).endsWith("m") ? 60 : 1);
    const order = (a, b) => (numeric ? value(a) - value(b) : text(a).localeCompare(text(b), undefined, { numeric: true }));
    const lacking = (row) => numeric && Number.isNaN(value(row));
    const rows = [...body.rows].sort((a, b) => lacking(a) - lacking(b) || (descending ? order(b, a) : order(a, b)));
    body.append(...rows);
  };
  header.tabIndex = 0;
  header.addEventListener("click", sort);
  header.addEventListener("keydown", (event) => event.key === "Enter" && sort());
}

for (const input of document.querySelectorAll("input.filter")) {
  input.addEventListener("input", () => {
    const wanted = input.value.toLowerCase();
    for (const row of input.parentElement.querySelector("table").tBodies[0].rows) {
      row.hidden = !row.textContent.toLowerCase().includes(wanted);
    }
  });
}
