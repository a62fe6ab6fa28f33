// A player's phone: their own entrants, their bouts, and what they are asked.

import { byId, make, rebuild } from "../dom.js";
import { openMenu } from "./forms.js";
import { drawPlaying, drawResults } from "./playing.js";
import { emblem } from "./questions.js";
import { game } from "./server.js";

export function drawPlayer() {
  const { viewer, forms, bouts } = game.parts;
  const named = ({ name, emblem: classes }) => make("span", { className: "named" }, emblem(classes), make("bdi", {}, name));
  rebuild(byId("me"), viewer, () => [make("small", {}, viewer.name), ...viewer.entrants.map(named)]);
  const settings = make("button", { onclick: () => openMenu("Pace", "Your pace and orders") }, "Your pace and orders…");
  rebuild(byId("more"), forms.length, () => (forms.length ? [settings] : []));
  const idle = viewer.entrants.length ? "Nothing is asked of you just now. Your next bout will appear here." : "You have no entrant in this contest.";
  drawPlaying({ idle });
  drawResults((number) => make("small", {}, String(number)));
  if (bouts.some((id) => game.parts[id].questions?.length)) document.title = `Your turn · ${document.title}`;
}
