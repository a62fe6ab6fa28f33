// Beginning the workbench: on what a link or a shared file holds, or else as usual.

import { notify } from "../dialogs.js";
import { told } from "../dom.js";
import { begin } from "../workbench/page.js";
import { link } from "../workbench/state/server.js";
import { drafts, roster, view } from "../workbench/state/state.js";
import { dropCopiesOf, leftBehind } from "../workbench/state/storage.js";
import { ROOT } from "./installing.js";
import { run } from "./working.js";

const HANDED_OVER = `tourney-shared ${ROOT}`;
const isALink = () => location.hash.startsWith("#share");

// The page begins afresh on it, as for a link, so that this tab's work is left whole for another.
export function openShared(shared) {
  sessionStorage[HANDED_OVER] = JSON.stringify(shared);
  location.reload();
}

function arrival() {
  const handed = sessionStorage[HANDED_OVER];
  delete sessionStorage[HANDED_OVER];
  if (handed) return JSON.parse(handed);
  if (!isALink()) return null;
  notify("Opening the link…", { stays: true });
  return run("open-link", { value: location.hash.slice(1) });
}

async function welcome({ notice }) {
  const hasEntrants = roster.text !== "[]";
  const unsaved = Object.values(drafts).some((draft) => draft.atRisk);
  const words = [
    hasEntrants ? "These rules and their entrants were shared with you." : "These rules were shared with you.",
    notice,
    unsaved && "Save to keep them.",
    (await leftBehind()) && "Your own unsaved work is on the first screen.",
  ];
  notify(words.filter(Boolean).join(" "), { stays: true });
}

// True if it began on something shared.
export async function arrive() {
  const shared = await arrival();
  // From here on it is this tab's own work, which a reload must not replace.
  if (shared) history.replaceState(null, "", location.pathname + (shared.rules ? "#rules" : ""));
  await begin(shared?.rules && shared);
  if (shared && !shared.rules) notify(`That link could not be opened. ${shared.refusal ?? told(shared.problems[0])}`, { bad: true });
  if (!shared?.rules) return false;
  // What came is nowhere else in this browser, so it is not dropped without a question.
  for (const draft of Object.values(drafts)) if (!draft.disk && draft.text !== "[]") draft.blank = null;
  view.chosen = true;
  link.changed();
  await dropCopiesOf(link.tab);
  await welcome(shared);
  return true;
}

// A link that is pasted into this tab differs only after the #.
addEventListener("hashchange", () => isALink() && location.reload());
