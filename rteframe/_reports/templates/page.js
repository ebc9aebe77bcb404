// Users' text reaches the page only as text nodes and attribute values, never as markup.
const PAIRS_AT_ONCE = 25;
const FOLDED_CHARACTERS = 500;
const PAPER_WIDTH = 700;
const COLOURS = 6;
const DASHES = ["none", "7 4", "2 3", "9 3 2 3"];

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

// Tables

function sortBy(header) {
  const body = header.closest("table").tBodies[0];
  const numeric = !header.classList.contains("prose");
  const before = header.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric && header.cellIndex > 0;
  for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", descending ? "descending" : "ascending");
  const rows = [...body.rows].map((row) => {
    const text = row.cells[header.cellIndex].textContent;
    // A time in minutes ends in "m", and the least p-value starts with "<".
    return { row, text, value: numeric ? parseFloat(text.replace(/[,<]/g, "")) * (text.endsWith("m") ? 60 : 1) : NaN };
  });
  const order = (a, b) => a.value - b.value || a.text.localeCompare(b.text, undefined, { numeric: true });
  rows.sort((a, b) => isNaN(a.value) - isNaN(b.value) || (descending ? order(b, a) : order(a, b)));
  body.append(...rows.map(({ row }) => row));
}

for (const header of document.querySelectorAll(".sortable thead th")) {
  header.append(html("button", { type: "button" }, ...header.childNodes));
  header.addEventListener("click", () => sortBy(header));
}

for (const input of document.querySelectorAll(".filter")) {
  input.addEventListener("input", () => {
    for (const name of input.closest("section").querySelectorAll(".standings tbody th")) {
      name.parentElement.hidden = !name.textContent.toLowerCase().includes(input.value.toLowerCase());
    }
  });
}

// Charts, as `board/charts.py` describes them. A field that has its default is left out.

function scale({ log, range }, values, start, end) {
  // On a logarithmic axis, nothing lies one step below the least amount.
  const nothing = Math.floor(Math.log10(Math.min(...values.filter(Boolean), 1e9))) - 1;
  const bend = log ? (value) => (value ? Math.log10(value) : nothing) : (value) => value;
  const ends = (range ?? values).map(bend);
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const rough = (most - least || 1) / Math.max(2, Math.min(6, Math.abs(end - start) / 55));
  const unit = log ? 1 : 10 ** Math.floor(Math.log10(rough));
  const step = unit * [1, 2, 5, 10].find((times) => times * unit >= rough);
  const first = Math.floor(least / step + 1e-9);
  const steps = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  const place = (bent) => +(start + ((bent / step - first) / steps) * (end - start)).toFixed(1);
  const marks = Array.from({ length: steps + 1 }, (_, number) => (first + number) * step);
  if (log && steps === 1 && !values.includes(0)) marks.push(marks[0] + Math.log10(2), marks[0] + Math.log10(5));
  const ticks = marks.map((bent) => {
    const value = !log ? bent : bent <= nothing && values.includes(0) ? 0 : 10 ** bent;
    return [place(bent), value.toLocaleString("en", { maximumSignificantDigits: 6 })];
  });
  return { ticks, at: (value) => place(bend(value)) };
}

function pen(series, place) {
  const dashes = series.line ? DASHES[Math.floor(place / COLOURS) % DASHES.length] : "none";
  return { class: "series", style: series.name ? `color: var(--series-${place % COLOURS}); stroke-dasharray: ${dashes}` : "" };
}

function segment(x, y, place, steps) {
  if (place === 0) return `M${x} ${y}`;
  if (steps === "pre") return `V${y}H${x}`;
  if (steps === "post") return `H${x}V${y}`;
  return `L${x} ${y}`;
}

