// A player's phone: their own entrants, their bouts, and what they are asked.

import { byId, make, rebuild } from "../dom.js";
import { openMenu } from "./forms.js";
import { handoutButton } from "./handout.js";
import { drawPlaying, drawResults, shownBout } from "./playing.js";
import { drawPractice, isRealTurn, practiceButton, practiceTools } from "./practice.js";
import { emblem } from "./questions.js";
import { game } from "./server.js";
import { drawBriefing } from "./teaching.js";

function drawBar() {
  const practising = practiceButton();
  rebuild(byId("menus"), practising?.textContent ?? "", () => [handoutButton(), practising].filter(Boolean));
}

function drawMore() {
  const { viewer, forms, head } = game.real;
  const hasPace = forms.length > 0 && !head.finished;
  rebuild(byId("more"), [hasPace, Boolean(game.practice), viewer], () => {
    if (game.practice) return practiceTools();
    return hasPace ? [make("button", { onclick: () => openMenu("Pace", "Your pace and orders") }, "Your pace and orders…")] : [];
  });
}

// A bout that is under way says for itself whom it waits for.
function whyIdle() {
  const { parts } = game;
  if (game.practice || parts.bouts.some((id) => !parts[id].over)) return "";
  return parts["why idle"].join("\n") || "Nothing is asked of you just now.";
}

export function drawPlayer() {
  const { viewer } = game.parts;
  const named = ({ name, emblem: classes }) => make("span", { className: "named" }, emblem(classes), make("bdi", {}, name));
  rebuild(byId("me"), viewer, () => [make("small", {}, viewer.name), ...viewer.entrants.map(named)]);
  drawBar();
  drawMore();
  drawPractice();
  drawPlaying({ idle: whyIdle() });
  drawBriefing(game.parts.briefing, shownBout()?.questions?.[0]?.ticket);
  drawResults((number) => make("small", {}, String(number)));
  if (isRealTurn()) document.title = `Your turn · ${document.title}`;
}
