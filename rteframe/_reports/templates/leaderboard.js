// The leaderboard's charts and panels. `page.js` comes before it.
const PAIRS_AT_ONCE = 25;
const FOLDED_CHARACTERS = 500;
// The index of the class.
const ENTAILMENT = 0;
const PIXELS_PER_TICK = 55;
const COLOURS = 6;
const DASHES = ["none", "7 4", "2 3", "9 3 2 3"];

for (const input of document.querySelectorAll(".filter")) {
  input.addEventListener("input", () => {
    for (const name of input.closest("section").querySelectorAll(".standings tbody th")) {
      name.parentElement.hidden = !name.textContent.toLowerCase().includes(input.value.toLowerCase());
    }
  });
}

// Charts, as `board/charts.py` describes them. A field that has its default is left out.

// The distance between ticks: 1, 2 or 5 times a power of ten, so that there are two to six of them.
function tickStep(span, pixels, log) {
  const rough = (span || 1) / Math.max(2, Math.min(6, pixels / PIXELS_PER_TICK));
  const unit = log ? 1 : 10 ** Math.floor(Math.log10(rough));
  return unit * [1, 2, 5, 10].find((times) => times * unit >= rough);
}

// An axis from pixel `start` to pixel `end`. `at` gives a value's pixel, and `ticks` has pixels with their labels.
function scale({ log, range }, values, start, end) {
  const hasZero = values.includes(0);
  // On a logarithmic axis, zero lies one step below the least amount.
  const logOfZero = Math.floor(Math.log10(Math.min(...values.filter(Boolean), 1e9))) - 1;
  const transform = (value) => {
    if (!log) return value;
    return value ? Math.log10(value) : logOfZero;
  };
  const invert = (mark) => {
    if (!log) return mark;
    return hasZero && mark <= logOfZero ? 0 : 10 ** mark;
  };

  const ends = (range ?? values).map(transform);
  const least = Math.min(...ends);
  const most = Math.max(...ends);
  const step = tickStep(most - least, Math.abs(end - start), log);
  const first = Math.floor(least / step + 1e-9);
  const steps = Math.max(1, Math.ceil(most / step - 1e-9) - first);
  const pixel = (mark) => +(start + ((mark / step - first) / steps) * (end - start)).toFixed(1);

  const marks = Array.from({ length: steps + 1 }, (_, number) => (first + number) * step);
  if (log && steps === 1 && !hasZero) marks.push(marks[0] + Math.log10(2), marks[0] + Math.log10(5));
  const label = (mark) => invert(mark).toLocaleString("en", { maximumSignificantDigits: 6 });
  return { ticks: marks.map((mark) => [pixel(mark), label(mark)]), at: (value) => pixel(transform(value)) };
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

function marksOf({ name = "", line, area, steps, dots = [], whiskers = [], hollow, tag }, x, y) {
  const path = (points) => points.map(([a, b], place) => segment(x.at(a), y.at(b), place, steps)).join("");
  const marks = [svg("title", {}, name)];
  if (line) marks.push(svg("path", { d: path(line) }));
  if (area) marks.push(svg("path", { class: "area", d: `${path(area)}V${y.at(0)}` }));
  for (const [a, low, high] of whiskers) {
    marks.push(svg("path", { class: "whisker", d: `M${x.at(a)} ${y.at(low)}V${y.at(high)}` }));
  }
  for (const [a, b] of dots) {
    marks.push(svg("circle", { class: hollow ? "hollow" : "", cx: x.at(a), cy: y.at(b), r: 4 }));
    if (tag) marks.push(svg("text", { x: x.at(a) + 7, y: y.at(b) - 4 }, tag));
  }
  return marks;
}

function plot(chart, width) {
  const height = Math.min(360, width * 0.8);
  const [left, right, top, bottom] = [52, width - 20, 14, height - 40];
  const points = chart.series.flatMap((series) => ["line", "area", "dots", "whiskers"].flatMap((kind) => series[kind] ?? []));
  const x = scale(chart.x, chart.x.range ?? points.map((point) => point[0]), left, right);
  const y = scale(chart.y, chart.y.range ?? points.flatMap((point) => point.slice(1)), bottom, top);
  const grid = [...x.ticks.map(([at]) => `M${at} ${top}V${bottom}`), ...y.ticks.map(([at]) => `M${left} ${at}H${right}`)];
  const drawn = [];
  for (const [place, series] of chart.series.entries()) {
    // The first series is drawn last, and so lies on top.
    if (!series.hidden) drawn.unshift(svg("g", pen(series, place), ...marksOf(series, x, y)));
  }
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${chart.y.title} against ${chart.x.title}` },
    svg("path", { class: "grid", d: grid.join("") }),
    ...x.ticks.map(([at, label]) => svg("text", { x: at, y: bottom + 17 }, label)),
    ...y.ticks.map(([at, label]) => svg("text", { class: "level", x: left - 6, y: at + 4 }, label)),
    svg("text", { x: (left + right) / 2, y: height - 4 }, chart.x.title),
    svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)` }, chart.y.title),
    ...drawn,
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

