// The dials and the tables. Each control shows what the text says, and changes it by an edit.

import { byId, make, rebuild, show, write } from "./dom.js";
import { link } from "./server.js";

export class Form {
  element = byId("form");
  #typing = null; // The control that holds what somebody is typing, which must not be written over.

  constructor(draft) {
    this.draft = draft;
    this.element.oninput = (event) => this.#input(event);
    this.element.onchange = ({ target }) => target.closest("table") && this.#commit(target);
    this.element.addEventListener("focusout", () => this.release());
    // A number box would drop a decimal comma, and make 25 of 2,5.
    this.element.addEventListener("beforeinput", (event) => {
      if (event.target.type !== "number" || event.data !== ",") return;
      event.preventDefault();
      document.execCommand("insertText", false, ".");
    });
  }

  // A table's cell counts once it is left, since half a heading may be another row's.
  #input({ target, inputType }) {
    const { id } = target.dataset;
    const typed = /^(insertText|insertFromPaste|insertComposition|delete)/.test(inputType);
    this.#typing = typed ? target : null;
    if (target.closest("table")) return;
    if (target.type === "checkbox") this.draft.edit(id, target.checked ? "yes" : "no");
    else if (target.type !== "number" || target.value) this.draft.edit(id, target.value, typed ? id : null);
    // Whatever was passed on the way to an empty box was chosen by nobody.
    else if (this.draft.inRun(id)) this.draft.undo(this.draft.past, []);
  }

  #commit(cell) {
    this.#typing = null;
    this.draft.edit(cell.dataset.id, cell.value);
  }

  // Takes in a cell that is still being typed, and lets every control follow the text again.
  release() {
    const typing = this.#typing;
    this.#typing = null;
    this.draft.endRun();
    if (typing?.closest("table") && typing.value !== typing.dataset.shown) this.#commit(typing);
    // While the focus is on its way, nothing may be rebuilt under it.
    else setTimeout(link.changed);
  }

  render(form, readable) {
    this.element.disabled = !readable;
    const { options = [], tables = [] } = form ?? {};
    const outline = ({ id, group, title, about, kind, choices, step }) => [id, group, title, about, kind, choices, !step];
    rebuild(byId("options"), form && options.map(outline), () => (form ? dials(options) : []));
    const ids = (table) => ({ ...table, rows: table.rows.map((row) => row.map(({ id, fixed, value }) => [id, fixed && value])) });
    const open = [...byId("tables").querySelectorAll("[open]")].map((each) => each.dataset.title);
    rebuild(byId("tables"), tables.map(ids), () => tables.map((table) => this.#table(table, open.includes(table.title))));
    const known = new Map([...options, ...tables.flatMap((table) => table.rows.flat())].map((each) => [each.id, each]));
    for (const control of this.element.querySelectorAll("input, select")) {
      const { value = "", was = null, changed, problem = "", step, range } = known.get(control.dataset.id) ?? {};
      const pending = this.draft.edits.find((edit) => edit.id === control.dataset.id);
      const holder = control.closest(".option, td, th");
      if (step) Object.assign(control, { step, min: range[0], max: range[1] });
      if (control !== this.#typing) show(control, (control.dataset.shown = pending?.value ?? value));
      control.setAttribute("aria-invalid", Boolean(problem));
      holder.classList.toggle("changed", Boolean(changed) || was !== null);
      holder.classList.toggle("error", Boolean(problem));
      write(holder.querySelector(".fault"), problem);
      if (holder.matches(".option")) write(holder.querySelector(".was"), was === null ? "" : `Was ${was || "empty"}`);
    }
  }

  #table({ title, about, columns, rows, more }, open) {
    const box = (id, label, placeholder = "") => [
      make("input", { "data-id": id, "aria-label": `${title}, ${label}`, placeholder, spellcheck: false, size: 1 }),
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
        more && make("td", { className: "remove" }, make("button", { type: "button", onclick, "aria-label": `Remove ${row} of ${title}` }, "×")),
      );
    });
    const headings = columns.some(Boolean) && make("tr", {}, make("td", {}), ...columns.map((each) => make("th", { scope: "col" }, each)));
    const adding = more && make("tr", {}, make("th", { scope: "row" }, ...box(more, "heading of a new row", "New row")));
    return make(
      "details",
      { open, "data-title": title },
      make("summary", {}, title),
      about && make("p", { className: "note" }, about),
      make("table", {}, headings && make("thead", {}, headings), make("tbody", {}, ...body, adding)),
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
