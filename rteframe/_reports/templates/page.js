// What every page's script starts with.
// Users' text reaches the page only as text nodes and attribute values, never as markup.

function build(element, attributes = {}, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}
const html = (name, ...rest) => build(document.createElement(name), ...rest);
const svg = (name, ...rest) => build(document.createElementNS("http://www.w3.org/2000/svg", name), ...rest);
const whole = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${whole(number)} ${noun}${number === 1 ? "" : "s"}`;
const dataOf = (element) => (element.parsed ??= JSON.parse(element.querySelector(":scope > script").textContent));

// Searching

// Matches the words in either Unicode form, in any case and with any spacing. Null where there are none.
function searchPattern(words) {
  if (!words) return null;
  const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  return new RegExp(`(${escaped(words.normalize("NFC"))}|${escaped(words.normalize("NFD"))})`, "iu");
}

function highlighted(text, pattern) {
  return pattern ? text.split(pattern).map((piece, place) => (place % 2 ? html("mark", {}, piece) : piece)) : [text];
}

// Tables

function numberIn(text) {
  // The least p-value starts with "<", and a time in minutes ends in "m".
  const number = parseFloat(text.replace(/[,<]/g, ""));
  return text.endsWith("m") ? number * 60 : number;
}

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const numeric = !header.classList.contains("prose");
  // Figures start with the highest, and names and ranks with the lowest. Another click turns the order round.
  const before = header.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric && header.cellIndex > 0;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const rows = [...body.rows].map((row) => {
    const text = row.cells[header.cellIndex].textContent;
    return { row, text, value: numeric ? numberIn(text) : NaN };
  });
  const order = (a, b) => a.value - b.value || a.text.localeCompare(b.text, undefined, { numeric: true });
  // Rows without a number come last either way.
  rows.sort((a, b) => isNaN(a.value) - isNaN(b.value) || (descending ? order(b, a) : order(a, b)));
  body.append(...rows.map(({ row }) => row));
}

for (const header of document.querySelectorAll(".sortable thead th")) {
  header.append(html("button", { type: "button" }, ...header.childNodes));
  header.addEventListener("click", () => sortBy(header));
}

// Paper cannot scroll, so a wide table is printed in several parts. Each part repeats the names of the rows.

const PAPER_WIDTH = 700;

// About how many pixels a printed column needs. Names and headings can wrap, and figures cannot.
function printedWidth(table, column) {
  const characters = (cell) => {
    const length = cell.textContent.length;
    if (cell.closest("thead")) return Math.min(length, 10);
    if (cell.matches("th")) return Math.min(length, 28);
    if (cell.matches(".prose")) return Math.min(length, 16);
    return length + (cell.querySelector(".bar") ? 11 : 0);
  };
  return 8 + 6.5 * [...table.rows].reduce((most, row) => Math.max(most, characters(row.cells[column])), 0);
}

// For each part, the numbers of its columns.
function columnsOfParts(table) {
  const widths = [...table.rows[0].cells].map((_, column) => printedWidth(table, column));
  const names = [...Array((table.querySelector("tbody th")?.cellIndex ?? 0) + 1).keys()];
  const parts = [[...names]];
  for (let column = names.length; column < widths.length; column++) {
    const part = parts.at(-1);
    const width = part.reduce((sum, each) => sum + widths[each], widths[column]);
    if (width > PAPER_WIDTH && part.length > names.length) parts.push([...names, column]);
    else part.push(column);
  }
  return parts;
}

function withColumns(table, columns) {
  const copy = table.cloneNode(true);
  for (const row of copy.rows) row.replaceChildren(...columns.map((column) => row.cells[column]));
  return copy;
}

addEventListener("beforeprint", () => {
  for (const table of document.querySelectorAll(".scroll:not(.split) > table")) {
    const parts = table.rows.length ? columnsOfParts(table) : [];
    if (parts.length < 2) continue;
    const frame = table.parentElement;
    const printed = html("div", { class: "on-paper" }, ...parts.map((columns) => withColumns(table, columns)));
    frame.after(printed);
    frame.classList.add("split");
    const restore = () => {
      printed.remove();
      frame.classList.remove("split");
    };
    addEventListener("afterprint", restore, { once: true });
  }
});
