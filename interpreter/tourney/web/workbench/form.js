// The dials and the tables. Each control shows what the text says, and changes it by an edit.

import { byId, make, rebuild, show, write } from "../dom.js";
import { link } from "./server.js";

export class Form {
  element = byId("form");
  #typing = null; // The id of the control that somebody is typing in, which must not be written over.
  #unfinished = null; // The id and value of a cell whose edit is held until it loses the focus.
  #rebuilding = false;

  constructor(draft) {
    this.draft = draft;
    this.element.oninput = (event) => this.#input(event);
    this.element.onchange = ({ target }) => target.closest("table") && !this.#rebuilding && this.release();
    this.element.addEventListener("toggle", () => link.changed(), true);
    this.element.addEventListener("focusout", () => this.#rebuilding || this.release());
    // A number box would drop a decimal comma, and make 25 of 2,5.
    this.element.addEventListener("beforeinput", (event) => {
      if (event.target.type !== "number" || event.data !== ",") return;
      event.preventDefault();
      document.execCommand("insertText", false, ".");
    });
  }

  get unfinished() {
    return this.#unfinished !== null;
  }

  #input({ target, inputType }) {
    const { id } = target.dataset;
    const typed = /^(insertText|insertFromPaste|insertComposition|delete)/.test(inputType);
    this.#typing = typed ? id : null;
    // These edits wait: a half-typed heading may match another row, and an empty cell may remove its column.
    this.#unfinished = target.matches("th input") || (target.matches("td input") && !target.value) ? [id, target.value] : null;
    if (this.#unfinished) link.changed();
    else if (target.type === "checkbox") this.draft.edit(id, target.checked ? "yes" : "no");
    else if (target.type !== "number" || target.value) this.draft.edit(id, target.value, typed ? id : null);
    // Deleting 125 passes through 12 and 1. Those values were not chosen, and must not be kept.
    else if (this.draft.inRun(id)) this.draft.undo(this.draft.past, []);
  }

  // Commits the cell that is being typed in, and lets every control be updated from the text again.
  release() {
    const unfinished = this.#unfinished;
    this.#typing = this.#unfinished = null;
    this.draft.endRun();
    if (unfinished) this.draft.edit(...unfinished);
    // Nothing may be rebuilt while the focus is moving to another control.
    else setTimeout(link.changed);
  }

  render(form, readable) {
    this.element.disabled = !readable;
    const { options = [], tables = [] } = form ?? {};
    const outline = ({ id, group, title, about, kind, choices, step }) => [id, group, title, about, kind, choices, !step];
    this.#rebuilding = true;
    rebuild(byId("options"), form && options.map(outline), () => (form ? dials(options) : []));
    const ids = (table) => ({ ...table, rows: table.rows.map((row) => row.map(({ id, fixed, value }) => [id, fixed && value])) });
    const open = [...byId("tables").querySelectorAll("[open]")].map((each) => each.dataset.title);
    rebuild(byId("tables"), tables.map(ids), () => tables.map((table) => this.#table(table, open.includes(table.title))));
    this.#rebuilding = false;
    const known = new Map([...options, ...tables.flatMap((table) => table.rows.flat())].map((each) => [each.id, each]));
    for (const control of this.element.querySelectorAll("input, select")) {
      const { value = "", was = null, changed, problem = "", step, range } = known.get(control.dataset.id) ?? {};
      const pending = this.draft.edits.find((edit) => edit.id === control.dataset.id);
      const holder = control.closest(".option, td, th");
      if (step) Object.assign(control, { step, min: range[0], max: range[1] });
      const filling = control === document.activeElement && !control.value && holder.matches("td");
      if (control.dataset.id !== this.#typing) show(control, pending?.value ?? value);
      // A new row starts as a copy, which typing replaces.
      if (filling) control.select();
      if (!holder.matches(".option")) control.size = Math.max(control.value.length, control.placeholder.length, 2);
      control.setAttribute("aria-invalid", Boolean(problem));
      holder.classList.toggle("changed", Boolean(changed) || was !== null);
      holder.classList.toggle("error", Boolean(problem));
      write(holder.querySelector(".fault"), problem);
      if (holder.matches(".option")) write(holder.querySelector(".was"), was === null ? "" : `Was ${was || "empty"}`);
    }
    for (const each of byId("tables").querySelectorAll("[open] .sliding")) each.previousSibling.hidden = each.scrollWidth <= each.clientWidth;
  }

  #table({ title, about, columns, rows, more }, open) {
    const box = (id, label, placeholder = "") => [
      make("input", { "data-id": id, "aria-label": `${title}, ${label}`, placeholder, spellcheck: false }),
      make("small", { className: "fault" }),
    ];
    const body = rows.map(([heading, ...cells], number) => {
      const row = heading.fixed ? heading.value.replaceAll("_", " ") : `row ${number + 1}`;
      const onclick = () => this.draft.edit(heading.id, "");
      return make(
        "tr",
        {},
        make("th", { scope: "row" }, ...(heading.fixed ? [row] : box(heading.id, `heading of ${row}`))),
        ...cells.map(({ id }, at) => make("td", {}, ...box(id, [row, columns[at]].filter(Boolean).join(", ")))),
        more.length > 0 && make("td", { className: "remove" }, make("button", { type: "button", onclick, "aria-label": `Remove ${row} of ${title}` }, "×")),
      );
    });
    const headings = columns.some(Boolean) && make("tr", {}, make("td", {}), ...columns.map((each) => make("th", { scope: "col" }, each)));
    const [first, ...rest] = more;
    const coming = rest.map((id, at) => make("td", {}, ...box(id, ["new row", columns[at]].filter(Boolean).join(", "))));
    const adding = first && make("tr", {}, make("th", { scope: "row" }, ...box(first, "heading of a new row", "New row")), ...coming);
    return make(
      "details",
      { open, "data-title": title },
      make("summary", {}, title),
      about && make("p", { className: "note" }, about),
      make("p", { className: "note", hidden: true }, make("b", {}, "Slide it sideways for more columns →")),
      make("div", { className: "sliding" }, make("table", {}, headings && make("thead", {}, headings), make("tbody", {}, ...body, adding))),
    );
  }
}

function dials(options) {
  if (!options.length) return [make("p", { className: "dim" }, "These rules have no options.")];
  return options.flatMap((option, number) => {
    const settings = { id: `option-${number}`, "data-id": option.id, "aria-describedby": `about-${number}` };
    const type = option.kind === "yes/no" ? "checkbox" : option.step ? "number" : "text";
    const control =
      option.kind === "label"
        ? make("select", settings, ...option.choices.map((choice) => new Option(choice.replaceAll("_", " "), choice)))
        : make("input", { ...settings, type, spellcheck: false, autocomplete: "off" });
    const row = make(
      "div",
      { className: `option${["text", "list"].includes(option.kind) ? " long" : ""}` },
      make("label", { htmlFor: control.id }, option.title),
      control,
      make("small", { id: `about-${number}`, className: "dim about" }, option.about),
      make("small", { className: "was" }),
      make("small", { className: "fault" }),
    );
    return option.group && option.group !== options[number - 1]?.group ? [make("h3", {}, option.group), row] : [row];
  });
}
