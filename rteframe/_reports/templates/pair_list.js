// A list of pairs that can be searched, narrowed and sorted, beside the view of the chosen one.

const ROWS_AT_ONCE = 100;
const PAIRS_ON_PAPER = 25;
const EXCERPT_CHARACTERS = 140;

const mainReading = (pair) => pair.readings.findLast((reading) => reading.claims) ?? pair.readings[0];
const failingClaims = (pair) => (mainReading(pair).claims ?? []).filter((claim) => claim.verdict !== "supported");
const ORDERS = {
  worst: (pair) => pair.rank,
  best: (pair) => -pair.rank,
  claims: (pair) => -failingClaims(pair).length,
  longest: (pair) => -pair.hypothesis.length,
  file: (pair) => pair.position,
};

// The start of a text, or else the part of it that was searched for.
function excerpt(text, pattern) {
  const found = pattern ? text.search(pattern) : 0;
  const start = found > EXCERPT_CHARACTERS / 4 ? text.lastIndexOf(" ", found - 15) + 1 : 0;
  const from = found - start > EXCERPT_CHARACTERS / 4 ? found : start;
  const words = text.slice(from, from + EXCERPT_CHARACTERS).toWellFormed();
  return highlighted(printable(from ? `…${words}` : words), pattern);
}

class PairList {
  constructor(root, data) {
    Object.assign(this, { root, data });
    this.form = root.querySelector("form");
    this.list = root.querySelector(".rows");
    this.more = root.querySelector(".more");
    this.detail = root.querySelector(".detail");
    // What each key does, by its name.
    this.keys = {
      j: () => this.step(1),
      k: () => this.step(-1),
      n: () => this.view?.step(1),
      p: () => this.view?.step(-1),
      "/": () => this.form.elements.search.focus(),
    };
  }

  start() {
    this.form.addEventListener("input", () => this.update());
    this.form.addEventListener("submit", (event) => event.preventDefault());
    // The fields are reset only after this event.
    this.form.addEventListener("reset", () => setTimeout(() => this.update()));
    this.more.addEventListener("click", () => this.showMore());
    for (const link of document.querySelectorAll("[data-field]")) {
      link.addEventListener("click", () => this.narrowTo(link.dataset.field, link.value));
    }
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("beforeprint", () => this.drawPaper());
    this.update();
  }

  // Finding

  matchesSearch(pair, documentMatches) {
    const { pattern } = this;
    if ([pair.id, pair.question, pair.hypothesis].some((text) => pattern.test(text))) return true;
    if (pair.columns.some((column) => pattern.test(cellOf(column)))) return true;
    return pair.readings[0].documents.some((number) => documentMatches[number]);
  }

  find() {
    const fields = this.form.elements;
    let found = this.data.pairs;
    if (fields.verdict.value) found = found.filter((pair) => pair.verdict === fields.verdict.value);
    for (const [place, { name, values }] of this.data.filters.entries()) {
      const wanted = values[fields[`column-${place}`].value];
      if (wanted === undefined) continue;
      found = found.filter((pair) => pair.columns.some((column) => column.name === name && column.values.includes(wanted)));
    }
    this.pattern = searchPattern(fields.search.value.trim());
    if (this.pattern) {
      const documentMatches = fields.documents.checked ? this.data.documents.map((text) => this.pattern.test(text)) : [];
      found = found.filter((pair) => this.matchesSearch(pair, documentMatches));
    }
    const key = ORDERS[fields.order.value];
    return found.map((pair) => [key(pair), pair]).sort((a, b) => a[0] - b[0]).map(([, pair]) => pair);
  }

  narrowTo(field, value) {
    const select = this.form.elements[field];
    select.value = select.value === value ? "" : value;
    select.closest("details")?.setAttribute("open", "");
    this.update();
    this.root.scrollIntoView();
  }

  describe() {
    const all = counted(this.data.pairs.length, this.data.words.pair);
    return this.found.length < this.data.pairs.length ? `${whole(this.found.length)} of ${all}` : all;
  }

  update() {
    this.found = this.find();
    this.root.querySelector(".count").textContent = this.describe();
    for (const link of document.querySelectorAll("[data-field]")) {
      link.setAttribute("aria-pressed", this.form.elements[link.dataset.field].value === link.value);
    }
    this.list.replaceChildren();
    this.extend();
    this.choose(0);
  }

  // The list

  isBlind() {
    return false;
  }

  tagsOf(pair) {
    if (this.isBlind(pair)) return [];
    return pair.log ? [tag(pair.log), tag(pair.verdict)] : [tag(pair.verdict)];
  }

  // A row shows what was searched for, or else the weakest claim, which says more than an answer's first words.
  rowParts(pair) {
    const { pattern } = this;
    const failing = this.isBlind(pair) ? [] : failingClaims(pair).sort((a, b) => a.confidence - b.confidence);
    let said = [html("bdi", {}, ...excerpt(pair.hypothesis, pattern))];
    if (failing.length && !pattern?.test(pair.hypothesis)) {
      const share = `${failing.length} of ${mainReading(pair).claims.length} failing: `;
      said = [html("small", {}, share), html("bdi", {}, ...excerpt(wordsOf(pair, failing[0]), null))];
    }
    return [
      html("span", { class: "facts" }, html("b", {}, html("bdi", {}, ...excerpt(pair.id, pattern))), ...this.tagsOf(pair)),
      pair.question ? html("span", { class: "asked", dir: "auto" }, ...excerpt(pair.question, pattern)) : "",
      html("span", { class: "said" }, ...said),
    ];
  }

