// A draft in which opening another file is one more step of the history, so that Undo brings the first back.

import { Draft } from "./draft.js";
import { link } from "./server.js";

export class ReopenableDraft extends Draft {
  // What else on the page belongs to one file. `restore` is given what `keep` gave, or nothing for a new file.
  setting = { keep: () => null, restore: () => {} };

  get #whole() {
    return { file: this.kept, setting: this.setting.keep() };
  }

  // As `open`, but it can be undone.
  replace(opened, precious = false) {
    const past = [...this.past, this.#whole];
    this.open(opened, precious);
    this.past = past;
    this.setting.restore();
    link.changed();
  }

  undo(from = this.past, to = this.future) {
    if (!from.at(-1)?.file) return super.undo(from, to);
    // A save that is under way would be credited to the wrong file.
    if (this.saving) return;
    const { past, future } = this;
    const { file, setting } = from.pop();
    to.push(this.#whole);
    this.restore(file);
    Object.assign(this, { past, future });
    this.setting.restore(setting);
    link.changed();
  }
}
