// Labelling answers: the labels and their file, and the list's random sample.

const SAMPLE_SIZE = 100;
const SAMPLE_STEP = 50;
// A label is "supported", "unsupported", or null where the reader could not tell. No label is undefined.
const LABELS = [
  { key: "s", label: "supported", name: "Supported" },
  { key: "u", label: "unsupported", name: "Unsupported" },
  { key: "x", label: null, name: "Cannot tell" },
];
const labelWords = (label) => label ?? "cannot tell";

// With the fingerprint in it, a label follows its answer to a new page or a second log, and never to a changed answer.
const keyOf = (pair) => `rteframe label ${pair.fingerprint} ${pair.id}`;

// The reader's labels are kept in the browser. They lie over those of `--labels`, which lie over the log's own.
class Labels {
  constructor(data) {
    this.pairs = data.pairs;
    this.givenRows = data.label_rows;
    this.isKept = true;
    this.load();
  }

  load() {
    this.own = new Map();
    try {
      const stored = new Map(Object.entries(localStorage));
      for (const pair of this.pairs) {
        const entry = JSON.parse(stored.get(keyOf(pair)) ?? null);
        // Where the file's label has changed since, the file is the newer of the two.
        if (entry && entry.given === pair.label_row?.label) this.own.set(keyOf(pair), entry.label);
      }
    } catch {
      this.isKept = false;
    }
  }

  // The label that the download has for an answer.
  inFile(pair) {
    return this.own.has(keyOf(pair)) ? this.own.get(keyOf(pair)) : pair.label_row?.label;
  }

  of(pair) {
    const label = this.inFile(pair);
    return label === undefined ? pair.label : label;
  }

  set(pair, label) {
    this.own.set(keyOf(pair), label);
    try {
      localStorage.setItem(keyOf(pair), JSON.stringify({ label, given: pair.label_row?.label }));
    } catch {
      this.isKept = false;
    }
  }

  // The rows of `--labels` as the reader has amended them, and then the new ones. Two logs may hold the same answer.
  lines() {
    const lines = new Set(this.givenRows.map((row) => JSON.stringify(row)));
    const changed = this.pairs.filter((pair) => this.inFile(pair) !== pair.label_row?.label);
    for (const pair of changed) lines.delete(JSON.stringify(pair.label_row));
    for (const pair of changed) {
      const label = this.inFile(pair);
      const row = pair.label_row ? { ...pair.label_row, label } : { id: pair.id, label, fingerprint: pair.fingerprint };
      if (label !== undefined) lines.add(JSON.stringify(row));
    }
    return [...lines];
  }

  // JSON lines, which no spreadsheet runs and which keep an id such as 007.
  download() {
    const file = new Blob(this.lines().map((line) => `${line}\n`), { type: "application/jsonl" });
    html("a", { href: URL.createObjectURL(file), download: "labels.jsonl" }).click();
  }
}

class LabellingList extends PairList {
  constructor(root, data) {
    super(root, data);
    this.labels = new Labels(data);
    this.sample = data.sample.map((number) => data.pairs[number]);
    this.sampleSize = SAMPLE_SIZE * data.logs;
    this.inSample = location.hash === "#sample";
    // A key that is held down would label answers that nobody has read.
    for (const { key, label } of LABELS) this.keys[key] = (event) => event.repeat || this.label(label);
    this.keys.backspace = (event) => event.repeat || this.undo();
    // Each answer that was labelled on this visit, with the label that it had before.
    this.history = [];
  }

  start() {
    for (const mode of this.root.querySelectorAll(".modes button")) {
      mode.addEventListener("click", () => this.setMode(mode.name === "sample"));
    }
    this.root.querySelector(".download").addEventListener("click", () => this.labels.download());
    // The page may be open in another tab too.
    addEventListener("storage", () => {
      this.labels.load();
      this.drawProgress();
    });
    super.start();
  }

  setMode(inSample) {
    this.inSample = inSample;
    location.replace(inSample ? "#sample" : "#all");
    this.update();
    this.root.scrollIntoView();
  }

  narrowTo(field, value) {
    if (this.inSample) this.setMode(false);
    super.narrowTo(field, value);
  }

  isLabelled(pair) {
    return this.labels.of(pair) !== undefined;
  }

  // A reader who sees the checker's verdict tends to copy it.
  isBlind(pair) {
    return this.inSample && !this.isLabelled(pair);
  }

