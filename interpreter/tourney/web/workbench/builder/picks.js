// The list of what can be picked for the field that has the focus. It narrows as one types.

import { byId } from "../../dom.js";
import { redraw, tag } from "../shared/redraw.js";
import { ask } from "../state/server.js";
import { ofRules } from "../state/state.js";

const WORD = /[\p{L}\p{N}_.$]*$/u;
const VALUE = /[\p{L}\p{N}_.!]*$/u;
const BUILT_UP = ["condition", "amount", "dice", "sentence"]; // In the rest, a pick is the whole value.
const LEAST_HEIGHT = 160; // In pixels, of a list that is worth showing.
const panel = byId("picks");
const list = byId("picks-list");
let current = null;

// The settings that make a box one with picks.
export const WITH_PICKS = {
  role: "combobox",
  "aria-expanded": false,
  "aria-autocomplete": "list",
  "aria-controls": "picks-list",
  spellcheck: false,
  autocomplete: "off",
  autocapitalize: "off",
};

export async function picksAt(path) {
  const { groups = [] } = await ask("picks", { ...ofRules(), path });
  return groups;
}

// `groups` is a promise. In a dialog the list has room of its own; on a card it floats beneath `anchor`.
export async function offer(box, { groups, control, anchor = null, taken = () => {} }) {
  close();
  const offered = { box, control, anchor, taken, groups: [], visible: [], typed: "", active: -1, isShut: false };
  current = offered;
  offered.groups = await groups;
  if (current !== offered) return;
  if (anchor) byId("form").append(panel);
  else box.closest(".blank").after(panel);
  draw();
  // A scroll in the middle of a click would take the pointer off the box.
  if (!panel.hidden && !box.matches(":active")) panel.scrollIntoView({ block: "nearest" });
}

export function close() {
  current?.box.removeAttribute("aria-activedescendant");
  current?.box.setAttribute("aria-expanded", false);
  current = null;
  panel.hidden = true;
  byId("form").append(panel);
}

const beforeCursor = () => current.box.value.slice(0, current.box.selectionStart);
const isBuiltUp = () => BUILT_UP.includes(current.control);

// Whether a comparison or a joining word is due, and not another value.
function followsAValue() {
  const text = beforeCursor().slice(0, beforeCursor().length - current.typed.length).trim();
  const joins = current.groups.filter((group) => group.joins).flatMap((group) => group.picks.map(([, put]) => put));
  return /[\p{L}\p{N}_)\]!'"]$/u.test(text) && !joins.includes(text.split(" ").at(-1));
}

// Call it when the box has been typed in, or with `false` when the cursor has only moved.
export function narrow(box, wasTyped = true) {
  if (current?.box !== box) return;
  const word = isBuiltUp() ? beforeCursor().match(WORD)[0] : box.value;
  const counts = current.control === "sentence" ? word.startsWith("$") : !/^[\d.]*$/.test(word);
  Object.assign(current, { typed: wasTyped && counts ? word : "", active: -1, isShut: false });
  draw();
}

function fitting() {
  const plain = (words) => words.toLowerCase().replaceAll("_", " ");
  const fits = ([label, put]) => plain(`${label} ${put}`).includes(plain(current.typed));
  const groups = current.groups
    .filter((group) => isBuiltUp() || !group.joins)
    .map((group) => ({ ...group, picks: group.picks.filter(fits) }))
    .filter((group) => group.picks.length);
  if (!followsAValue()) return groups;
  return [...groups.filter((group) => group.follows), ...groups.filter((group) => !group.follows)];
}

function draw() {
  const groups = current.isShut ? [] : fitting();
  current.visible = groups.flatMap((group) => group.picks.map((pick) => ({ pick, group })));
  let count = 0;
  const option = ([label, , about]) => {
    const number = count++;
    const settings = { id: `pick-${number}`, role: "option", "aria-selected": number === current.active };
    return tag("span", { ...settings, onclick: () => take(number), onpointerenter: () => explain(about) }, label);
  };
  const drawGroup = ({ title, picks }) =>
    tag("div", { role: "group", "aria-label": title }, tag("b", { "aria-hidden": true }, title), picks.map(option));
  redraw(list, groups.map(drawGroup));
  panel.hidden = !groups.length;
  current.box.setAttribute("aria-expanded", !panel.hidden);
  explain(current.visible[current.active]?.pick[2]);
  place();
  if (current.active < 0) {
    current.box.removeAttribute("aria-activedescendant");
    list.scrollTop = 0;
  } else {
    current.box.setAttribute("aria-activedescendant", `pick-${current.active}`);
    byId(`pick-${current.active}`).scrollIntoView({ block: "nearest" });
  }
}

