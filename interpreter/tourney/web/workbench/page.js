// Begins the page, and draws all of it from the state whenever that changes.

import { renderNotice } from "../dialogs.js";
import { byId, write } from "../dom.js";
import { renderEntrants } from "./entrants/entrants.js";
import { renderManual } from "./manual/manual.js";
import { renderContestants, renderOdds } from "./odds/odds.js";
import { greet, renderRooms } from "./rooms.js";
import { renderRules } from "./rules/rules.js";
import { renderGames } from "./running/games.js";
import { renderRunning } from "./running/running.js";
import { renderUses } from "./running/uses.js";
import { renderDoor } from "./start/door.js";
import { DISK_PAUSE, keepWatching, renderSaving } from "./state/saving.js";
import { ask, link, pause } from "./state/server.js";
import { answers, drafts, NO_ROSTER, roster, rules, view } from "./state/state.js";
import { claim, keep } from "./state/storage.js";

const BARRED = "Open the address that tourney printed when it started, and this page will go on.";

function trouble(kept) {
  if (!link.down) return kept ? "" : "This browser cannot keep unsaved work, so save often.";
  const advice = link.barred ? BARRED : "The workbench has stopped. Start it again, and this page will go on.";
  return kept ? `${advice} Your work is kept in this browser.` : advice;
}

function changed() {
  renderContestants();
  const kept = keep(link.tab, { rules: rules.kept, roster: roster.kept, view }, rules.atRisk || roster.atRisk);
  write(byId("trouble"), trouble(kept));
  renderRooms();
  greet();
  renderDoor();
  renderSaving();
  renderRules();
  renderOdds();
  renderEntrants();
  renderUses();
  renderRunning();
  renderGames();
  renderManual();
  renderNotice();
  for (const answer of answers) answer.refresh();
}

// The files that the rules build on may have been edited meanwhile.
document.addEventListener("visibilitychange", () => {
  for (const answer of document.hidden ? [] : answers) answer.doubt();
  link.changed();
});
onresize = () => link.changed();

async function openFirst(latest) {
  const starts = [{ how: "file", file: latest?.rules.disk?.name ?? "" }, { how: "house rule", file: document.body.dataset.start }];
  while (!rules.name) {
    for (const start of starts) {
      const reply = rules.name ? {} : await ask("open", start);
      if (reply.text !== undefined) rules.open(reply);
    }
    write(byId("trouble"), link.barred ? BARRED : "");
    if (!rules.name) await pause(DISK_PAUSE);
  }
  roster.open(NO_ROSTER);
}

// With `shared` drafts and a view, it begins on those, and leaves any earlier work for another tab.
export async function begin(shared) {
  const { key, state, latest } = await claim(Boolean(shared));
  link.tab = key;
  for (const [id, draft] of Object.entries(drafts)) {
    if (shared) draft.open(shared[id]);
    else if (state) draft.restore(state[id]);
  }
  if (shared || state) Object.assign(view, (shared || state).view);
  else await openFirst(latest);
  link.changed = changed;
  for (const part of document.querySelectorAll("[inert]")) part.inert = false;
  for (const draft of Object.values(drafts)) draft.traceLastSave();
  changed();
  keepWatching();
}
