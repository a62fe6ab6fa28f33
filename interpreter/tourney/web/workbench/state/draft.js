// A file being worked on: its text, its history, and whether it matches the disk.

import { ask, link } from "./server.js";

const KEPT = ["name", "text", "edits", "opened", "blank", "disk", "sent"];
const LONGEST_HISTORY = 500;

export class Draft {
  name = "";
  text = "";
  edits = []; // Changes in the builder that the server has yet to write into the text.
  opened = ""; // The text as it was opened.
  blank = ""; // Text that need not be saved, such as a new file's starting text, or null.
  disk = null; // The name, text and version last read or saved, and the version last `seen` there.
  sent = null; // The name and request of a save that has had no answer.
  controls = null; // What edits it on the page. Their `release` finishes anything that is half typed.
  past = [];
  future = [];
  openings = 0; // How often it has become another file.
  #run = null;
  #saves = Promise.resolve();
  #saving = 0;
  #said = null;

  constructor(job, suffixes, request) {
    Object.assign(this, { job, suffixes, request });
  }

  get kept() {
    return Object.fromEntries(KEPT.map((key) => [key, this[key]]));
  }

  restore(kept) {
    Object.assign(this, kept, { past: [], future: [], openings: this.openings + 1 });
    this.#run = this.#said = null;
  }

  open({ name, text, version, notice }, precious = false) {
    text = text.replaceAll(/\r\n?/g, "\n");
    const disk = version ? { name, text, version, seen: version } : null;
    this.restore({ name, text, edits: [], opened: text, blank: precious ? null : text, disk, sent: null });
    if (notice) this.say(notice);
  }

  // The name that is typed, with the usual ending if it has none that fits.
  get file() {
    const name = this.name.trim() || "untitled";
    return this.suffixes.some((suffix) => name.toLowerCase().endsWith(suffix)) ? name : name + this.suffixes[0];
  }

  get atRisk() {
    if (this.disk && this.disk.seen !== this.disk.version) return true;
    return this.edits.length > 0 || this.text !== (this.disk ? this.disk.text : this.blank);
  }

  get #now() {
    return { text: this.text, edits: this.edits };
  }

  // Changes that follow one another in the same `run` are undone together.
  change(next, run = null) {
    if (run === null || run !== this.#run) this.past = [...this.past.slice(-LONGEST_HISTORY), this.#now];
    Object.assign(this, next, { future: [] });
    this.#run = run;
    link.changed();
  }

  // A value that is set again takes the place of the edit just before, so that typing sends only one.
  edit(edit, run = null) {
    const setting = ({ action, path }) => action === "set" && JSON.stringify(path);
    const replaces = setting(edit) && setting(edit) === setting(this.edits.at(-1) ?? {});
    const earlier = replaces ? this.edits.slice(0, -1) : this.edits;
    this.change({ edits: [...earlier, { ...edit, text: this.text }] }, run);
  }

  // An edit that is undone together with the change before it.
  amend(edit) {
    this.edits = [...this.edits, { ...edit, text: this.text }];
  }

  inRun(run) {
    return this.#run === run;
  }

  endRun() {
    this.#run = null;
  }

  undo(from = this.past, to = this.future) {
    if (!from.length) return;
    to.push(this.#now);
    Object.assign(this, from.pop());
    this.#run = null;
    link.changed();
  }

  redo() {
    this.undo(this.future, this.past);
  }

  get #key() {
    return JSON.stringify([this.file, this.text, this.edits]);
  }

  // The message is shown until the name or the text changes.
  say(words, more = {}) {
    this.#said = { key: this.#key, words, ...more };
  }

  get status() {
    const here = this.disk?.name === this.file;
    const said = this.#said?.key === this.#key ? this.#said : {};
    if (this.#saving) return { words: "Saving…" };
    if (said.bad) return said;
    if (here && this.disk.seen !== this.disk.version) {
      return { words: `Not saved: ${this.file} has been ${this.disk.seen ? "changed elsewhere" : "moved or deleted"}.`, bad: true };
    }
    const saved = here && !this.atRisk;
    return { words: `${saved ? `Saved ${this.file}.` : "Not saved."} ${said.words ?? ""}`.trim(), good: saved };
  }

  save(replacing) {
    this.#inTurn(async () => {
      await this.#traceLastSave();
      await this.#save(replacing);
    });
  }

  traceLastSave() {
    if (this.sent) this.#inTurn(() => this.#traceLastSave());
  }

  // Saves run one at a time, so that each knows the version that the last one wrote.
  #inTurn(save) {
    this.#saving += 1;
    link.changed();
    this.#saves = this.#saves.then(async () => {
      await save();
      this.#saving -= 1;
      link.changed();
    });
  }

  get saving() {
    return this.#saving > 0;
  }

  // A save whose answer was lost, as in a reload, may have reached the disk. It must not look like somebody else's change.
  async #traceLastSave() {
    if (!this.sent) return;
    const { name, request } = this.sent;
    const { text, version, down } = await ask(`trace-${this.job}`, request);
    if (version) {
      this.disk = { name, text, version, seen: version };
      this.#said = null;
    }
    if (!down) this.sent = null;
  }

  async #save(replacing) {
    const [name, key, request] = [this.file, this.#key, this.request()];
    const known = this.disk?.name === name ? this.disk.version : "";
    this.sent ??= { name, request };
    link.changed();
    const reply = await ask(this.job, { ...request, version: replacing ?? known });
    if (!reply.down) this.sent = null;
    if (reply.version) {
      this.disk = { name, text: reply.text, version: reply.version, seen: reply.version };
      if (key === this.#key) Object.assign(this, { text: reply.text, edits: [] });
      return void (this.#said = null);
    }
    const fault = reply.problems?.find((problem) => problem.severity === "error")?.message ?? reply.refusal;
    const taken = `${name} ${known ? "has been changed elsewhere" : "exists already"}. Give another name, or replace it.`;
    this.say(`Not saved: ${reply.conflict ? taken : fault}`, { bad: true, conflict: reply.conflict });
  }
}