function explain(about) {
  const hasKeys = matchMedia("(pointer: fine) and (min-width: 40rem)").matches;
  byId("picks-about").textContent = about || (hasKeys ? "Pick, or type. ↓ and Enter pick by keyboard." : "Pick, or type.");
}

// Keeps the list beneath its field, whose height changes with its meaning and its problem.
// It never covers the card's tools: it ends above them or, if there is no room, hangs below them.
export function place() {
  if (current && !current.box.isConnected) close();
  panel.classList.toggle("floating", Boolean(current?.anchor));
  if (!current?.anchor) return;
  const [field, form] = [current.anchor, byId("form")].map((each) => each.getBoundingClientRect());
  const tools = current.anchor.closest(".body")?.querySelector(":scope > .tools")?.getBoundingClientRect();
  const room = tools ? tools.top - field.bottom : Infinity;
  const isBelowTools = room < LEAST_HEIGHT;
  const top = isBelowTools ? tools.bottom : field.bottom;
  panel.style.setProperty("--room", tools && !isBelowTools ? `${room}px` : "100vh");
  panel.style.setProperty("--top", `${top - form.top}px`);
  panel.style.setProperty("--left", `${field.left - form.left}px`);
  panel.style.setProperty("--width", `${field.width}px`);
}

function take(number) {
  const { box, taken } = current;
  const { pick, group } = current.visible[number];
  if (isBuiltUp()) insert(pick[1], group);
  else box.value = pick[1];
  box.dispatchEvent(new Event("input", { bubbles: true }));
  if (current) {
    Object.assign(current, { typed: "", active: -1, isShut: !isBuiltUp() });
    draw();
  }
  taken();
}

// Two values cannot stand side by side, so the new one replaces the old. A roll adds them, unless
// all that it holds is another of the same group, as when d6 is picked in place of d20.
function insert(put, { joins, picks, leaves }) {
  if (!current.typed) leaveBrackets(leaves);
  const { box, control, typed } = current;
  const isSecondValue = !joins && control !== "sentence" && !typed && followsAValue();
  const isAdded = isSecondValue && control === "dice" && !picks.some(([, other]) => other === box.value);
  const replaced = isSecondValue && !isAdded ? beforeCursor().match(VALUE)[0] : typed;
  const start = box.selectionStart - replaced.length;
  const gap = /(^|[\s(\[])$/.test(box.value.slice(0, start)) ? "" : " ";
  const plus = isAdded ? "+ " : "";
  const end = joins || control === "sentence" ? " " : "";
  box.setRangeText(gap + plus + put + end, start, box.selectionEnd, "end");
  const inBrackets = box.selectionStart - 1;
  if (put.endsWith("()") && !end) box.setSelectionRange(inBrackets, inBrackets);
}

// Moves the cursor past the bracket that ends any of these functions, once it holds something.
function leaveBrackets(functions) {
  const { box } = current;
  const [, inside] = beforeCursor().match(/(\w+)\([^()]+$/) ?? [];
  const next = box.selectionEnd + 1;
  if (functions.includes(inside) && box.value[box.selectionEnd] === ")") box.setSelectionRange(next, next);
}

// Whether Enter would take a pick.
export const hasActive = () => current?.active >= 0;

// For the box's keydown.
export function pressed(event) {
  if (current?.box !== event.target || event.isComposing) return;
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && current.groups.length) {
    current.active = current.isShut ? 0 : Math.min(Math.max(current.active + step, -1), current.visible.length - 1);
    current.isShut = false;
  } else if (event.key === "Enter" && current.active >= 0) {
    event.preventDefault();
    return take(current.active);
  } else if (current.anchor && !panel.hidden && ["Escape", "Enter"].includes(event.key)) {
    Object.assign(current, { isShut: true, active: -1 });
  } else {
    if (/^(Arrow|Home|End)/.test(event.key)) setTimeout(() => narrow(event.target, false));
    return;
  }
  event.preventDefault();
  draw();
}

// A click on the list leaves the focus in the box.
panel.onmousedown = (event) => event.preventDefault();
byId("picks-done").onclick = () => {
  current.isShut = true;
  draw();
};
