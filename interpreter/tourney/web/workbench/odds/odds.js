// The odds that stand beside the rules: who wins, what those figures miss, and the charts.

import { byId, fill, list, write } from "../../dom.js";
import { places } from "../shared/places.js";
import { redraw, tag } from "../shared/redraw.js";
import { check, known, odds, view } from "../state/state.js";
import { firstNote, renderAdvice } from "./advice.js";
import { renderSample } from "./sample.js";
import { renderSeats } from "./seats.js";

const HALF_MADE = "These are the odds from before your last change. They will catch up as soon as the rules are whole again.";
const NOT_YET = "The odds will be here as soon as the rules are whole.";

let shown = {}; // The last reply that had any odds. It stays in sight while there are no newer ones.

export function renderOdds() {
  if (!odds.reply) shown = {};
  else if (odds.reply.results) shown = odds.reply;
  const broken = Boolean(check.reply && !check.reply.seating);
  const failed = odds.fresh && !odds.reply.results;
  write(byId("odds-state"), broken || odds.fresh ? "" : "Being worked out…");
  write(byId("odds-waiting"), shown.results ? HALF_MADE : NOT_YET);
  byId("odds-waiting").hidden = !broken;
  list(byId("odds-problems"), failed ? odds.reply : null, places);
  drawFigures(!odds.fresh || failed);
  renderAdvice();
  renderSample();
  drawGlance(broken ? check.reply : failed ? odds.reply : null, broken);
}

function drawFigures(isOld) {
  redraw(byId("odds-results"), (shown.results ?? []).map(result));
  write(byId("odds-detail"), shown.detail ?? "");
  write(byId("odds-who"), shown.who ?? "");
  fill(byId("odds-charts"), shown.charts);
  fill(byId("odds-figures"), shown.figures);
  byId("odds-more").hidden = !shown.figures;
  byId("odds-seats").hidden = !known.seating?.seats;
  for (const id of ["odds-lead", "odds"]) byId(id).classList.toggle("stale", isOld);
}

function result({ title, now, was }) {
  return tag("div", {}, tag("dt", {}, title), tag("dd", { className: "now" }, now), was && tag("dd", { className: "was" }, `was ${was}`));
}

// Where the panel is out of sight, one line of it stays at the foot of the screen.
function drawGlance(fault, broken) {
  const errors = fault?.problems?.filter((problem) => problem.severity === "error") ?? [];
  const mistake = errors.find((problem) => !problem.card?.is_unfinished);
  const worst = mistake ?? errors[0];
  const trouble = worst?.card ? `${worst.card.title}: ${worst.card.message}` : (worst?.message ?? fault?.refusal);
  const isHalfMade = worst && !mistake;
  const news = odds.fresh ? firstNote() || shown.headline : "Being worked out…";
  write(byId("glance"), trouble ?? news ?? "", trouble && !isHalfMade ? "error" : "");
  byId("glance").onclick = () => byId(broken ? "rules-problems" : "odds-title").scrollIntoView();
}

// Other rooms have a link that leads here, to change the contestants.
for (const way of document.querySelectorAll('[data-uses="seats"] + a')) {
  way.addEventListener("click", () => {
    byId("odds-seats").open = true;
  });
}

export const renderContestants = () => renderSeats(view.seats, known.seating, known.layout?.names ?? []);