  rowAt(place) {
    return this.list.children[place]?.firstChild;
  }

  extend() {
    const first = this.list.children.length;
    for (const [offset, pair] of this.found.slice(first, first + ROWS_AT_ONCE).entries()) {
      const open = () => {
        this.choose(first + offset);
        this.bringIntoView();
      };
      this.list.append(html("li", {}, button({ tabindex: -1 }, open, ...this.rowParts(pair))));
    }
    this.more.hidden = this.list.children.length === this.found.length;
    this.more.textContent = `Show more (${whole(this.found.length - this.list.children.length)} left)`;
  }

  showMore() {
    this.choose(this.list.children.length);
    this.rowAt(this.place).focus();
  }

  // The chosen pair

  get pair() {
    return this.found[this.place];
  }

  choose(place) {
    const listHadFocus = this.list.contains(document.activeElement);
    // Only the chosen row is a stop for the Tab key, so that the list is quick to pass.
    const before = this.list.querySelector("[aria-current=true]");
    if (before) build(before, { "aria-current": false, tabindex: -1 });
    this.place = place;
    while (this.pair && !this.rowAt(place)) this.extend();
    this.drawDetail();
    if (!this.pair) return;
    const row = build(this.rowAt(place), { "aria-current": true, tabindex: 0 });
    reveal(this.list.parentElement, row);
    if (listHadFocus) row.focus({ preventScroll: true });
  }

  step(by) {
    if (!this.found[this.place + by]) return;
    this.choose(this.place + by);
    this.bringIntoView();
  }

  // On a narrow screen the page scrolls, and a new pair is read from its top.
  bringIntoView() {
    const { top, bottom } = this.detail.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) this.detail.scrollIntoView({ block: bottom - top > innerHeight ? "start" : "nearest" });
  }

  actions() {
    const arrow = (name, key, by, sign) => {
      const title = `${name} ${this.data.words.pair}`;
      return button({ name, title, "aria-label": title, "aria-keyshortcuts": key }, () => this.step(by), sign);
    };
    return [arrow("Previous", "k", -1, "↑"), arrow("Next", "j", 1, "↓")];
  }

  heading(pair) {
    const title = html("h2", {}, isolated(pair.id), ...this.tagsOf(pair));
    return html("div", {}, title, this.isBlind(pair) ? "" : pairFacts(this.data, pair, this.pattern));
  }

  // Where two systems both found claims, the reader chooses whose are shown.
  readingChoices(pair, shown) {
    const withClaims = pair.readings.filter((reading) => reading.claims);
    if (withClaims.length < 2) return [];
    return withClaims.map((reading, place) => {
      const attributes = { name: `reading-${place}`, "aria-pressed": reading === shown };
      return button(attributes, () => this.drawDetail(reading), `Claims of ${this.data.systems[place]}`);
    });
  }

  drawDetail(reading = this.pair && mainReading(this.pair)) {
    const { pair, detail } = this;
    const focused = detail.contains(document.activeElement) ? document.activeElement : null;
    if (!pair) {
      this.view = null;
      detail.replaceChildren(html("p", { class: "note" }, `No ${this.data.words.pair} matches.`));
      return;
    }
    this.view = new ReadingView(this.data, pair, reading, { pattern: this.pattern, blind: this.isBlind(pair) });
    const actions = html("div", { class: "actions" }, ...this.readingChoices(pair, reading), ...this.actions());
    detail.replaceChildren(html("div", { class: "top" }, this.heading(pair), actions), this.view.element);
    this.view.revealChosen();
    this.view.revealMatches();
    if (focused) (detail.querySelector(`[name="${focused.name}"]`) ?? this.view.answer).focus({ preventScroll: true });
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("input[type=search]")) {
      if (event.key === "Enter") this.rowAt(this.place)?.focus();
      return;
    }
    if (event.target.matches("select")) return;
    const arrows = this.list.contains(event.target) ? { ArrowDown: "j", ArrowUp: "k" } : {};
    // On a keyboard of another script, a key goes by the Latin letter in its place.
    const name = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace("Key", "");
    const action = this.keys[arrows[name] ?? name.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action(event);
  }

  // In words, for paper, which has no form.
  narrowing() {
    const fields = this.form.hidden ? [] : [...this.form.querySelectorAll("select:not([name=order]), [type=search]")];
    const choices = fields
      .filter((field) => field.value)
      .map((field) => `${field.labels[0].firstChild.textContent.trim()}: ${field.selectedOptions?.[0].text ?? field.value}`);
    return choices.length ? `, by ${printable(choices.join("; "))}` : "";
  }

  drawPaper() {
    document.querySelector(".figures")?.setAttribute("open", "");
    const printed = this.found.slice(0, PAIRS_ON_PAPER).map((pair) => {
      const view = new ReadingView(this.data, pair, mainReading(pair), { blind: this.isBlind(pair) });
      return html("article", {}, this.heading(pair), ...view.forPaper());
    });
    const cut = printed.length < this.found.length ? ` The first ${printed.length} are printed; narrow the list to print others.` : "";
    const note = html("p", { class: "note" }, `The list has ${this.describe()}${this.narrowing()}.${cut}`);
    document.querySelector(".paper").replaceChildren(note, ...printed);
  }
}
