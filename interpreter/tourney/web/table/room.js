// The room's screen: the telling, and beside it the tables as far as they have been told.

import { byId, fill, make, rebuild, write } from "../dom.js";
import { drawChampion } from "./cards.js";
import { fitCast } from "./scene.js";
import { game } from "./server.js";
import { drawShow } from "./show.js";

const [SMALLEST_TABLE, SMALLEST_BRACKET] = [0.8, 0.45]; // A long table is cut short instead.
const [LARGEST, LARGEST_ALONE] = [1.3, 2];
const RESULTS_LETTERS = 180;
let tables = null;
let afterInterlude = false;

// Each name slides from where it last stood: up the table, or on through the bracket.
function redraw(element, html, slides) {
  const placeOf = (name) => [name.querySelector("span").firstChild.textContent, name.closest("tr") ?? name];
  const places = () => new Map([...element.querySelectorAll(".named")].map(placeOf));
  const before = new Map([...places()].map(([name, place]) => [name, place.getBoundingClientRect()]));
  fill(element, html);
  byId("tables").classList.toggle("has-bracket", Boolean(element.querySelector(".bracket")));
  fit();
  if (!slides || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const zoom = Number(byId("fitted").style.zoom);
  for (const [name, place] of places()) {
    const [was, now] = [before.get(name), place.getBoundingClientRect()];
    if (!was || (was.x === now.x && was.y === now.y)) continue;
    const from = `translate(${(was.x - now.x) / zoom}px, ${(was.y - now.y) / zoom}px)`;
    place.animate({ transform: [from, "none"] }, { duration: 1200, easing: "ease-in-out" });
  }
}

// How many times its present size the tables could be. Below 1, they do not fit.
function roomToGrow(frame, fitted) {
  const across = [...fitted.querySelectorAll(".scroll")].map((box) => box.clientWidth / box.scrollWidth);
  return Math.min(frame.clientHeight / byId("measured").offsetHeight, ...across.filter((share) => share < 0.995));
}

// Picks the largest size that fits. Names wrap less at a smaller size, so the first guess is measured and refined.
function fit() {
  const [frame, fitted] = [byId("frame"), byId("fitted")];
  const smallest = fitted.querySelector(".bracket") ? SMALLEST_BRACKET : SMALLEST_TABLE;
  const largest = document.body.classList.contains("last-table") ? LARGEST_ALONE : LARGEST;
  let zoom = Number(fitted.style.zoom) || 1;
  fitted.style.zoom = zoom;
  for (const triesLeft of [2, 1, 0]) {
    const room = roomToGrow(frame, fitted);
    const next = Math.max(smallest, Math.min(largest, zoom * room * 0.98));
    if (next === zoom || (zoom <= largest && room >= 1 && (room < 1.15 || triesLeft < 2))) return;
    zoom = next;
    fitted.style.zoom = zoom;
  }
}

function asManyAsFit(results) {
  let letters = 0;
  return results.filter(([, text], at) => (letters += text.length) <= RESULTS_LETTERS || at === 0);
}

const fitCasts = () => [...byId("scenes").children].forEach(fitCast);

function drawTables({ head, latest, festival, results, show: { interlude }, odds }) {
  const drawn = JSON.stringify([head, latest, festival, results, interlude, odds.title?.shares.length]);
  if (tables === drawn) return;
  tables = drawn;
  write(byId("round"), interlude?.title ?? head.round);
  fill(byId("festival"), interlude ? "" : festival);
  const lately = interlude || odds.title ? [] : asManyAsFit(results.slice(0, 4));
  rebuild(byId("results"), lately, () => [make("ul", { className: "results" }, ...lately.map(([, text]) => make("li", {}, text)))]);
  redraw(byId("stage"), interlude?.table ?? latest, !interlude && !afterInterlude);
  afterInterlude = Boolean(interlude);
}

export function drawRoom() {
  const { head, show } = game.parts;
  document.documentElement.className = "across-a-room";
  document.body.classList.toggle("last-table", Boolean(show.interlude && !show.interlude.crowned));
  byId("show").hidden = false;
  drawShow();
  drawTables(game.parts);
  drawChampion(byId("champion"), head);
  fitCasts();
}

addEventListener("resize", () => tables && fit());
addEventListener("resize", fitCasts);
