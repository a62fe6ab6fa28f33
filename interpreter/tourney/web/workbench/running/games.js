// The room that starts a game from what is on the page, or resumes one.

import { byId, rebuild } from "../../dom.js";
import { known, ofTournament, rules, view } from "../state/state.js";
import { games, gameTile, next, openTable } from "./saved-games.js";

let suggested = "";

function renderList(id, some) {
  byId(id).hidden = !some.length;
  rebuild(byId(id).querySelector("ul"), some, () => some.map(gameTile));
}

export function renderGames() {
  renderList("games-unfinished", games.filter((game) => !game.finished));
  renderList("games-finished", games.filter((game) => game.finished));
  // A name that the GM has typed stays.
  if (suggested !== next.name && byId("game-name").value === suggested) byId("game-name").value = next.name;
  suggested = next.name;
}

byId("new-game").onsubmit = (event) => {
  event.preventDefault();
  rules.controls.release();
  const wishes = ["pause", "roll"].filter((wish) => byId(`game-${wish}`).checked);
  const setup = { ...ofTournament(), seats: view.seats, file: byId("game-name").value, how: wishes.join(" ") };
  const single = byId("game-single").checked && known.seating?.seats !== 0;
  openTable(single ? "new-bout" : "new-game", setup);
};
