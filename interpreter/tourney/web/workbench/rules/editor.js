// The rule file's text, coloured, with its problems marked at their lines, and words offered as one types.

import { byId, make, rebuild, told } from "../../dom.js";
import { Answer, ask } from "../state/server.js";

const RUN_PAUSE = 1000;
const COLOUR_PAUSE = 60;

export class Editor {
  text = byId("rules");
  mirror = byId("rules-mirror");
  offers = byId("offers");
  #offered = null;
  #typedAt = 0;
  #isShown = false;
  #coloured = new Map(); // The spans of each line, by its text, so that they outlast a change elsewhere.
  colours = new Answer("colours", () => (this.#isShown ? { text: this.draft.text } : null), {
    delay: COLOUR_PAUSE,
    accept: ({ lines = [] }) => {
      this.#coloured = new Map(this.draft.text.split("\n").map((line, at) => [line, lines[at]]));
    },
  });

  constructor(draft) {
    this.draft = draft;
    this.text.oninput = (event) => this.#typed(event);
    this.text.onkeydown = (event) => this.#pressed(event);
    this.text.onkeyup = this.text.onfocus = () => this.#follow();
    this.text.onclick = this.text.onblur = () => this.#offer(null);
  }

  #typed({ inputType, data, timeStamp }) {
    // Text of several lines that is put in at once, as by dictation, raises an event for each line.
    if (this.text.value === this.draft.text) return;
    const plain = inputType === "insertText" && data?.length === 1;
    if (timeStamp - this.#typedAt > RUN_PAUSE) this.draft.endRun();
    this.#typedAt = timeStamp;
    const together = plain || /^deleteContent|Composition/.test(inputType);
    this.draft.change({ text: this.text.value }, together ? inputType : null);
    this.#offer(null);
    if (plain && /\w/.test(data)) this.#complete();
  }

  async #complete() {
    const { value, selectionStart: at } = this.text;
    const { typed, offers } = await ask("complete", { name: this.draft.file, text: value.slice(0, at), value: value.slice(at) });
    const unmoved = this.text.value === value && this.text.selectionStart === at && document.activeElement === this.text;
    if (unmoved && offers?.length) this.#offer({ from: at - typed.length, at, offers, picked: -1 });
  }

  #offer(offered) {
    this.#offered = offered;
    const items = (offered?.offers ?? []).map(([word, about], number) => {
      const onpointerdown = (event) => {
        event.preventDefault();
        this.#take(number);
      };
      const settings = { id: `offer-${number}`, role: "option", "aria-selected": number === offered.picked, onpointerdown };
      return make("li", settings, make("code", {}, word), make("small", {}, about));
    });
    this.offers.replaceChildren(...items);
    this.offers.hidden = !offered;
    if (offered?.picked >= 0) this.text.setAttribute("aria-activedescendant", `offer-${offered.picked}`);
    else this.text.removeAttribute("aria-activedescendant");
    const line = this.#follow();
    if (offered && line) this.offers.style.top = `${line.offsetTop + line.offsetHeight - this.mirror.closest(".editor").scrollTop}px`;
  }

  #take(number) {
    const { from, at, offers } = this.#offered;
    this.text.setRangeText(offers[number][0], from, at, "end");
    this.draft.change({ text: this.text.value });
    this.#offer(null);
  }

  // Enter takes an offer only once one has been picked, so that it can still end a line.
  #pressed(event) {
    const offered = this.#offered;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (event.key === "Enter" && !(offered?.picked >= 0)) return this.#newLine(event);
    if (!offered) return;
    if (step) this.#offer({ ...offered, picked: Math.min(Math.max(offered.picked + step, 0), offered.offers.length - 1) });
    else if ((event.key === "Tab" && !event.shiftKey) || event.key === "Enter") this.#take(Math.max(offered.picked, 0));
    else if (event.key === "Escape") this.#offer(null);
    else return void (/^(Arrow|Home|End|Page)/.test(event.key) && this.#offer(null));
    event.preventDefault();
  }

  // A new line is indented like the one above, or more if that ends in a colon.
  #newLine(event) {
    const line = this.text.value.slice(0, this.text.selectionStart).split("\n").at(-1);
    const indent = line.trim() ? line.match(/^ */)[0] + (/^[^#]*: *$/.test(line) ? "  " : "") : "";
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  }

  render(problems, failed, isShown) {
    if (this.text.value !== this.draft.text) this.#replace(this.draft.text);
    this.text.setAttribute("aria-invalid", failed);
    this.#isShown = isShown;
    if (!isShown) return;
    const own = problems.filter((problem) => problem.file === this.draft.file);
    const { fresh, reply } = this.colours;
    const drawLine = (line, at) => {
      // The line that is being typed in keeps the spans that it had.
      const spans = (!fresh && this.#coloured.get(line)) || reply?.lines?.[at] || [];
      return marked(line, spans, own.filter((problem) => problem.line === at + 1));
    };
    rebuild(this.mirror, [this.draft.text, own, fresh], () => this.draft.text.split("\n").map(drawLine));
    this.text.scrollTo(0, 0);
    this.colours.refresh();
    this.#follow();
  }

  // The cursor stays with the words that it was in, or goes to the end of what has changed.
  #replace(text) {
    const old = this.text.value;
    let [start, end] = [0, 0];
    while (start < old.length && old[start] === text[start]) start += 1;
    while (end < Math.min(old.length, text.length) - start && old.at(-1 - end) === text.at(-1 - end)) end += 1;
    const inside = this.text.selectionStart >= start && this.text.selectionStart <= old.length - end;
    this.text.setRangeText(text.slice(start, text.length - end), start, old.length - end, inside ? "end" : "preserve");
    this.#offer(null);
  }

  // Shows the message of the line that the cursor is on, and gives that line.
  #follow() {
    const line = this.mirror.children[this.text.value.slice(0, this.text.selectionStart).split("\n").length - 1];
    this.mirror.querySelector(".current")?.classList.remove("current");
    if (line?.className && !this.#offered) line.classList.add("current");
    return line;
  }

  goTo({ line, column, end_column }) {
    const lines = this.text.value.split("\n");
    const before = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    const offset = (column) => before + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
    this.text.setSelectionRange(offset(column), offset(end_column));
    this.text.focus({ preventScroll: true });
    this.mirror.children[line - 1]?.scrollIntoView({ block: "center" });
  }
}

// The letters of `line` from `from` up to `to`, in their colours.
function coloured(line, spans, from = 0, to = Infinity) {
  const letters = [...line].slice(0, to);
  const pieces = [];
  let done = from;
  for (const [className, start, end] of spans.filter(([, first, last]) => last > from && first < to)) {
    const begins = Math.max(start, done);
    pieces.push(letters.slice(done, begins).join(""), make("span", { className: `is-${className}` }, letters.slice(begins, end).join("")));
    done = end;
  }
  return [...pieces, letters.slice(done).join("")];
}

function marked(line, spans, problems) {
  const first = problems.find((problem) => problem.severity === "error") ?? problems[0];
  if (!first) return make("div", {}, ...coloured(line, spans));
  const part = (from, to) => coloured(line, spans, from, to);
  const [start, end] = [first.column - 1, first.end_column - 1];
  const callout = make("span", { className: "callout" }, problems.map(told).join("\n"));
  return make("div", { className: first.severity }, ...part(0, start), make("u", {}, ...part(start, end)), ...part(end), callout);
}
