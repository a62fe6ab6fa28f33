// What the odds do not show of a change, and what an option that nobody picks is worth.

import { byId, told } from "../../dom.js";
import { button, redraw, tag } from "../shared/redraw.js";
import { offerUndo } from "../state/saving.js";
import { Answer, link } from "../state/server.js";
import { answers, odds, ofBout, rules, sound, view } from "../state/state.js";

const REST = 250; // On the site these share a worker with the odds, so they wait for a pause in the edits.
const IN_SIGHT = 3;

let opened = null; // The options of the note whose worth is on show, as JSON.

const hasOdds = () => sound() && odds.fresh && Boolean(odds.reply.results);
const notes = new Answer("advice", () => (hasOdds() && odds.reply.advice ? { ...ofBout(), how: odds.reply.advice } : null), { delay: REST });
const isOpen = (note) => JSON.stringify(note.options) === opened;
const ofOptions = () => (notes.fresh && notes.reply.notes?.some(isOpen) ? { ...ofBout(), paths: JSON.parse(opened) } : null);
const worth = new Answer("worth", ofOptions, {});
const bestPlay = new Answer("best-use", () => (worth.fresh && worth.reply.duel ? ofOptions() : null), {});
answers.push(notes, worth, bestPlay);

// It takes the headline's place when no figure has moved.
export function firstNote() {
  return notes.fresh && odds.reply.advice === "unmoved" ? notes.reply.notes?.[0]?.words : "";
}

export function renderAdvice() {
  if (odds.fresh && !odds.reply.advice) notes.forget();
  const all = notes.reply?.notes ?? [];
  if (notes.fresh && !all.some(isOpen)) opened = null;
  const rest = all.slice(IN_SIGHT);
  const more = rest.length > 0 && tag("details", { className: "fold" }, tag("summary", {}, `${rest.length} more`), rest.map(drawNote));
  byId("advice").setAttribute("aria-busy", all.length > 0 && !notes.fresh);
  redraw(byId("advice"), [all.slice(0, IN_SIGHT).map(drawNote), more]);
}

function drawNote(note) {
  const question = note.options.length > 1 ? "What are they worth?" : "What is it worth?";
  const ask = note.options.length > 0 && button(question, () => toggle(note), { "aria-expanded": isOpen(note) });
  return tag("div", { className: "aside", key: note.words }, tag("p", {}, note.words), ask, isOpen(note) && drawWorth());
}

function toggle(note) {
  opened = isOpen(note) ? null : JSON.stringify(note.options);
  worth.forget();
  link.changed();
}

function drawWorth() {
  if (!worth.fresh) return tag("p", {}, "Being worked out…");
  const { caption, headings, rows, duel, problems, refusal } = worth.reply;
  if (!rows) return tag("p", {}, refusal ?? told(problems[0]));
  const head = tag("tr", {}, tag("td", {}), headings.map((heading) => tag("th", { scope: "col" }, heading)));
  const table = tag("table", {}, tag("caption", {}, caption), tag("thead", {}, head), tag("tbody", {}, rows.map(drawRow)));
  const offers = rows.filter((row) => row.asked && row.tactic).map(drawOffer);
  return [table, tag("div", { className: "row" }, offers), duel && tag("p", {}, bestPlayWords())];
}

function bestPlayWords() {
  if (!bestPlay.fresh) return "Working out best play…";
  const { words, refusal, problems } = bestPlay.reply;
  return words ?? refusal ?? told(problems[0]);
}

function drawRow({ title, share, figures, fault, asked }) {
  const bar = tag("i", { style: `width: ${100 * share}%` });
  const cells = fault ? tag("td", { colSpan: 2 }, fault) : figures.map((figure) => tag("td", {}, figure));
  return tag("tr", { className: asked ? "asked" : "" }, tag("th", { scope: "row" }, title, bar), cells);
}

function drawOffer({ title, tactic }) {
  return button(`Add a tactic that picks ${title}`, () => addTactic(tactic));
}

// The first side follows it at once, or the odds would still not move.
function addTactic({ name, edit, seats, words }) {
  for (const seat of view.seats.slice(0, seats)) seat.values.tactic = name;
  opened = null;
  rules.edit(edit);
  offerUndo(rules, words);
  byId("odds-title").focus();
}
