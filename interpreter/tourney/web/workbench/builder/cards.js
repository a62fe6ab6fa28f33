// Cards, each of which reads as its sentence and opens into its fields, and the holders that list them.

import { button, tag } from "../shared/redraw.js";
import { addCard } from "./adding.js";
import { chooseAmong } from "./dialogs.js";
import { duplicate, move, remove, rename, shift } from "./edits.js";
import { at, drawFields, drawGone, drawProblems, isShown, mark } from "./fields.js";
import { drawGrid } from "./grid.js";
import { gravity, idOf, isOpen, problemsWithin, toggle, withArticle } from "./state.js";

export function drawHolder(holder, isTitled = false) {
  const { path, title, noun, cards } = holder;
  const owner = path.length > 1 ? ` to ${path.at(holder.title ? -2 : -1).replaceAll("_", " ")}` : "";
  const adding = { className: "add", "aria-label": `Add ${withArticle(noun)}${owner}`, ...at(path, "add") };
  const heading = path.length === 1 ? tag("h3", {}, title) : tag("div", { className: "label" }, title);
  return tag(
    "div",
    { key: idOf(path), className: "holder", ...at(path) },
    isTitled && heading,
    path.length === 1 && !cards.length && tag("p", { className: "gloss about" }, holder.about),
    cards.length > 0 && tag("ul", { className: "cards" }, cards.map((card) => drawCard(card, holder))),
    path.length === 1 && drawProblems(problemsWithin(path, cards.map((card) => card.path))),
    holder.removed.map(drawGone),
    button(`+ Add ${withArticle(noun)}`, () => addCard(holder), adding),
  );
}

const lastSentences = new Map();

// A card with a fault has no sentence. While it is open it keeps its last, so that its fields stay still.
function sentenceOf({ path, sentence }, open) {
  if (!open) lastSentences.delete(idOf(path));
  else if (sentence) lastSentences.set(idOf(path), sentence);
  return sentence || lastSentences.get(idOf(path));
}

function drawCard(card, holder) {
  const { path, title, holders } = card;
  const open = isOpen(card);
  const hasFields = open && Boolean(card.fields);
  const problems = problemsWithin(path, holders.flatMap((each) => each.cards.map((inner) => inner.path)));
  const elsewhere = hasFields ? [...card.fields.filter(isShown), ...(card.members?.cards ?? []), ...(card.grid?.rows ?? [])] : [];
  const own = problems.filter((problem) => !elsewhere.some((each) => problemsWithin(each.path).includes(problem)));
  const heading = tag(
    "button",
    { type: "button", className: "face", "aria-expanded": open, onclick: () => toggle(card), ...at(path, "heading") },
    tag("span", { className: "title" }, tag("b", {}, title), mark(card)),
    tag("span", { className: `sentence ${card.sentence ? "" : "lapsed"}` }, sentenceOf(card, open)),
  );
  return tag(
    "li",
    { key: idOf(path), className: `thing ${card.mark && `is-${card.mark}`} ${gravity(problems)} ${open ? "open" : ""}` },
    heading,
    drawProblems(own),
    hasFields && tag("div", { className: "body", role: "group", "aria-label": title, ...at(path, "first") }, drawBody(card), drawTools(card, holder)),
    holders.map((each) => drawHolder(each, holders.length > 1)),
  );
}

function drawBody(card) {
  const parted = "The words above were written by hand. In tourney’s own words: ";
  return [
    card.plain && tag("p", { className: "plain" }, tag("small", {}, parted), card.plain),
    card.grid && [drawGrid(card, card.grid), card.grid.removed.map(drawGone)],
    card.members && drawHolder(card.members),
    drawFields(card.path, card.fields, drawHolder),
  ];
}

function drawTools(card, holder) {
  const { path, title, destinations } = card;
  const names = holder.cards.map((each) => each.path.at(-1));
  const place = holder.cards.indexOf(card);
  const canShift = holder.is_ordered && names.length > 1;
  // One that can do nothing is not disabled outright, which would drop the focus.
  const tool = (words, act, isIdle = false) =>
    button(words, (event) => isIdle || act(event), { key: words, "aria-disabled": isIdle, ...at(path, words) });
  const moveElsewhere = async () => {
    const chosen = await chooseAmong(`Move ${title}`, [{ choices: destinations }]);
    if (chosen) move(path, chosen.into, chosen.before, "Move to…");
  };
  return tag(
    "div",
    { className: "tools", role: "group", "aria-label": `What to do with ${title}` },
    canShift && tool("↑ Up", () => shift(path, names, -1, "↑ Up"), place === 0),
    canShift && tool("↓ Down", () => shift(path, names, 1, "↓ Down"), place === names.length - 1),
    destinations.length > 0 && tool("Move to…", moveElsewhere),
    tool("Rename…", () => rename(card, holder.path)),
    holder.is_ordered && tool("Duplicate", (event) => event.detail > 1 || duplicate(path)),
    destinations.length > 0 && tool("Add one above…", () => addCard(holder, names[place])),
    tool("Remove", (event) => remove(card, event)),
  );
}
