// The saved games, which the first screen and Play it both offer, and opening the GM's screen for one.

import { byId, list, make } from "../../dom.js";
import { currentRoom, enter, onEntering } from "../rooms.js";
import { places } from "../shared/places.js";
import { tile } from "../shared/tiles.js";
import { reasonFor } from "../state/saving.js";
import { ask, link } from "../state/server.js";

const ROOMS = ["start", "play"];

// The latest first. Each has its `file` and, once it has been read, its `title`, `progress` and `finished`.
export const games = [];
export const next = { name: "" }; // A name that no game has.

let listings = 0;

// Each game has to be replayed, so they are read one at a time, and only while they are on show.
async function listGames() {
  listings += 1;
  const mine = listings;
  const wanted = () => mine === listings && ROOMS.includes(currentRoom());
  const found = await ask("list-games");
  if (!found.games || !wanted()) return;
  const listed = found.games.map((file) => games.find((game) => game.file === file) ?? { file });
  games.splice(0, games.length, ...listed);
  next.name = found.name;
  link.changed();
  for (const game of listed) {
    if (!wanted()) return;
    const reply = await ask("game-summary", { file: game.file });
    Object.assign(game, reply.title ? reply : { progress: `It could not be read: ${reasonFor(reply)}` });
    link.changed();
  }
}

onEntering(ROOMS, listGames);

let busy = false;

export async function openTable(job, request) {
  if (busy) return;
  busy = true;
  list(byId("game-problems"), null);
  byId("game-state").textContent = "Opening the table…";
  const reply = await ask(job, request);
  busy = false;
  list(byId("game-problems"), reply, places);
  // A browser may not let a tab be opened so long after the click, so there is a link as well.
  const again = reply.link && make("a", { className: "button", href: reply.link, target: "_blank", rel: "noreferrer" }, "Open the GM’s screen");
  byId("game-state").replaceChildren(again || "");
  byId(again ? "game-state" : "game-problems").scrollIntoView({ block: "nearest" });
  if (!again) return;
  open(reply.link, "_blank", "noreferrer");
  listGames();
}

export function gameTile({ file, title = file, progress = "Reading it…", finished }) {
  const resume = () => {
    enter("play");
    openTable("resume-game", { file });
  };
  const kind = { true: "Finished", false: "Unfinished game" }[finished] ?? "Saved game";
  return tile(title, `${kind} · ${file}`, progress, resume, file);
}
