// A card's fields. Which there are, and the control of each, comes from the server.

import { entryFor, told } from "../../dom.js";
import { button, tag } from "../shared/redraw.js";
import { noteRename } from "../state/state.js";
import { addLine, addPart, choosePart } from "./adding.js";
import { chooseAmong } from "./dialogs.js";
import { duplicate, finishAmount, hold, noteAmount, putBack, release, remove, rename, set, shift, unset } from "./edits.js";
import * as picks from "./picks.js";
import { gravity, idOf, problemsWithin, show, shown, wantFocus, withArticle } from "./state.js";

const TO_FILL_IN = "Still to fill in";
const MARKS = { changed: "Changed", new: "New" };
const LETTERS_IN_A_ROW = 48;
// The common parts have buttons of their own, until a card with MANY to choose from has a second.
// The first of them always has one. So do all that are left, if they are FEW.
const FEW = 3;
const MANY = 16;

export const mark = ({ mark }) => mark && tag("span", { className: `mark is-${mark}` }, MARKS[mark]);
export const isShown = (field) => field.is_set || shown.added.has(idOf(field.path));
const domId = (role, path) => `${role}-${encodeURIComponent(idOf(path))}`;

// Marks a control as one that the focus can be sent to.
export const at = (path, role = "") => ({ "data-path": idOf(path), "data-role": role });

// In the builder's words: with no advice on how to type it.
export function worded(problem) {
  const { message, hint } = problem.card ?? problem;
  return { ...problem, message, hint };
}

export function drawProblems(problems) {
  const draw = (problem) => {
    const entry = !problem.card.is_unfinished && entryFor(problem);
    const link = entry && tag("a", { className: entry.className, href: entry.href }, entry.textContent);
    return tag("p", { className: `said ${gravity([problem])}` }, told(worded(problem)), link);
  };
  return problems.map(draw);
}

// The fields that are set, and the means to add the rest. `drawHolder` draws a field that holds cards.
export function drawFields(path, fields, drawHolder, isAlwaysShown = () => false) {
  const rest = fields.filter((field) => !isShown(field) && !isAlwaysShown(field));
  const drawOne = (field) => drawField(field, drawHolder, !isAlwaysShown(field));
  const shortcut = (field) => button(`+ ${field.title}`, () => addPart(field), { key: field.title, title: field.about, ...at(path, "add") });
  const isYoung = fields.length - rest.length <= 1 || rest.length < MANY;
  const firstCommon = fields.find((field) => field.common);
  const shortcuts = rest.filter((field) => rest.length <= FEW || (isYoung && field.common) || field === firstCommon);
  const more = rest.length > shortcuts.length && button("Add a part…", () => choosePart(rest), { key: "more", ...at(path, "add") });
  return [
    fields.filter((field) => !rest.includes(field)).map(drawOne),
    rest.filter((field) => field.can_put_back).map(drawGone),
    rest.length > 0 && tag("div", { className: "more", role: "group", "aria-label": "Parts to add" }, shortcuts.map(shortcut), more),
  ];
}

function drawPutBack({ path, title }, className) {
  return button("Put back", (event) => event.detail > 1 || putBack(path), { className, "aria-label": `Put back ${title}` });
}

export function drawGone(thing) {
  const words = tag("span", {}, tag("s", {}, thing.title), " is removed by this house rule.");
  return tag("p", { key: idOf(thing.path), className: "gone" }, words, drawPutBack(thing, ""));
}

const drawMark = (field) => [mark(field), field.can_put_back && drawPutBack(field, "name back")];

