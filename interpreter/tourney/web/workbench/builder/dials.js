// The dials. Each shows what the text says, and changes it by an edit.

import { byId, make, rebuild, show, write } from "../../dom.js";

export class Dials {
  element = byId("options");
  #typing = null; // The id of the dial that somebody is typing in, which must not be written over.

  constructor(draft) {
    this.draft = draft;
    this.element.oninput = (event) => this.#input(event);
    // A number box would drop a decimal comma, and make 25 of 2,5.
    this.element.addEventListener("beforeinput", (event) => {
      if (event.target.type !== "number" || event.data !== ",") return;
      event.preventDefault();
      document.execCommand("insertText", false, ".");
    });
  }

  #input({ target, inputType }) {
    const { id } = target.dataset;
    const typed = /^(insertText|insertFromPaste|insertComposition|delete)/.test(inputType);
    const set = (value, run = null) => this.draft.edit({ action: "set", path: JSON.parse(id), value }, run);
    this.#typing = typed ? id : null;
    if (target.type === "checkbox") set(target.checked ? "yes" : "no");
    else if (target.type !== "number" || target.value) set(target.value, this.#typing);
    // Deleting 125 passes through 12 and 1. Those values were not chosen, and must not be kept.
    else if (this.draft.inRun(id)) this.draft.undo(this.draft.past, []);
  }

  // Lets every dial be updated from the text again.
  release() {
    this.#typing = null;
  }

  render(options) {
    const outline = ({ id, group, title, about, kind, choices, step }) => [id, group, title, about, kind, choices, !step];
    rebuild(this.element, options?.map(outline) ?? null, () => (options ? dials(options) : []));
    for (const control of this.element.querySelectorAll("input, select")) {
      const { id, path, value, was, problem, step, range } = options.find((option) => option.id === control.dataset.id);
      const pending = this.draft.edits.filter((edit) => edit.action === "set" && `${edit.path}` === `${path}`).at(-1);
      const row = control.closest(".option");
      if (step) Object.assign(control, { step, min: range[0], max: range[1] });
      if (id !== this.#typing) show(control, pending?.value ?? value);
      control.setAttribute("aria-invalid", Boolean(problem));
      row.classList.toggle("changed", was !== null);
      row.classList.toggle("error", Boolean(problem));
      write(row.querySelector(".fault"), problem);
      write(row.querySelector(".was"), was === null ? "" : `Was ${was || "empty"}`);
    }
  }
}

function dials(options) {
  if (!options.length) return [make("p", { className: "dim" }, "These rules have no dials.")];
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
