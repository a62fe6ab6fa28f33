// The changes to the roster that the server works out. Each is one step of Undo, and ends in a notice.

import { choose, notify } from "../../dialogs.js";
import { encoded } from "../../dom.js";
import { enter } from "../rooms.js";
import { takeRules } from "../start/opening.js";
import { mayReplace, offerUndo, reasonFor } from "../state/saving.js";
import { ask, link, pause } from "../state/server.js";
import { known, NO_ROSTER, ofRoster, ofRules, roster, rules, sheet } from "../state/state.js";

const ADD = "Add them";
const REPLACE = "Replace the roster";

// Whenever another roster takes this one's place, its columns are laid out afresh.
roster.setting = {
  keep: () => null,
  restore() {
    known.layout = null;
    sheet.forget();
  },
};

const entrants = (count) => `${count.toLocaleString("en")} ${count === 1 ? "entrant" : "entrants"}`;
const together = (...sentences) => sentences.filter(Boolean).join(" ");

const whyNot = (reply, file) => `${file ? `${file} was not read` : "That could not be done"}: ${reasonFor(reply)}`;

// If the roster is typed in while the server works, it is asked again, so that the typing is kept.
async function upToDate(work) {
  for (;;) {
    const before = roster.text;
    const reply = await work(before);
    if (roster.text === before) return reply;
  }
}

const askAbout = (job, more = {}) => upToDate(() => ask(job, { ...ofRules(), ...ofRoster(), ...more }));

async function openAsRules(opened) {
  if (!(await takeRules(opened, { precious: true }))) return;
  enter("rules");
  const words = `${opened.name} is a rule file, so it has been opened as your rules.`;
  if (rules.past.length) offerUndo(rules, words);
  else notify(words);
}

function apply(reply, file = "") {
  if (reply.rules) return openAsRules(reply.rules);
  if (reply.text === undefined) return notify(whyNot(reply, file), { bad: true });
  if (reply.text === roster.text) return notify(reply.notice || "There was nobody new to add.");
  const firstNewRow = roster.controls.nextRow;
  roster.change({ text: reply.text });
  if (reply.added) roster.controls.turnTo(firstNewRow);
  offerUndo(roster, together(reply.added && `Added ${entrants(reply.added)}.`, reply.notice));
}

// What is `precious` is not in the folder, and so counts as unsaved work.
async function replace(opened, words, precious = false) {
  while (roster.saving) await pause(20);
  roster.replace({ ...opened, notice: "" }, precious);
  link.changed();
  offerUndo(roster, words);
}

export const makeUp = async () => apply(await askAbout("make-up"));
export const paste = async (value, row, column) => apply(await askAbout("paste", { value, row, column }));
export const changeHeading = async (column, value) => apply(await askAbout("change-heading", { column, value }));

export async function startAfresh() {
  if (await mayReplace(roster, "The roster")) replace(NO_ROSTER, "Started an empty roster.");
}

export async function openRoster(file) {
  const reply = await askAbout("open-roster", { file });
  if (!reply.name) return apply(reply, file);
  if (await mayReplace(roster, "The roster")) replace(reply, together(`Opened ${reply.name}.`, reply.notice));
}

// Adds the files to a roster's `text` in turn. The `name` is that of the first whole roster among them.
async function gathered(files, text) {
  const all = { text, added: 0, name: "", notice: "", refusals: "", rules: null };
  for (const file of files) {
    const reply = await ask("open-roster", { ...ofRules(), ...ofRoster(), ...file, how: "upload", roster: all.text });
    if (reply.rules && all.rules) {
      all.refusals = together(all.refusals, `${file.file} was not opened: only one rule file can be open at a time.`);
    } else if (reply.rules) {
      all.rules = reply.rules;
    } else if (reply.text === undefined) {
      all.refusals = together(all.refusals, whyNot(reply, file.file));
    } else {
      all.text = reply.text;
      all.added += reply.added;
      all.name ||= reply.added ? reply.name : "";
      all.notice = together(all.notice, reply.notice);
    }
  }
  return all;
}

export async function upload(chosen) {
  const files = await Promise.all(chosen.map(async (file) => ({ file: file.name, upload: await encoded(file) })));
  let alone = await gathered(files, NO_ROSTER.text);
  if (alone.rules) {
    await openAsRules(alone.rules);
    if (files.length === 1) return;
    // Any rosters that came with the rules are read again, by those rules.
    alone = await gathered(files, NO_ROSTER.text);
  }
  if (!alone.added) return notify(together(alone.refusals, alone.notice) || "There was nobody to add.", { bad: true });
  const answer = await addOrReplace(alone);
  if (answer === REPLACE) {
    await replace(alone, together(alone.refusals, `The roster now has ${entrants(alone.added)}.`, alone.notice), true);
  } else if (answer === ADD) {
    const { text, added, notice, refusals } = await upToDate((before) => gathered(files, before));
    apply({ text, added, notice: together(refusals, notice) });
  }
}

// Characters are always added.
function addOrReplace({ name, added }) {
  const { size } = roster.controls;
  if (!name) return ADD;
  if (!size) return REPLACE;
  return choose("Add these entrants, or replace yours?", [ADD, REPLACE], `You have ${entrants(size)}, and the upload has ${added}. Either can be undone.`);
}