function drawField(field, drawHolder, canGo) {
  if (field.control === "cards") return drawHolder(field, true);
  const { path, title, control } = field;
  const going = canGo && cross(`Remove “${title}”`, (event) => unset(field, event));
  if (control === "lines" || control === "group") {
    const inner = field.lines ?? field.fields.filter(isShown);
    return tag(
      "div",
      { key: idOf(path), className: "field nest", role: "group", "aria-label": title, ...at(path) },
      tag("div", { className: "label" }, tag("span", { title: field.about }, title), drawMark(field), going),
      tag("div", { className: "inner" }, field.lines ? drawLines(field) : drawFields(path, field.fields, drawHolder)),
      drawProblems(problemsWithin(path, inner.map((each) => each.path))),
    );
  }
  const label = tag("label", { htmlFor: domId("box", path), title: field.about }, title);
  return drawValue(field, tag("div", { className: "label" }, label, drawMark(field), going), canGo);
}

const cross = (label, onclick) => button("×", onclick, { className: "cross", "aria-label": label, title: label });

// The name of a line, a row or a column, which leads to what can be done with it.
export function drawName(thing, neighbours, { ways = ["up", "down"], picksAt = null, canCopy = false }) {
  const { path, title } = thing;
  const names = neighbours.map((each) => each.path.at(-1));
  const choices = [
    { title: picksAt ? "Change the name" : "Rename", act: () => rename(thing, picksAt) },
    thing !== neighbours[0] && { title: `Move ${ways[0]}`, act: () => shift(path, names, -1, "heading") },
    thing !== neighbours.at(-1) && { title: `Move ${ways[1]}`, act: () => shift(path, names, 1, "heading") },
    canCopy && { title: "Duplicate", act: () => duplicate(path) },
    { title: "Remove", act: () => remove(thing) },
  ];
  const onclick = async () => {
    const chosen = await chooseAmong(title, [{ choices: choices.filter(Boolean) }]);
    chosen?.act();
  };
  return button(title, onclick, { className: "name menu", "aria-haspopup": "dialog", ...at(path, "heading") });
}

function drawLines({ path, noun, lines }) {
  const drawLine = (line) => {
    const name = drawName(line, lines, { picksAt: path });
    const heading = tag("div", { className: "label" }, name, mark(line), cross(`Remove ${line.title}`, (event) => remove(line, event)));
    if (!line.lines) return drawValue({ ...line, stays: true }, heading, true);
    return tag(
      "div",
      { key: idOf(line.path), className: "field nest", role: "group", "aria-label": line.title, ...at(line.path) },
      heading,
      tag("div", { className: "inner" }, drawLines(line)),
      drawProblems(problemsWithin(line.path, line.lines.map((each) => each.path))),
    );
  };
  return [lines.map(drawLine), button(`+ Add ${withArticle(noun)}`, () => addLine(path, noun), { className: "add", ...at(path, "add") })];
}

function drawValue(field, heading, canGo) {
  const { path, control } = field;
  const value = shown.typed.get(idOf(path)) ?? field.value;
  const problems = problemsWithin(path);
  const isEmpty = value === "";
  const settings = { id: domId("box", path), "aria-label": field.title, "aria-describedby": domId("notes", path), ...at(path) };
  const draw = { "yes/no": drawTick, "one of": drawSelect }[control] ?? drawBoxes;
  // What it is for is said until there is something to say of what it holds.
  const about = (isEmpty || draw !== drawBoxes) && field.about;
  const meaning = field.sentence || (!isEmpty && field.meaning);
  return tag(
    "div",
    { key: idOf(path), className: `field ${gravity(problems)}` },
    heading,
    draw(field, value, { ...settings, "aria-invalid": gravity(problems) === "error" }, canGo),
    tag(
      "div",
      { className: "notes", id: domId("notes", path) },
      meaning && tag("p", { className: "gloss meaning" }, meaning),
      about && tag("p", { className: "gloss about" }, about),
      drawProblems(problems),
    ),
  );
}

function drawTick({ path }, value, settings) {
  const onchange = ({ target }) => {
    const word = target.checked ? "yes" : "no";
    set(path, word, word);
  };
  return tag("input", { ...settings, type: "checkbox", checked: value === "yes", onchange });
}