  hasLabel(pair, wanted) {
    const label = this.labels.of(pair);
    if (wanted === "none") return label === undefined;
    if (wanted !== "disagrees") return label !== undefined && labelWords(label) === wanted;
    return Boolean(label) && pair.passes !== null && pair.passes !== (label === "supported");
  }

  find() {
    if (!this.inSample) {
      const wanted = this.form.elements.label.value;
      return wanted ? super.find().filter((pair) => this.hasLabel(pair, wanted)) : super.find();
    }
    this.pattern = null;
    const done = this.sample.findIndex((pair) => !this.isLabelled(pair));
    while (this.sampleSize < done) this.sampleSize += SAMPLE_STEP;
    return this.sample.slice(0, this.sampleSize);
  }

  describe() {
    return this.inSample ? `a random sample of ${counted(this.found.length, this.data.words.pair)}` : super.describe();
  }

  update() {
    super.update();
    this.form.hidden = this.inSample;
    this.root.querySelector(".sampling").hidden = !this.inSample;
    for (const mode of this.root.querySelectorAll(".modes button")) {
      mode.setAttribute("aria-pressed", this.inSample === (mode.name === "sample"));
    }
    if (this.inSample) this.goToUnlabelled();
    this.drawProgress();
  }

  extend() {
    super.extend();
    if (!this.inSample || !this.more.hidden) return;
    const left = this.sample.length - this.found.length;
    this.more.hidden = !left;
    this.more.textContent = `Add ${Math.min(left, SAMPLE_STEP)} to the sample`;
  }

  showMore() {
    if (!this.inSample || this.list.children.length < this.found.length) return super.showMore();
    this.sampleSize += SAMPLE_STEP;
    this.update();
    this.rowAt(this.place).focus();
  }

  // Only the sample's unbroken start counts for the corrected rate, so a gap is filled first.
  goToUnlabelled() {
    const place = this.found.findIndex((pair) => !this.isLabelled(pair));
    if (place >= 0) this.choose(place);
  }

  label(label) {
    const { pair } = this;
    if (!pair) return;
    this.history.push([pair, this.labels.inFile(pair)]);
    this.setLabel(pair, label);
    if (label === undefined) return;
    if (this.inSample) this.goToUnlabelled();
    else this.step(1);
    this.bringIntoView();
  }

  undo() {
    if (!this.history.length) return;
    const [pair, label] = this.history.pop();
    if (this.found.includes(pair)) this.choose(this.found.indexOf(pair));
    this.setLabel(pair, label);
    this.bringIntoView();
  }

  setLabel(pair, label) {
    this.labels.set(pair, label);
    for (const [place, each] of this.found.entries()) {
      if (each.id === pair.id) this.rowAt(place)?.replaceChildren(...this.rowParts(each));
    }
    this.drawDetail();
    const outcome = label === undefined ? "label removed" : labelWords(label);
    this.root.querySelector(".last").replaceChildren(isolated(pair.id), `: ${outcome}`);
    this.drawProgress();
  }

  drawProgress() {
    const rows = this.labels.lines().length;
    const download = this.root.querySelector(".download");
    download.disabled = !rows;
    download.textContent = rows ? `Download ${counted(rows, "label")}` : "Download labels";
    this.root.querySelector(".unkept").hidden = this.labels.isKept;
    if (!this.inSample) return;
    const done = this.found.filter((pair) => this.isLabelled(pair)).length;
    Object.assign(this.root.querySelector("progress"), { max: this.found.length, value: done });
    this.root.querySelector(".count").textContent = `${whole(done)} of ${whole(this.found.length)} labelled`;
    this.root.querySelector(".finished").hidden = done < this.found.length;
  }

  tagsOf(pair) {
    if (!this.isLabelled(pair)) return super.tagsOf(pair);
    const label = this.labels.of(pair);
    const source = this.labels.inFile(pair) === undefined ? "The log's own label" : "Your label";
    return [...super.tagsOf(pair), html("span", { class: "tag label", title: source }, `label: ${labelWords(label)}`)];
  }

  actions() {
    const current = this.labels.inFile(this.pair);
    const choices = LABELS.map(({ key, label, name }) => {
      const attributes = { name: key, "aria-pressed": label === current, "aria-keyshortcuts": key };
      // Pressing the chosen one again takes the label back.
      const action = () => this.label(label === current ? undefined : label);
      return button(attributes, action, name, html("kbd", { "aria-hidden": true }, key));
    });
    return [...choices, ...super.actions()];
  }
}
