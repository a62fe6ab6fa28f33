// The edits that the builder's controls make, and what the page does once each is written.

import { choose, notify } from "../../dialogs.js";
import { told } from "../../dom.js";
import { offerUndo } from "../state/saving.js";
import { ask } from "../state/server.js";
import { noteRename, ofRules, rules } from "../state/state.js";
import { askName } from "./dialogs.js";
import { idOf, isRearranging, isWithin, show, shown, wantFocus } from "./state.js";

let awaited = null; // What is to be done with the path that the latest edit makes.
let lastAmount = null; // The path of the last amount that was typed in. Any dice in it become a roll once it is left.

// `value` is what its field shows, and `written` what the rules get. Typing in one field is undone as one.
export function set(path, value, written, isTyped = false) {
  const id = idOf(path);
  shown.typed.set(id, value);
  shown.added.add(id);
  shown.typing = isTyped ? id : null;
  shown.held = null;
  shown.revision += 1;
  rules.edit({ action: "set", path, value: written }, isTyped ? id : null);
}

export function noteAmount(path) {
  lastAmount = path;
}

// For Enter in an amount, whose dice may have been typed in the text.
export function finishAmount(path, hasDice) {
  if (hasDice && !rules.inRun(idOf(path))) rules.edit({ action: "roll", path });
  release();
}

// As `set`, but the edit waits until the field is left.
export function hold(path, value, written) {
  shown.typed.set(idOf(path), value);
  show({ typing: idOf(path), held: { path, value, written } });
}

// Finishes what is being typed, and lets every field be drawn from the rules again.
export function release() {
  const { held } = shown;
  if (held) set(held.path, held.value, held.written);
  if (lastAmount && rules.inRun(idOf(lastAmount))) rules.amend({ action: "roll", path: lastAmount });
  shown.typing = null;
  rules.endRun();
  // Nothing may be redrawn while the focus is on its way to another control.
  setTimeout(show);
}

// `role` names the control that is to have the focus, of the thing that the edit makes.
export function rearrange(edit, role = "") {
  awaited = { edit, role, from: document.activeElement };
  rules.edit(edit);
}

export function add(path, name, before = null) {
  rearrange({ action: "add", path, name, value: null, before }, "first");
}

export function move(path, into, before, role) {
  if (!isRearranging()) rearrange({ action: "move", path, into, before }, role);
}

// `names` are those of the thing and its neighbours, and `by` is -1 or 1.
export function shift(path, names, by, role) {
  const others = names.filter((name) => name !== path.at(-1));
  move(path, path.slice(0, -1), others[names.indexOf(path.at(-1)) + by] ?? null, role);
}

export function duplicate(path) {
  if (!isRearranging()) rearrange({ action: "duplicate", path }, "");
}

export async function rename({ path, title }, picksAt = null) {
  const name = await askName({ heading: `Rename ${title}`, verb: "Rename", name: path.at(-1), picksAt });
  if (!name || name === path.at(-1)) return;
  noteRename(path.at(-1), name);
  rearrange({ action: "rename", path, name }, "");
}

let isRemoving = false;

// The second click of a double click would fall on whatever had taken the thing's place.
export async function remove({ path, title }, event = {}) {
  if (event.detail > 1 || isRemoving || isRearranging()) return;
  isRemoving = true;
  const { uses = [], leftovers = [] } = await ask("uses", { ...ofRules(), path });
  const warning = ["These use it, and would need mending:", ...uses.map((use) => `• ${use}`)].join("\n");
  const isAgreed = !uses.length || (await choose(`Remove ${title}?`, ["Remove it"], warning));
  isRemoving = false;
  if (!isAgreed) return;
  rearrange({ action: "remove", path });
  wantFocus([path.slice(0, -1), path.slice(0, -2), path.slice(0, -3)], "add");
  const opened = shown.opened.filter((each) => !isWithin(each, path));
  shown.opened = [...opened, path.slice(0, -1)];
  const others = leftovers.length ? `, and what only it used: ${leftovers.join(", ")}` : "";
  offerUndo(rules, `Removed ${title}${others}.`);
  show();
}

export function putBack(path) {
  shown.typed.delete(idOf(path));
  rearrange({ action: "restore", path }, "");
}

export function unset({ path, title, is_set }, event) {
  if (event.detail > 1) return;
  const id = idOf(path);
  const hasValue = is_set || shown.typed.has(id);
  if (hasValue) rules.edit({ action: "set", path, value: null });
  shown.added.delete(id);
  shown.typed.delete(id);
  wantFocus([path.slice(0, -1)], "add");
  if (hasValue) offerUndo(rules, `Removed “${title}”.`);
  show();
}

// Takes in the check that has written the edits.
export function written({ made, refused = [] }) {
  const { edit, role, from } = awaited ?? {};
  awaited = null;
  if (refused.length) {
    const words = refused.map((problem) => told({ ...problem, severity: "" })).join("\n");
    const before = rules.past.at(-1);
    notify(words, { bad: true, holds: () => rules.past.at(-1) === before });
  }
  if (!made || !edit || refused.length) return;
  if (edit.action === "move" || edit.action === "rename") {
    const followed = (path) => (isWithin(path, edit.path) ? [...made, ...path.slice(edit.path.length)] : path);
    shown.opened = shown.opened.map(followed);
  } else if (edit.action === "line" || edit.action === "restore") {
    shown.opened = [...shown.opened, made];
  } else {
    shown.opened = [made]; // A new card has the room to itself.
  }
  shown.wanted = { paths: [made], role, from };
}