// `rival` is the run that is right, and `also` is another run's different error on the same pair.
function pairCard(data, { run, place, row, rival, also }, pattern) {
  const { pairs, strings, classes } = data;
  const errors = data.errors[run];
  const tag = (kind, ...words) => html("span", { class: `tag ${kind}` }, ...words);
  const who = (number) => html("bdi", {}, data.runs[number].name);
  const answer = (error) => {
    const { said, confidences } = data.errors[error.run];
    const name = rival === undefined && !also ? [] : [who(error.run), " "];
    const confidence = confidences[error.place];
    return [tag("contradicted", ...name, `said ${classes[said[error.place]]}`), confidence === null ? "" : html("span", {}, `confidence ${confidence}`)];
  };
  const facts = [
    html("b", { dir: "auto" }, ...highlighted(strings[pairs.id[row]], pattern)),
    data.groups.length > 1 ? html("bdi", {}, data.groups[pairs.group[row]]) : "",
    tag("supported", ...(rival === undefined ? ["gold: "] : [who(rival), " is right: "]), classes[pairs.gold[row]]),
    ...answer({ run, place }),
    ...(also ? answer(also) : []),
  ];
  const lines = ["text", "hypothesis"].flatMap((role) => [html("dt", {}, role), sentence("dd", strings[pairs[role][row]], pattern)]);
  for (const [claim, verdict, sureness, evidence] of errors.claims[row] ?? []) {
    const quotes = evidence.map(([number, words]) => build(sentence("blockquote", strings[words], pattern), {}, html("small", {}, ` (document ${number + 1})`)));
    lines.push(html("dt", {}, tag(verdict, verdict), ` ${sureness ?? ""}`), build(sentence("dd", strings[claim], pattern), {}, ...quotes));
  }
  return html("li", {}, html("div", { class: "facts" }, ...facts), html("dl", {}, ...lines));
}

// The errors that the panel's controls let through.
function narrowed(errors, { pairs, strings, slices }, chosen, pattern) {
  let found = errors;
  const kind = chosen("kind");
  if (kind) found = found.filter((error) => error.kind === kind);
  const group = chosen("group");
  if (group) found = found.filter((error) => pairs.group[error.row] === +group);
  if (chosen("slice")) {
    const [slicing, slice] = chosen("slice").split(" ");
    const rows = new Set(slices[slicing][slice]);
    found = found.filter((error) => rows.has(error.row));
  }
  if (pattern) {
    const matches = strings.map((text) => pattern.test(text));
    found = found.filter((error) => ["id", "text", "hypothesis"].some((role) => matches[pairs[role][error.row]]));
  }
  return found;
}

// Says which of the runs have more errors than the page holds.
function noteMissingErrors(notice, data, runs) {
  const cut = runs.filter((run) => data.errors[run].rows.length < data.errors[run].total);
  notice.hidden = !cut.length;
  notice.lastElementChild.replaceChildren(
    ...cut.flatMap((run) => [
      `It has ${whole(data.errors[run].rows.length)} of the ${counted(data.errors[run].total, "error")} of `,
      html("bdi", {}, data.runs[run].name),
      "; for all, run ",
      html("code", {}, `rteframe export ${data.runs[run].id} --output pairs.csv`),
      ". ",
    ]),
  );
}

// Lists the first errors, and more on each click. `total` also counts those that the page does not hold.
function listErrors(panel, errors, total, card) {
  const list = panel.querySelector(".pairs");
  const more = panel.querySelector(".more");
  const unprinted = panel.querySelector(".unprinted");
  const extend = () => {
    list.append(...errors.slice(list.children.length, list.children.length + PAIRS_AT_ONCE).map(card));
    const shown = list.children.length;
    more.hidden = shown === errors.length;
    more.textContent = `Show more (${whole(errors.length - shown)} left)`;
    unprinted.hidden = shown === total;
    unprinted.textContent = `Printed below: the first ${whole(shown)} of ${whole(total)}. Not printed: the other ${whole(total - shown)}.`;
  };
  list.replaceChildren();
  extend();
  more.onclick = () => {
    const next = list.children.length;
    extend();
    build(list.children[next], { tabindex: -1 }).focus();
  };
}

