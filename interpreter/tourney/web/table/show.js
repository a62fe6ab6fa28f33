// The telling, on the room's screen or beneath a player's controls. The table paces it.

import { byId, fill, keyed, make, rebuild } from "../dom.js";
import { drawChampion } from "./cards.js";
import { emblem } from "./questions.js";
import { blankScene, drawScene, momentFor } from "./scene.js";
import { askForShow, game } from "./server.js";

const SPOTLIGHT = 3000;
const CROWDED = 5; // Among this many bouts, a moment is too small to notice on its own card.
let moments = [];
let dimming;
let spotlit = null;

function drawSpotlight(cards) {
  const keyOf = (card) => `${card.id} ${card.moment.line}`;
  const lit = cards.filter((card) => card.moment);
  const fresh = lit.find((card) => !moments.includes(keyOf(card)));
  moments = lit.map(keyOf);
  // The GM may have hurried past it, or undone it.
  const stands = cards.some((card) => card.id === spotlit?.id && card.beats.length > spotlit.moment.line);
  if (cards.length < CROWDED || !stands) byId("spotlight").replaceChildren();
  if (cards.length >= CROWDED && fresh && !game.returned) {
    spotlit = fresh;
    byId("spotlight").replaceChildren(momentFor(fresh.moment));
    clearTimeout(dimming);
    dimming = setTimeout(() => byId("spotlight").replaceChildren(), SPOTLIGHT);
  }
}

function drawFavourites(element, odds) {
  const row = ({ name, emblem: classes, percent, words }) => {
    const bar = make("span", { className: "length" }, make("i", { style: `width: ${percent}%` }));
    return make("li", {}, emblem(classes), make("bdi", {}, name), bar, make("b", {}, words));
  };
  rebuild(element, odds ?? null, () => (odds ? [make("h2", {}, odds.title), make("ol", {}, ...odds.shares.map(row))] : []));
}

export function drawShow() {
  const { show, odds } = game.parts;
  const cards = show.cards.map((name) => game.parts[name]);
  const scenes = byId("scenes");
  scenes.dataset.count = cards.length;
  scenes.className = cards.length > 9 ? "throng" : cards.length > 6 ? "crowd" : cards.length > 2 ? "several" : "";
  keyed(scenes, cards.map((card) => card.id), blankScene).forEach((element, at) => drawScene(element, cards[at], odds[cards[at].id]));
  drawSpotlight(cards);
  drawChampion(byId("crowned"), show.interlude?.crowned ?? { finished: false });
  drawFavourites(byId("favourites"), show.interlude ? null : odds.title);
}

// A phone is sent the telling only while this is open. It opens by itself for a distant player.
export function drawShowOnPhone() {
  const fold = byId("watching");
  if (fold.hidden) {
    fold.hidden = false;
    fold.append(byId("show"));
    byId("show").append(byId("favourites"));
    fold.ontoggle = () => askForShow(fold.open);
    fold.open = Boolean(game.parts.distant);
  }
  byId("show").hidden = !game.parts.show;
  if (!game.parts.show) return;
  drawShow();
  fill(byId("last-table"), game.parts.show.interlude?.table);
}
