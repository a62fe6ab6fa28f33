// Opening a rule file, or starting one.

import { askForText, notify } from "../../dialogs.js";
import { byId } from "../../dom.js";
import { pick } from "../shared/picker.js";
import { mayReplace, offerUndo, reasonFor } from "../state/saving.js";
import { ask, link } from "../state/server.js";
import { answers, known, rules, rulesTitle, view } from "../state/state.js";

const LONG_WAIT = 600;
const SUGGESTED = { contest: "My contest", challenge: "My challenge", festival: "Our festival" };

// Who was picked for the odds, and their figures, mean nothing under other rules.
rules.setting = {
  keep: () => ({ seats: view.seats, renames: view.renames, title: view.title }),
  restore(kept) {
    Object.assign(view, kept ?? { seats: [], renames: [], title: "" });
    if (kept) notify(`${rulesTitle()} is open again.`);
    Object.assign(known, { form: null, seating: null });
    for (const answer of answers) answer.forget();
  },
};

// Puts rules, as the `open` job gives them, in place of those that are open. True unless the GM says no.
export async function takeRules(opened, { precious = false, title = "" } = {}) {
  rules.controls.release();
  const before = rulesTitle();
  if (!(await mayReplace(rules, before))) return false;
  const unsaved = rules.atRisk;
  // The rules that the page begins on by itself are nothing to go back to.
  const untouched = !(view.chosen || unsaved || rules.disk || rules.past.length);
  rules.replace({ ...opened, notice: "" }, precious);
  if (untouched) rules.past = [];
  Object.assign(view, { title, chosen: true });
  const words = [unsaved && `Closed ${before} without saving.`, opened.notice].filter(Boolean).join(" ");
  if (unsaved) offerUndo(rules, words);
  else if (words) notify(words);
  link.changed();
  return true;
}

let latest = null;

// True if it was opened. Of two that are asked for at once, only the later is.
export async function openRules({ how, file, value = "", title = value }) {
  const request = { how, file, value };
  latest = request;
  const stillWaiting = () => latest === request;
  const slow = setTimeout(() => notify("Opening it…", { holds: stillWaiting }), LONG_WAIT);
  const reply = await ask("open", request);
  clearTimeout(slow);
  if (!stillWaiting()) return false;
  latest = null;
  link.changed();
  if (reply.text !== undefined) return takeRules(reply, { title });
  notify(`That could not be opened: ${reasonFor(reply)}`, { bad: true });
  return false;
}

// The choice with the name that the GM gives it, if it is of a kind that needs one. Null if they cancel.
export async function named(choice) {
  if (!["new", "copy"].includes(choice.how)) return choice;
  const heading = choice.how === "copy" ? `A new contest, starting from ${choice.title}` : `A new ${choice.file}`;
  const value = await askForText(heading, "What is it called?", "Create it", SUGGESTED[choice.file] ?? SUGGESTED.contest);
  return value && { ...choice, value, title: value };
}

// True if any were opened.
export async function pickRules() {
  const found = await ask("list");
  if (!found.rules) notify(reasonFor(found), { bad: true });
  const choice = found.rules && (await pick("Open rules", found.rules));
  return Boolean(choice) && openRules(choice);
}

byId("open-rules").onclick = pickRules;
