// The view of one pair: its answer with each claim in its place, and its documents with that claim's evidence.
// `pairs/page/packing.py` describes the data.

// As `UNPRINTABLE` in `_base/messages.py`. They are spelt out only here, after the places have been counted.
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]/gu;
// A fenced block of code, or a row of a table. Their columns line up only in a font of fixed width.
const FIXED_WIDTH = /^ *(`{3,}|~{3,})[^]*?(?:^ *\1|(?![^]))|^ *\|.*\| *$/gm;
// A search for one letter of a long document marks no more than this.
const MOST_MATCHES = 2000;
const TONES = {
  passed: "supported", entailed: "supported", "fixed by B": "supported",
  flagged: "contradicted", "not entailed": "contradicted", "broken by B": "contradicted", unsupported: "contradicted",
  supported: "supported", unverified: "unverified", contradicted: "contradicted", "not scored": "unverified",
};

function printable(text) {
  return text.replace(UNPRINTABLE, (character) => {
    const code = character.charCodeAt(0);
    return code < 256 ? `\\x${code.toString(16).padStart(2, "0")}` : `\\u${code.toString(16)}`;
  });
}

const tag = (words, tone = TONES[words]) => html("span", { class: `tag ${tone ?? "plain"}` }, words);
const isolated = (text) => html("bdi", {}, printable(text));
const decimal = (value) => (Math.abs(value) <= 1 ? value.toFixed(2) : String(value));

function button(attributes, action, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", action);
  return element;
}

// Scrolls `box`, and not the page, so that `element` can be seen.
function reveal(box, element) {
  const outer = box.getBoundingClientRect();
  const inner = element.getBoundingClientRect();
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  box.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 3;
}

// Marking text. A span has `start` and `end` in UTF-16 units, and `wrap`, which makes an element around its children.

// The data counts code points, as Python does, and a JavaScript string counts UTF-16 units.
function spanMaker(text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return (start, end, wrap) => ({ start: units[start], end: units[end], wrap });
}

// The spans in their order in the text, less any that overlaps one which was listed before it.
function withoutOverlaps(spans) {
  const kept = [];
  for (const span of spans) {
    const overlaps = kept.some((other) => span.start < other.end && other.start < span.end);
    if (span.start < span.end && !overlaps) kept.push(span);
  }
  return kept.sort((a, b) => a.start - b.start);
}

function matchesOf(text, pattern, name) {
  if (!pattern) return [];
  const matches = text.matchAll(new RegExp(pattern, pattern.global ? pattern.flags : `${pattern.flags}g`));
  const wrap = (children) => html(name, {}, ...children);
  return [...matches].slice(0, MOST_MATCHES).map((match) => ({ start: match.index, end: match.index + match[0].length, wrap }));
}

// Each layer is a list of spans in order. A span is cut where it crosses the edge of one in an earlier layer.
function layered(text, [spans, ...deeper], start = 0, end = text.length) {
  if (start >= end) return [];
  if (!spans) return [printable(text.slice(start, end))];
  const nodes = [];
  let done = start;
  for (const span of spans.filter((each) => each.start < end && each.end > start)) {
    const from = Math.max(span.start, start);
    const to = Math.min(span.end, end);
    nodes.push(...layered(text, deeper, done, from), span.wrap(layered(text, deeper, from, to)));
    done = to;
  }
  return [...nodes, ...layered(text, deeper, done, end)];
}

function asWritten(text, spans, pattern) {
  const layers = [spans, matchesOf(text, FIXED_WIDTH, "code"), matchesOf(text, pattern, "mark")];
  const nodes = text.trim() ? layered(text, layers) : [html("i", { class: "note" }, "This is empty.")];
  const element = html("div", { class: "written", dir: "auto" });
  for (const node of nodes) element.append(node);
  return element;
}

// The words that the text and the hypothesis share, where `explain` gives them.
function wordSpans(text, marks = []) {
  const span = spanMaker(text);
  return marks.map(([start, end, role]) => span(start, end, (children) => html("mark", { class: role }, ...children)));
}

// It scrolls on its own, so the keyboard must be able to reach it.
const pane = (kind, name, ...children) => html("div", { class: `pane ${kind}`, role: "group", "aria-label": name, tabindex: 0 }, ...children);
const wordsOf = (pair, claim) => claim.claim ?? [...pair.hypothesis].slice(claim.start, claim.end).join("");

// One system's reading of a pair. Where `blind` is set, nothing tells what the system decided.
class ReadingView {
  constructor(data, pair, reading, { pattern = null, blind = false } = {}) {
    Object.assign(this, { words: data.words, pair, reading, pattern, blind });
    this.claims = reading.claims ?? [];
    this.texts = reading.documents.map((number) => data.documents[number]);
    this.claimElements = new Map();
    this.question = pair.question ? pane("question", "Question", html("h3", {}, "Question"), asWritten(pair.question, [], pattern)) : "";
    this.answer = pane("answer", data.words.Hypothesis, ...this.answerParts());
    this.inspector = html("div", { class: "inspector", "aria-live": "polite" });
    this.documents = pane("documents", data.words.Text);
    this.element = html("div", { class: "reading" }, html("div", {}, this.question, this.answer, this.inspector), this.documents);
    this.choose(blind ? this.claims[0] : this.worstFirst()[0]);
  }

  worstFirst() {
    return this.claims.toSorted((a, b) => a.confidence - b.confidence);
  }

  claimElement(claim, children) {
    const verdict = this.blind ? "" : claim.verdict;
    const element = html("span", { class: `claim ${verdict}`, role: "button", tabindex: 0, title: verdict || "claim" }, ...children);
    element.addEventListener("click", () => this.choose(claim));
    element.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      this.choose(claim);
    });
    this.claimElements.set(claim, element);
    return element;
  }

  answerParts() {
    const { pair, reading, pattern, words } = this;
    const span = spanMaker(pair.hypothesis);
    const placed = this.worstFirst().filter((claim) => claim.start !== null);
    const claims = placed.map((claim) => span(claim.start, claim.end, (children) => this.claimElement(claim, children)));
    const skipped = (reading.skipped ?? []).map(({ start, end, reason }) =>
      span(start, end, (children) => html("span", { class: "skipped" }, ...children, html("small", {}, `skipped: ${printable(reason)}`))),
    );
    const spans = reading.marks ? wordSpans(pair.hypothesis, reading.marks.hypothesis) : withoutOverlaps([...claims, ...skipped]);

    const parts = [html("h3", {}, words.Hypothesis), asWritten(pair.hypothesis, spans, pattern)];
    // A claim may be in other words than the answer's, or share its place with another.
    const unplaced = this.claims.filter((claim) => !this.claimElements.has(claim));
    if (unplaced.length) {
      const items = unplaced.map((claim) => html("li", { dir: "auto" }, this.claimElement(claim, [printable(wordsOf(this.pair, claim))])));
      parts.push(html("h3", {}, "Claims with no place of their own"), html("ul", {}, ...items));
    }
    return parts;
  }

  quoteOf([document, start, end]) {
    return html("blockquote", { class: "written", dir: "auto" }, printable([...this.texts[document]].slice(start, end).join("")));
  }

  choose(claim) {
    this.chosen = claim;
    for (const [each, element] of this.claimElements) element.setAttribute("aria-pressed", each === claim);
    const marks = this.drawDocuments(claim?.evidence ?? []);
    this.inspector.replaceChildren(...this.describe(claim, marks));
    this.inspector.hidden = !this.reading.claims;
    this.revealChosen();
  }

  step(by) {
    if (!this.claims.length) return;
    this.choose(this.claims.at((this.claims.indexOf(this.chosen) + by) % this.claims.length));
    this.claimElements.get(this.chosen).scrollIntoView({ block: "nearest" });
  }

  revealChosen() {
    if (!this.chosen || !this.element?.isConnected) return;
    reveal(this.answer, this.claimElements.get(this.chosen));
    const best = this.documents.querySelector(".best");
    if (best) reveal(this.documents, best);
  }

  // What was searched for may be far down a long text. The documents stay on the evidence, unless only they have it.
  revealMatches() {
    const match = this.element.querySelector("mark:not([class])");
    if (match) reveal(match.closest(".pane"), match);
  }

  // Gives the element that marks each piece of evidence.
  drawDocuments(evidence) {
    const marks = new Map();
    const markOf = (quote) => (children) => {
      marks.set(quote, html("mark", { class: quote === evidence[0] ? "evidence best" : "evidence" }, ...children));
      return marks.get(quote);
    };
    const parts = this.texts.flatMap((text, number) => {
      const span = spanMaker(text);
      const quotes = evidence.filter(([document]) => document === number).map((quote) => span(quote[1], quote[2], markOf(quote)));
      const spans = this.reading.marks ? wordSpans(text, this.reading.marks.documents[number]) : withoutOverlaps(quotes);
      const title = this.texts.length > 1 ? `Document ${number + 1}` : this.words.Text;
      return [html("h3", {}, title), asWritten(text, spans, this.pattern)];
    });
    this.documents.replaceChildren(...(parts.length ? parts : [html("p", { class: "note" }, "There are no documents.")]));
    return marks;
  }

  verdictOf(claim) {
    return this.blind ? [] : [tag(claim.verdict), html("span", {}, `support ${decimal(claim.confidence)}`)];
  }

  wordingOf(claim) {
    if (claim.checked_as) return html("p", {}, html("span", { class: "note" }, "Checked as "), isolated(claim.checked_as));
    return html("p", { class: "words", dir: "auto" }, printable(wordsOf(this.pair, claim)));
  }

  describe(claim, marks) {
    if (!claim) return [html("p", { class: "note" }, "There is no claim to check.")];
    const heading = html("b", {}, `Claim ${this.claims.indexOf(claim) + 1} of ${this.claims.length}`);
    const steps = html(
      "span",
      { class: "steps", hidden: "" },
      button({ "aria-label": "Previous claim" }, () => this.stepByButton(-1), "‹"),
      button({ "aria-label": "Next claim" }, () => this.stepByButton(1), "›"),
    );
    steps.hidden = this.claims.length < 2;
    const links = [...marks]
      .sort(([a], [b]) => claim.evidence.indexOf(a) - claim.evidence.indexOf(b))
      .map(([[document], mark], place) => button({ title: `In document ${document + 1}` }, () => this.showEvidence(mark), String(place + 1)));
    return [
      html("div", { class: "facts" }, heading, ...this.verdictOf(claim), steps),
      this.wordingOf(claim),
      ...claim.evidence.slice(0, 1).map((quote) => this.quoteOf(quote)),
      html("div", { class: "facts" }, links.length ? "Evidence, best first:" : "No evidence was found.", ...links),
    ];
  }

  // The buttons are drawn again, so the focus is handed to the new one.
  stepByButton(by) {
    this.step(by);
    this.inspector.querySelectorAll(".steps button")[by < 0 ? 0 : 1].focus({ preventScroll: true });
  }

  showEvidence(mark) {
    this.documents.querySelector(".best")?.classList.remove("best");
    mark.classList.add("best");
    reveal(this.documents, mark);
    mark.scrollIntoView({ block: "nearest" });
  }

  // On paper no claim can be chosen, so each one that failed is listed with its best evidence.
  forPaper() {
    const failed = this.blind ? [] : this.claims.filter((claim) => claim.verdict !== "supported");
    const items = failed.map((claim) =>
      html(
        "li",
        {},
        html("div", { class: "facts" }, ...this.verdictOf(claim)),
        html("p", { dir: "auto" }, printable(claim.checked_as ?? wordsOf(this.pair, claim))),
        ...claim.evidence.slice(0, 1).map((quote) => this.quoteOf(quote)),
      ),
    );
    const needsDocuments = this.blind || !this.reading.claims;
    return [this.question, this.answer, html("ul", { class: "failed" }, ...items), needsDocuments ? this.documents : ""];
  }
}

const cellOf = (column) => column.cell ?? column.values.join(", ");

// What each system said of a pair, its gold label and its columns.
function pairFacts(data, pair, pattern) {
  const fact = (name, ...value) => html("span", {}, isolated(name), " ", html("b", {}, ...value));
  const facts = [];
  for (const [place, { said, confidence }] of pair.readings.entries()) {
    if (data.systems) facts.push(fact(`${data.systems[place]} said`, said));
    else if (data.classes === 3) facts.push(fact("said", said));
    if (confidence !== null) facts.push(fact(data.words.confidence, decimal(confidence)));
  }
  if (pair.gold) facts.push(fact("gold", pair.gold));
  for (const column of pair.columns ?? []) {
    facts.push(fact(column.name, html("bdi", {}, ...highlighted(printable(cellOf(column)), pattern))));
  }
  return html("div", { class: "facts" }, ...facts);
}
