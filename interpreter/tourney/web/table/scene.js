// One bout on the room's stage. Its elements are kept, so that only what is new in it moves.

import { keyed, make, markup, rebuild, write } from "../dom.js";
import { emblem } from "./questions.js";

const LINES_SHOWN = 7;
const LONG = 24; // Letters. A longer name or moment is set smaller.
const [CAST_SHARE, SMALLEST_CAST] = [0.7, 0.5];
const box = (className, ...children) => make("div", { className }, ...children);
const sizeFor = (words) => (words.length > LONG ? "long" : "");

export function blankScene() {
  const log = make("div", { className: "log", role: "log", "aria-label": "The account" }, box(""));
  const outcome = make("p", { className: "outcome", role: "status" });
  const caption = make("h2", { className: "caption" });
  return make("article", { className: "scene" }, caption, box("tallies"), box("asides"), box("cast"), box("chances"), log, box("moments"), outcome);
}

// A figure is drawn afresh when it changes, which makes it jump.
function drawFigure(element, figure) {
  const changed = Boolean(element.firstChild);
  rebuild(element, figure, () => [make("span", { className: changed ? "changed" : "" }, figure)]);
}

function inkOf(card) {
  if (!card) return "face-down";
  return /[♥♦]/.test(card) ? "red" : "";
}

function tokenFor({ label, dice, cards, value, answer }) {
  if (answer) return box("token", box("shown", make("b", { className: `plaque ${answer}` }, answer === "yes" ? label : `${label}: no`)));
  const faces = dice.map((face) => make("span", { className: face ? "face" : "face face-down" }, face));
  const drawn = cards.map((card) => make("span", { className: `playing-card ${inkOf(card)}` }, card));
  const figure = value && make("b", { className: dice.length ? "total" : "plaque" }, value);
  const spread = !value && dice.length + cards.length > 1;
  return box(spread ? "token spread" : "token", box("shown", ...faces, ...drawn, figure), label && make("small", {}, label));
}

function blankFighter({ name, emblem: classes }) {
  const named = box("billed", make("b", { className: sizeFor(name) }, make("bdi", {}, name)), make("small", {}));
  const track = box("track", box("run", emblem(classes)));
  return box("fighter", box("arms", emblem(classes)), named, box("tokens"), make("strong", { className: "tally" }), track);
}

function drawFighter(element, seat, moment) {
  const [, named, tokens, tally, track] = element.children;
  element.classList.toggle("has-won", seat.state === "won");
  element.classList.toggle("has-left", seat.state === "out");
  element.classList.toggle("starring", moment?.who === seat.name);
  element.classList.toggle("thinking", seat.asked);
  write(named.lastChild, [seat.player, ...seat.notes, seat.state === "out" && "out"].filter(Boolean).join(" · "));
  const keys = seat.tokens.map(({ past, ...token }) => JSON.stringify(token));
  keyed(tokens, keys, (_, at) => tokenFor(seat.tokens[at])).forEach((each, at) => each.classList.toggle("past", Boolean(seat.tokens[at].past)));
  drawFigure(tally, seat.points);
  track.hidden = seat.along === null;
  track.firstChild.style.width = `${100 * seat.along}%`;
}

function layoutOf(seats, facing) {
  if (facing) return seats.length === 2 ? "facing single" : "facing rows";
  return seats.some((seat) => seat.along !== null) ? "abreast rows" : "abreast lineup";
}

function drawCast(cast, { sides, challenge, moment }) {
  const seats = sides.flatMap((side) => side.seats);
  const facing = sides.length === 2 && !challenge;
  cast.className = `cast ${layoutOf(seats, facing)}`;
  cast.style.setProperty("--rows", facing ? Math.max(...sides.map((side) => side.seats.length)) : seats.length);
  const blankSide = (name, at) => box("camp", name !== sides[at].seats[0].name && make("h3", {}, name), box("fighters"));
  keyed(cast, sides.map((side) => side.name), blankSide).forEach((element, at) => {
    const own = sides[at].seats;
    const fighters = keyed(element.lastChild, own.map((seat) => seat.name), (_, n) => blankFighter(own[n]));
    fighters.forEach((fighter, n) => drawFighter(fighter, own[n], moment));
  });
}

function drawTallies(element, { tallies }) {
  const blank = (name) => box("count", make("strong", { className: "tally" }), make("small", {}, name));
  keyed(element, tallies.map(([name]) => name), blank).forEach((each, at) => drawFigure(each.firstChild, tallies[at][1]));
}

// One bar, shared out among the ways that the bout can end.
function drawChances(element, shares = []) {
  const blank = (name, at) => box("chance", emblem(shares[at].emblem), make("b", {}), make("bdi", {}, name));
  keyed(element, shares.map((share) => share.name), blank).forEach((each, at) => {
    each.style.flexGrow = shares[at].percent;
    write(each.querySelector("b"), shares[at].words);
  });
}

function drawLog(log, beats) {
  const lines = beats.map((beat, number) => ({ ...beat, number })).filter((beat) => !beat.unread).slice(-LINES_SHOWN);
  const lineFor = (_, at) => make("div", { className: `beat ${lines[at].kind}` }, markup(lines[at].html));
  const drawn = keyed(log.firstChild, lines.map(({ html, number }) => number + html), lineFor);
  drawn.forEach((line, at) => line.classList.toggle("was-moment", Boolean(lines[at].moment)));
}

// On a television the cast shrinks until it leaves room beneath it for the account, a moment or the verdict.
// It does not grow back within a bout, since that would make it jump at every turn.
export function fitCast(scene) {
  const cast = scene.querySelector(".cast");
  const entering = scene.classList.contains("entering");
  const setting = [entering, scene.clientWidth, scene.clientHeight].join();
  if (cast.fittedFor !== setting) cast.style.zoom = 1;
  cast.fittedFor = setting;
  const share = entering ? 0.85 : CAST_SHARE;
  const others = [...scene.querySelectorAll(".caption, .tallies, .asides, .chances")];
  const room = scene.clientHeight * share - others.reduce((sum, each) => sum + each.offsetHeight, 0);
  const height = () => cast.offsetHeight * cast.style.zoom;
  while (height() > room && cast.style.zoom > SMALLEST_CAST) cast.style.zoom -= 0.05;
}

export function momentFor({ kind, words, why, named }) {
  const note = [named, why].filter(Boolean).join(" · ");
  return make("div", { className: `moment ${kind}`, role: "status" }, make("strong", { className: sizeFor(words) }, words), note && make("small", {}, note));
}

export function drawScene(element, card, odds) {
  const [caption, tallies, asides, cast, chances, log, moments, outcome] = element.children;
  element.classList.toggle("entering", card.entrance);
  element.classList.toggle("has-moment", Boolean(card.moment));
  element.classList.toggle("decided", Boolean(card.verdict));
  const series = card.series && make("span", { className: "series" }, card.series.after);
  rebuild(caption, [card.round, card.series], () => [card.round, series || ""]);
  drawTallies(tallies, card);
  write(asides, card.notes.join(" · "));
  drawCast(cast, card);
  drawChances(chances, odds?.shares);
  drawLog(log, card.beats);
  rebuild(moments, card.moment, () => (card.moment ? [momentFor(card.moment)] : []));
  write(outcome, card.headline || card.waiting, card.verdict ? "outcome verdict" : "outcome");
}
