// The builder: its parts, the one on show, and the focus.

import { byId } from "../../dom.js";
import { button, redraw, tag } from "../shared/redraw.js";
import { check, known, rules } from "../state/state.js";
import { drawHolder } from "./cards.js";
import { Dials } from "./dials.js";
import { release, set, written } from "./edits.js";
import { drawFields } from "./fields.js";
import * as picks from "./picks.js";
import { cards, DIALS, gravity, idOf, isRearranging, needsCards, show, shown, startAfresh } from "./state.js";

const form = byId("form");
const dials = new Dials(rules);
const last = { opening: null, check: null, part: DIALS, drawn: [] };
let isDrawing = false;
let isClicking = false; // Nothing is redrawn meanwhile, or the click might end on something else.

rules.controls = {
  get unfinished() {
    return shown.held !== null;
  },
  release() {
    dials.release();
    release();
  },
};

form.addEventListener("focusout", ({ target, relatedTarget }) => {
  const staysInField = relatedTarget && target.closest(".items")?.contains(relatedTarget);
  if (!isDrawing && !staysInField) rules.controls.release();
});
form.onpointerdown = ({ target }) => {
  isClicking = Boolean(target.closest("button, textarea"));
};
for (const end of ["pointerup", "pointercancel", "contextmenu"]) {
  addEventListener(end, () => {
    if (isClicking) setTimeout(show);
    isClicking = false;
  });
}
byId("dial-cards").onclick = () => show({ dialCards: !shown.dialCards });
byId("unreadable-undo").onclick = (event) => event.detail > 1 || rules.undo();
byId("unreadable-text").onclick = () => show({ view: "text" });

export function renderBuilder() {
  if (last.opening !== rules.openings) startAfresh();
  if (last.check !== check.reply && check.reply) written(check.reply);
  Object.assign(last, { opening: rules.openings, check: check.reply });
  const parts = known.form?.parts ?? [];
  if (!parts.includes(shown.part)) shown.part = DIALS;

  const isUnreadable = check.fresh && check.reply.text === undefined;
  form.disabled = isUnreadable;
  byId("unreadable").hidden = !isUnreadable;
  byId("unreadable-undo").hidden = !rules.past.length;
  redraw(byId("parts"), parts.map(drawTab));
  if (last.part !== shown.part) revealTab();
  byId("dials").hidden = shown.part !== DIALS;
  byId("dial-cards").hidden = !known.form || parts.includes("Contests");
  byId("dial-cards").setAttribute("aria-expanded", shown.dialCards);
  dials.render(known.form?.options);
  renderPart();
}

function drawTab(part) {
  const problems = (check.reply?.problems ?? []).filter((problem) => problem.card?.part === part);
  const words = gravity(problems) === "unfinished" ? " to fill in" : " to look at";
  const count = problems.length > 0 && tag("span", { className: `count ${gravity(problems)}` }, `${problems.length}`, tag("span", { className: "unseen" }, words));
  return button([part, count], () => show({ part }), { key: part, "aria-current": part === shown.part });
}

// On a phone the parts slide sideways.
function revealTab() {
  const tab = byId("parts").querySelector("[aria-current=true]");
  if (tab) byId("parts").scrollLeft = tab.offsetLeft - (byId("parts").clientWidth - tab.offsetWidth) / 2;
  last.part = shown.part;
}

function renderPart() {
  const reply = needsCards() && cards.reply?.part === shown.part ? cards.reply : null;
  const isBusy = needsCards() && shown.view === "builder" && !cards.fresh;
  byId("part").setAttribute("aria-busy", isBusy);
  byId("part").classList.toggle("stale", isBusy && (!reply || isRearranging()));
  if (isClicking) return;
  if (cards.fresh) forgetTyped();
  const sources = [cards.reply, check.reply, shown.revision, shown.typed.size, shown.part];
  if (sources.some((each, at) => each !== last.drawn[at])) {
    last.drawn = sources;
    keepingFocus(() => redraw(byId("part"), reply ? drawPart(reply) : [drawWaiting()]));
  }
  if (!isBusy) giveFocus();
  picks.place();
}

function forgetTyped() {
  for (const id of shown.typed.keys()) if (id !== shown.typing) shown.typed.delete(id);
}

function drawWaiting() {
  const words = (cards.fresh && cards.reply.refusal) || "Laying out the cards…";
  return needsCards() && !form.disabled && tag("p", { className: "gloss about" }, words);
}

function drawPart({ fields, add_ons: addOns }) {
  if (addOns) return drawAddOns(addOns);
  return drawFields([], fields, drawHolder, (field) => field.common);
}

function drawAddOns(addOns) {
  const drawOne = ({ name, title, about, is_on: isOn, extends: next }) => {
    const isClicked = shown.typed.get(idOf(["extends"])) === name;
    // Each box knows what a click on it gives only for the rules as they were.
    const onclick = (event) => (cards.fresh ? set(["extends"], name, next) : event.preventDefault());
    const box = tag("input", { type: "checkbox", checked: isOn !== isClicked, disabled: !next, onclick });
    return tag("label", { key: name, className: "add-on" }, box, tag("span", {}, tag("b", {}, title), tag("small", {}, about)));
  };
  const none = "No add-on fits these rules. An add-on is laid on a house rule for the contests that it names.";
  return [tag("p", { className: "gloss about" }, addOns.length ? "Tick any that you want. They can be mixed." : none), addOns.map(drawOne)];
}

// An element that is moved loses the focus.
function keepingFocus(draw) {
  const focused = document.activeElement;
  isDrawing = true;
  draw();
  if (focused.isConnected && document.activeElement !== focused) focused.focus();
  isDrawing = false;
}

function giveFocus() {
  const { wanted } = shown;
  if (!wanted || form.closest("[hidden]")) return;
  shown.wanted = null;
  if (![wanted.from, document.body].includes(document.activeElement)) return;
  const target = wanted.paths.map((path) => controlAt(path, wanted.role)).find(Boolean) ?? byId("parts").querySelector("[aria-current=true]");
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
}

// With the role "first", it is the first box of a new thing; or failing that, its first button.
function controlAt(path, role) {
  const marked = [...byId("part").querySelectorAll("[data-path]")].filter((each) => each.dataset.path === idOf(path));
  const element = marked.find((each) => each.dataset.role === role) ?? marked.find((each) => !each.dataset.role) ?? marked[0];
  if (!element) return null;
  const within = role === "first" && element.matches("tbody th button") ? element.closest("tr") : element;
  return within.querySelector("textarea, input, select") ?? within.querySelector("button") ?? element;
}