// `gather` gives the runs in question; the errors that the page holds, each with its kind; and the true `total` with
// its `noun`. It may give `describe`, for words on the kinds: of some errors, or with no argument of them all.
function browsePairs(panel, data, gather) {
  const chosen = (name) => panel.querySelector(`[name=${name}]`)?.value.trim() ?? "";
  const update = () => {
    const { runs, errors, total, noun, describe = () => [] } = gather(chosen);
    const pattern = searchPattern(chosen("search"));
    const found = narrowed(errors, data, chosen, pattern);
    const isNarrowed = ["kind", "group", "slice", "search"].some(chosen);
    let status = [counted(total, noun), ...describe()];
    if (isNarrowed && errors.length < total) {
      status.unshift(`${whole(found.length)} of the ${whole(errors.length)} on this page. In all, `);
    } else if (found.length < errors.length) {
      status = [`${whole(found.length)} of ${counted(total, noun)}`, ...describe(found)];
    }
    panel.querySelector("[role=status]").replaceChildren(...status);
    noteMissingErrors(panel.querySelector(".partial"), data, runs);
    listErrors(panel, found, isNarrowed ? found.length : total, (error) => pairCard(data, error, pattern));
  };
  panel.addEventListener("input", update);
  update();
}

const errorsOf = (data, run) => data.errors[run].rows.map((row, place) => ({ run, place, row }));

// The pairs on which two runs answer differently. Their kind is the run that is right, or "neither".
function differingPairs(data, first, second) {
  const said = ({ run, place }) => data.errors[run].said[place];
  const ofSecond = new Map(errorsOf(data, second).map((error) => [error.row, error]));
  const pairs = [];
  for (const error of errorsOf(data, first)) {
    const also = ofSecond.get(error.row);
    ofSecond.delete(error.row);
    if (!also) pairs.push({ ...error, rival: second, kind: "second" });
    else if (said(also) !== said(error)) pairs.push({ ...error, also, kind: "neither" });
  }
  const onlySecondErrs = [...ofSecond.values()].map((error) => ({ ...error, rival: first, kind: "first" }));
  return [...onlySecondErrs, ...pairs].sort((a, b) => a.place - b.place);
}

function countKinds(pairs) {
  const counts = { first: 0, second: 0, neither: 0 };
  for (const { kind } of pairs) counts[kind] += 1;
  return counts;
}

// The same counts over all pairs, on a page that holds only some.
function trueCounts({ errors, shared }, first, second) {
  const both = shared.wrong[first][second];
  return { first: errors[second].total - both, second: errors[first].total - both, neither: both - shared.same[first][second] };
}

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
    const kindOf = ({ run, place, row }) => {
      if (data.errors[run].said[place] === ENTAILMENT) return "yes";
      return data.pairs.gold[row] === ENTAILMENT ? "no" : "class";
    };
    browsePairs(panel, data, (chosen) => {
      const errors = errorsOf(data, chosen("run")).map((error) => ({ ...error, kind: kindOf(error) }));
      return { runs: [chosen("run")], errors, total: data.errors[chosen("run")].total, noun: "error" };
    });
  },

  differences(panel, section) {
    const data = dataOf(section);
    browsePairs(panel, data, (chosen) => {
      const [first, second] = [chosen("run"), chosen("other")];
      const errors = differingPairs(data, first, second);
      const all = data.shared ? trueCounts(data, first, second) : countKinds(errors);
      const alone = (run, count) => [html("b", { dir: "auto" }, data.runs[run].name), ` alone is right on ${whole(count)}`];
      const describe = (found) => {
        const counts = found ? countKinds(found) : all;
        const neither = data.classes.length > 2 ? `; on ${whole(counts.neither)} both are wrong, in different ways` : "";
        return [": ", ...alone(first, counts.first), ", and ", ...alone(second, counts.second), neither];
      };
      return { runs: [...new Set([first, second])], errors, total: all.first + all.second + all.neither, noun: "pair", describe };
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

// Paper has no controls, so it says in words what they were set to.
for (const controls of document.querySelectorAll(".controls")) {
  const choices = html("p", { class: "note on-paper" });
  const update = () => {
    const made = [...controls.querySelectorAll("select, input")].filter((control) => control.value);
    const words = (control) => [control.labels[0].firstChild.data.trim(), ": ", html("bdi", {}, control.selectedOptions?.[0].text ?? control.value), ". "];
    choices.replaceChildren(...made.flatMap(words));
    choices.hidden = !made.length;
  };
  controls.after(choices);
  controls.addEventListener("input", update);
  update();
}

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
