// The first screen. Its gallery is in the page already, and this adds the work of somebody who returns.

import { byId, rebuild, write } from "../../dom.js";
import { currentRoom, enter, onEntering } from "../rooms.js";
import { games, gameTile } from "../running/saved-games.js";
import { tile } from "../shared/tiles.js";
import { ask, link } from "../state/server.js";
import { roster, rules, rulesTitle, view } from "../state/state.js";
import { leftBehind } from "../state/storage.js";
import { named, openRules, pickRules } from "./opening.js";

let files = []; // The rule files that were saved last.
let stray = null; // The unsaved work of a tab that has been closed.

async function start(choice, button) {
  const chosen = await named(choice);
  if (!chosen) return;
  button.setAttribute("aria-busy", "true");
  const opened = await openRules(chosen);
  button.removeAttribute("aria-busy");
  if (opened) enter("rules");
}

function stateOfWork() {
  const ofRules = rules.atRisk ? "Your changes to the rules are not saved yet." : rules.disk && `Saved as ${rules.disk.name}.`;
  const ofRoster = roster.atRisk ? "Your entrants are not saved yet." : roster.disk && `The entrants are in ${roster.disk.name}.`;
  return [ofRules, ofRoster].filter(Boolean).join(" ") || (view.chosen ? "You have changed nothing in it yet." : "");
}

function workTiles(state, unfinished, others) {
  const own = state && tile(rulesTitle(), "Open now", state, () => enter("rules"));
  const inNewTab = () => open(`${location.pathname}${location.search}#rules`, "_blank", "noopener");
  const left = stray && tile(stray.view.title || stray.rules.name, "From a tab that was closed", "It is not saved yet, and opens in a new tab.", inNewTab);
  const saved = others.map(({ file, title }) => tile(title, "Your rules", `Saved as ${file}.`, ({ target }) => start({ how: "file", file, title }, target)));
  return [own, left, ...unfinished.map(gameTile), ...saved].filter(Boolean);
}

export function renderDoor() {
  if (currentRoom() !== "start") return;
  const state = stateOfWork();
  const others = files.filter(({ file }) => file !== rules.disk?.name);
  const unfinished = games.filter((game) => game.finished === false);
  const finished = games.filter((game) => game.finished).length;
  rebuild(byId("your-work"), [rulesTitle(), state, stray, unfinished, others], () => workTiles(state, unfinished, others));
  byId("all-files").hidden = !files.length;
  byId("door-more-games").hidden = !finished;
  write(byId("door-more-games"), `Finished games (${finished})`);
  byId("returning").hidden = !(state || stray || files.length || unfinished.length || finished);
}

onEntering(["start"], async () => {
  stray = await leftBehind();
  files = (await ask("latest-rules")).files ?? files;
  link.changed();
});

for (const button of byId("start-room").querySelectorAll("[data-how]")) {
  button.onclick = () => start({ ...button.dataset }, button);
}

byId("all-files").onclick = async () => {
  if (await pickRules()) enter("rules");
};