function drawSelect({ path, choices }, value, settings) {
  const words = [...new Set([...(value ? [] : [""]), ...choices, value])];
  const options = words.map((word) => tag("option", { key: word, value: word }, word || "Choose…"));
  return tag("select", { ...settings, value, onchange: ({ target }) => set(path, target.value, target.value || null) }, options);
}

// A box for the value, or one for each item of a list.
function drawBoxes(field, value, settings, canGo) {
  const { path, control } = field;
  const isList = Array.isArray(value);
  const items = isList && value.length ? value : [value.toString()];
  const itemPath = (number) => (number ? [...path, String(number)] : path);

  const change = (next, isTyped) => {
    const filled = [next].flat().map((item) => item.trim()).filter(Boolean);
    const nothing = field.stays ? "" : null; // A line that is emptied keeps its name.
    const written = filled.length && Array.isArray(next) ? filled : (filled[0] ?? nothing);
    if (control === "file" && isTyped) hold(path, next, written);
    else set(path, next, written, isTyped);
  };
  const drop = (number, event) => {
    const rest = items.filter((_, other) => other !== number);
    if (event.detail > 1) return;
    wantFocus([path]);
    change(rest.length > 1 ? rest : rest[0], false);
  };
  const another = () => {
    shown.typed.set(idOf(path), [...items, ""]);
    wantFocus([itemPath(items.length)]);
    show({ typing: idOf(path) });
  };
  const drawItem = (item, number) => {
    const own = number ? { id: domId("box", itemPath(number)), "aria-label": `${field.title}, ${number + 1}`, ...at(itemPath(number)) } : {};
    const typed = (text) => change(isList ? items.map((each, other) => (other === number ? text : each)) : text, true);
    const box = drawBox(field, item, { ...settings, ...own, placeholder: canGo ? TO_FILL_IN : "" }, typed);
    return tag("div", { className: "item" }, box, items.length > 1 && cross(`Remove item ${number + 1} of ${field.title}`, (event) => drop(number, event)));
  };
  const growing = field.may_be_list && (isList || ["list", "file"].includes(control)) && items.at(-1) !== "";
  const parting = field.line_noun && value === ""; // It can have named lines in place of a value.
  return tag(
    "div",
    { className: "items" },
    items.map(drawItem),
    growing && button("+ Another", another, { className: "add", "aria-label": `Add another to ${field.title}` }),
    parting && button(`+ Add ${withArticle(field.line_noun)}`, () => addLine(path, field.line_noun), { className: "add parts" }),
  );
}

let textOnEntering = ""; // Of the box that has the focus.

function drawBox({ path, control }, value, settings, typed) {
  const onfocus = ({ target }) => {
    textOnEntering = target.value;
    const taken = () => control === "file" && release();
    picks.offer(target, { groups: picks.picksAt(path), control, anchor: target.closest(".field"), taken });
  };
  const oninput = ({ target }) => {
    if (control === "amount") noteAmount(path);
    typed(target.value);
    picks.narrow(target);
  };
  const onkeydown = (event) => {
    const wasPicking = picks.hasActive();
    picks.pressed(event);
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (control === "file") release();
    if (control === "amount" && !wasPicking) finishAmount(path, problemsWithin(path).some(({ code }) => code === "dice-outside-roll"));
  };
  const onblur = ({ target }) => {
    const isALabelOfAColumn = path[0] === "contestant" && path[2] === "one_of";
    if (isALabelOfAColumn && target.value !== textOnEntering) noteRename(textOnEntering, target.value);
    picks.close();
  };
  const onclick = ({ target }) => picks.narrow(target, false);
  const rows = Math.ceil(value.length / LETTERS_IN_A_ROW) || 1;
  const className = ["sentence", "words"].includes(control) ? "box" : "box code";
  return tag("textarea", { ...settings, ...picks.WITH_PICKS, className, rows, value, onfocus, oninput, onkeydown, onclick, onblur });
}
