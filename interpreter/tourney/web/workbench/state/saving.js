// The name, Save and Undo of each draft, their keys, and following changes on the disk.

import { choose, notify } from "../../dialogs.js";
import { byId, show, write } from "../../dom.js";
import { currentRoom } from "../rooms.js";
import { ask, link, pause } from "./server.js";
import { drafts, ofRules, roster, rules, rulesTitle } from "./state.js";

export const DISK_PAUSE = 2000;

// True if another file may take the draft's place. If that would drop any work, it asks, and offers to save.
export async function mayReplace(draft, title = draft.file) {
  await saved(draft);
  if (!draft.atRisk) return true;
  const [keep, drop] = ["Save first", "Go on without saving"];
  const answer = await choose(`${title} has changes that are not saved`, [keep, drop], "If you go on without saving, Undo brings them back until you leave the page.");
  if (answer !== keep) return answer === drop;
  draft.save();
  await saved(draft);
  if (draft.atRisk) notify(draft.status.words, { bad: true });
  return !draft.atRisk;
}

async function saved(draft) {
  while (draft.saving) await pause(20);
}

// Call it just after a change to the draft. The notice goes once that is no longer what Undo would take back.
export function offerUndo(draft, words) {
  const before = draft.past.at(-1);
  notify(words, { undo: () => draft.undo(), holds: () => draft.past.at(-1) === before });
}

export function reasonFor(reply) {
  const faults = (reply.problems ?? []).filter((problem) => problem.severity === "error").slice(0, 3);
  const sentences = faults.map(({ message, hint }) => `${[message, ...hint.split("\n")].filter(Boolean).join("; ")}.`);
  return sentences.join(" ") || reply.refusal;
}

export function refuse(draft, reply) {
  draft.say(`That could not be done: ${reasonFor(reply)}`, { bad: true });
  link.changed();
}

const DRAFT_IN = { rules, entrants: roster, run: rules, play: rules };
const draftOnShow = () => DRAFT_IN[currentRoom()];

// A start that nobody has touched is not worth saving, so nothing is said of that.
function statusOf(draft) {
  if (draft.controls.unfinished) return { words: "Not saved." };
  const { status } = draft;
  const untouched = !draft.disk && !draft.atRisk && !status.bad;
  return untouched ? { words: status.words.replace(/^Not saved\. ?/, "") } : status;
}

export function renderSaving() {
  write(byId("rules-open"), rulesTitle());
  write(byId("roster-open"), "Entrants");
  for (const [id, draft] of Object.entries(drafts)) {
    const { words, good, bad, conflict } = statusOf(draft);
    byId(`${id}-toolbar`).hidden = draft !== draftOnShow();
    show(byId(`${id}-name`), draft.name);
    write(byId(`${id}-saved`), words, good ? "good" : bad ? "bad" : "");
    Object.assign(byId(`${id}-replace`), { hidden: !conflict, onclick: () => draft.save(conflict) });
    byId(`${id}-undo`).disabled = !draft.past.length;
    byId(`${id}-redo`).disabled = !draft.future.length;
  }
}

async function save(draft) {
  draft.controls.release();
  const emptied = draft.controls.isEmpty && draft.disk?.name === draft.file && draft.atRisk;
  if (!emptied || (await choose("The roster has nobody in it", ["Save it all the same"], `That will empty ${draft.file}.`))) draft.save();
}

// A file that has changed on the disk is read again, unless that would lose something.
async function watchDisk() {
  const disks = [rules.disk, roster.disk];
  const { versions = [] } = await ask("versions", { name: disks[0]?.name ?? "", roster_name: disks[1]?.name ?? "" });
  for (const [number, draft] of [rules, roster].entries()) {
    const [disk, seen] = [disks[number], versions[number]];
    const untouched = () => draft.disk === disk && !draft.saving && !draft.edits.length && draft.text === disk.text;
    if (!disk || draft.disk !== disk || draft.saving || seen === undefined || seen === disk.seen) continue;
    const job = draft === rules ? "open" : "open-roster";
    const reply = seen && untouched() ? await ask(job, { ...ofRules(), how: "file", file: disk.name }) : {};
    disk.seen = seen;
    if (reply.version && untouched()) {
      draft.disk = { name: disk.name, text: reply.text, version: reply.version, seen: reply.version };
      draft.change({ text: reply.text });
    }
    link.changed();
  }
}

export async function keepWatching() {
  for (;;) {
    await watchDisk();
    await pause(DISK_PAUSE);
  }
}

// Boxes that are in no draft's history, such as a file's name, keep the browser's own undo.
function undo(event, again) {
  const draft = draftOnShow();
  if (!draft || event.target.closest("dialog")) return;
  if (event.target.matches("input") && !event.target.closest("#form, #grid")) return;
  event.preventDefault();
  draft.controls.release();
  if (again) draft.redo();
  else draft.undo();
}

for (const [id, draft] of Object.entries(drafts)) {
  byId(`${id}-name`).oninput = ({ target }) => {
    draft.name = target.value;
    link.changed();
  };
  byId(`${id}-saving`).onsubmit = (event) => {
    event.preventDefault();
    save(draft);
  };
  byId(`${id}-save`).onclick = () => save(draft);
  byId(`${id}-undo`).onclick = () => draft.undo();
  byId(`${id}-redo`).onclick = () => draft.redo();
}

document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if (key === "z" || key === "y") undo(event, key === "y" || event.shiftKey);
  if (key !== "s") return;
  event.preventDefault();
  if (draftOnShow()) save(draftOnShow());
});

document.addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history")) undo(event, event.inputType === "historyRedo");
});

onbeforeunload = (event) => {
  rules.controls.release();
  if (rules.atRisk || roster.atRisk) event.preventDefault();
};