function plot(chart, width) {
  const height = Math.min(360, width * 0.8);
  const [left, right, top, bottom] = [52, width - 20, 14, height - 40];
  const points = chart.series.flatMap(({ line = [], area = [], dots = [], whiskers = [] }) => [...line, ...area, ...dots, ...whiskers]);
  const x = scale(chart.x, chart.x.range ?? points.map(([first]) => first), left, right);
  const y = scale(chart.y, chart.y.range ?? points.flatMap(([, ...rest]) => rest), bottom, top);
  const path = (through, steps) => through.map(([a, b], place) => segment(x.at(a), y.at(b), place, steps)).join("");
  const marks = ({ name = "", line, area, steps, dots = [], whiskers = [], hollow, tag }) => [
    svg("title", {}, name),
    ...(line ? [svg("path", { d: path(line, steps) })] : []),
    ...(area ? [svg("path", { class: "area", d: `${path(area, steps)}V${y.at(0)}` })] : []),
    ...whiskers.map(([a, low, high]) => svg("path", { class: "whisker", d: `M${x.at(a)} ${y.at(low)}V${y.at(high)}` })),
    ...dots.map(([a, b]) => svg("circle", { class: hollow ? "hollow" : "", cx: x.at(a), cy: y.at(b), r: 4 })),
    ...(tag ? dots.map(([a, b]) => svg("text", { x: x.at(a) + 7, y: y.at(b) - 4 }, tag)) : []),
  ];
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${chart.y.title} against ${chart.x.title}` },
    svg("path", { class: "grid", d: [...x.ticks.map(([at]) => `M${at} ${top}V${bottom}`), ...y.ticks.map(([at]) => `M${left} ${at}H${right}`)].join("") }),
    ...x.ticks.map(([at, label]) => svg("text", { x: at, y: bottom + 17 }, label)),
    ...y.ticks.map(([at, label]) => svg("text", { class: "level", x: left - 6, y: at + 4 }, label)),
    svg("text", { x: (left + right) / 2, y: height - 4 }, chart.x.title),
    svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, chart.y.title),
    ...chart.series.flatMap((series, place) => (series.hidden ? [] : [svg("g", pen(series, place), ...marks(series))])).reverse(),
  );
}

function drawChart(figure, chart) {
  figure.hidden = !chart;
  figure.redraw = (width) => chart && figure.firstChild.replaceWith(plot(chart, width || figure.clientWidth || PAPER_WIDTH));
  if (!chart) return;
  const entries = chart.series.flatMap((series, place) => {
    if (!series.name) return [];
    const box = html("input", { type: "checkbox" });
    box.checked = !series.hidden;
    box.addEventListener("change", () => {
      series.hidden = !box.checked;
      figure.redraw();
    });
    const sample = svg("svg", { ...pen(series, place), "aria-hidden": true }, svg("path", { d: "M0 5H22", "stroke-width": 3 }));
    return [html("label", {}, box, sample, html("bdi", {}, series.name))];
  });
  figure.replaceChildren(html("div"), html("div", { class: "legend" }, ...entries), html("figcaption", {}, chart.caption));
  figure.redraw();
}

// Pairs

function highlighted(text, pattern) {
  return pattern ? text.split(pattern).map((piece, place) => (place % 2 ? html("mark", {}, piece) : piece)) : [text];
}

function sentence(name, text, pattern) {
  const words = html("span", {}, ...highlighted(text, pattern));
  if (text.length <= FOLDED_CHARACTERS * 1.2) return html(name, { dir: "auto" }, words);
  // Folded, it shows the part that was searched for.
  const start = Math.max(0, (pattern ? text.search(pattern) : 0) - FOLDED_CHARACTERS / 2);
  const end = start + FOLDED_CHARACTERS;
  const excerpt = `${start ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  const button = html("button", { type: "button", class: "unfold" });
  const show = (all) => {
    words.replaceChildren(...highlighted(all ? text : excerpt, pattern));
    button.textContent = all ? "Fold" : `Show all ${whole(text.length)} characters`;
    button.setAttribute("aria-expanded", all);
    button.onclick = () => show(!all);
  };
  show(false);
  return html(name, { dir: "auto" }, words, " ", button);
}

function pairCard(data, { run, place, row, rival }, pattern) {
  const { pairs, strings, classes } = data;
  const errors = data.errors[run];
  const tag = (kind, ...words) => html("span", { class: `tag ${kind}` }, ...words);
  const who = (number) => html("bdi", {}, data.runs[number].name);
  const confidence = errors.confidences[place];
  const facts = [
    html("b", { dir: "auto" }, ...highlighted(strings[pairs.id[row]], pattern)),
    data.groups.length > 1 ? html("bdi", {}, data.groups[pairs.group[row]]) : "",
    tag("supported", ...(rival === undefined ? ["gold: "] : [who(rival), " is right: "]), classes[pairs.gold[row]]),
    tag("contradicted", ...(rival === undefined ? [] : [who(run), " "]), `said ${classes[errors.said[place]]}`),
    confidence === null ? "" : html("span", {}, `confidence ${confidence}`),
  ];
  const lines = ["text", "hypothesis"].flatMap((role) => [html("dt", {}, role), sentence("dd", strings[pairs[role][row]], pattern)]);
  for (const [claim, verdict, sureness, evidence] of errors.claims[row] ?? []) {
    const quotes = evidence.map(([number, words]) => build(sentence("blockquote", strings[words], pattern), {}, html("small", {}, ` (document ${number})`)));
    lines.push(html("dt", {}, tag(verdict, verdict), ` ${sureness ?? ""}`), build(sentence("dd", strings[claim], pattern), {}, ...quotes));
  }
  return html("li", {}, html("div", { class: "facts" }, ...facts), html("dl", {}, ...lines));
}

// `gather` gives the runs in question, their errors, each with its kind, and words for a number of those.
function browsePairs(panel, data, gather) {
  const { pairs, strings } = data;
  const [list, more, status, partial] = [".pairs", ".more", "[role=status]", ".partial"].map((each) => panel.querySelector(each));
  const chosen = (name) => panel.querySelector(`[name=${name}]`)?.value ?? "";
  const update = () => {
    const { runs, errors, describe } = gather(chosen);
    const [kind, group, slice, wanted] = ["kind", "group", "slice", "search"].map((name) => chosen(name).trim());
    const spellings = [wanted.normalize("NFC"), wanted.normalize("NFD")].map((each) => each.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"));
    const pattern = wanted && new RegExp(`(${spellings.join("|")})`, "iu");
    const matches = pattern && strings.map((each) => pattern.test(each));
    const sliced = slice && new Set(slice.split(" ").reduce((within, place) => within[place], data.slices));
    const found = errors.filter(
      (error) =>
        (!kind || error.kind === kind) &&
        (!group || pairs.group[error.row] === +group) &&
        (!slice || sliced.has(error.row)) &&
        (!pattern || ["id", "text", "hypothesis"].some((role) => matches[pairs[role][error.row]])),
    );
    status.replaceChildren(found.length < errors.length ? `${whole(found.length)} of ` : "", ...describe(found));
    const cut = runs.filter((run) => data.errors[run].rows.length < data.errors[run].total);
    partial.hidden = !cut.length;
    partial.lastElementChild.replaceChildren(
      ...cut.flatMap((run) => [
        `It has ${whole(data.errors[run].rows.length)} of the ${counted(data.errors[run].total, "error")} of `,
        html("bdi", {}, data.runs[run].name),
        "; for all, run ",
        html("code", {}, `rteframe export ${data.runs[run].id} --output pairs.csv`),
        ". ",
      ]),
    );
    const extend = () => {
      const next = found.slice(list.children.length, list.children.length + PAIRS_AT_ONCE);
      list.append(...next.map((error) => pairCard(data, error, pattern)));
      more.hidden = list.children.length === found.length;
      more.textContent = `Show more (${whole(found.length - list.children.length)} left)`;
    };
    list.replaceChildren();
    extend();
    more.onclick = () => {
      const next = list.children.length;
      extend();
      build(list.children[next], { tabindex: -1 }).focus();
    };
  };
  panel.addEventListener("input", update);
  update();
}

const errorsOf = (data, run) => data.errors[run].rows.map((row, place) => ({ run, place, row }));

// Panels

const views = {
  chart: (panel) => drawChart(panel.querySelector("figure"), dataOf(panel)),

  run(panel, section) {
    const { runs, classes } = dataOf(section);
    const select = panel.querySelector("select");
    const update = () => {
      const { confusion, distribution, signature = "" } = runs[select.value];
      const cells = (counts, gold) => counts.map((count, said) => html("td", { class: said === gold ? "right" : "" }, whole(count)));
      panel.querySelector("tbody").replaceChildren(...confusion.map((counts, gold) => html("tr", {}, html("th", { scope: "row" }, classes[gold]), ...cells(counts, gold))));
      panel.querySelector("code").textContent = signature;
      drawChart(panel.querySelector("figure"), distribution);
    };
    select.addEventListener("input", update);
    update();
  },

  errors(panel, section) {
    const data = dataOf(section);
    const kindOf = ({ run, place, row }) => (data.errors[run].said[place] === 0 ? "yes" : data.pairs.gold[row] === 0 ? "no" : "class");
    browsePairs(panel, data, (chosen) => {
      const errors = errorsOf(data, chosen("run")).map((error) => ({ ...error, kind: kindOf(error) }));
      return { runs: [chosen("run")], errors, describe: () => [counted(errors.length, "error")] };
    });
  },

  differences(panel, section) {
    const data = dataOf(section);
    const onlyRight = (rival, run, kind) => {
      const shared = new Set(data.errors[rival].rows);
      return errorsOf(data, run).flatMap((error) => (shared.has(error.row) ? [] : [{ ...error, rival, kind }]));
    };
    browsePairs(panel, data, (chosen) => {
      const [first, second] = [chosen("run"), chosen("other")];
      const errors = [...onlyRight(first, second, "first"), ...onlyRight(second, first, "second")].sort((a, b) => a.place - b.place);
      const share = (found, run, kind) => [html("b", { dir: "auto" }, data.runs[run].name), ` alone is right on ${whole(found.filter((each) => each.kind === kind).length)}`];
      const describe = (found) => [`${counted(errors.length, "pair")}: `, ...share(found, first, "first"), ", and ", ...share(found, second, "second")];
      return { runs: [...new Set([first, second])], errors, describe };
    });
  },
};

const drawn = new Set();
function draw(panel) {
  if (!panel.open || drawn.has(panel)) return;
  drawn.add(panel);
  views[panel.dataset.view]?.(panel, panel.closest("section"));
}
const redrawCharts = (width) => document.querySelectorAll("[open] figure").forEach((figure) => figure.redraw?.(width));

for (const panel of document.querySelectorAll("details")) {
  panel.addEventListener("toggle", () => (drawn.has(panel) ? redrawCharts() : draw(panel)));
  draw(panel);
}
addEventListener("resize", () => redrawCharts());

// Paper gets every figure, and whole texts in the lists of pairs that are open.
addEventListener("beforeprint", () => {
  const panels = [...document.querySelectorAll("details:not([open])")].filter((panel) => !panel.querySelector(".pairs"));
  const folds = [...document.querySelectorAll(".unfold[aria-expanded=false]")];
  const toggle = (open) => {
    for (const panel of panels) draw(Object.assign(panel, { open }));
    for (const button of folds) button.click();
    redrawCharts(open && PAPER_WIDTH);
  };
  toggle(true);
  addEventListener("afterprint", () => toggle(false), { once: true });
});
