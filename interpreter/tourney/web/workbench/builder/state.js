// What the builder has on show, and what it asks the server about that.

import { Answer, link } from "../state/server.js";
import { answers, check, ofRules, rules } from "../state/state.js";

export const DIALS = "Dials";
const TYPING_PAUSE = 40;

export const idOf = (path) => JSON.stringify(path);
export const isWithin = (path, outer) => outer.every((key, at) => path[at] === key);
export const withArticle = (noun) => `${/^[aeiou]/.test(noun) ? "an" : "a"} ${noun}`;

export const shown = {
  view: "builder", // Or "text", or on a narrow screen "odds".
  part: DIALS,
  dialCards: false, // Whether the dials' own cards are beneath them.
  opened: [], // A card is open if one of these paths leads to it, or to one of its fields.
  added: new Set(), // The ids of fields that are on show though they are not set.
  typed: new Map(), // What was put into fields, by their ids, until the cards have caught up.
  typing: null, // The id of the field that is being typed in. No reply writes over it.
  held: null, // An edit that waits until its field is left.
  wanted: null, // The control that is to have the focus once it is drawn.
  revision: 0,
};

// Every change to `shown` ends here.
export function show(changes = {}) {
  Object.assign(shown, changes);
  shown.revision += 1;
  link.changed();
}

export function startAfresh() {
  Object.assign(shown, { part: DIALS, dialCards: false, opened: [], typing: null, held: null, wanted: null });
  if (shown.view === "odds") shown.view = "builder";
  shown.added.clear();
  shown.typed.clear();
  cards.forget();
}

// An edit that adds, moves or renames is written first, since only then is its path known.
export const isRearranging = () => rules.edits.some((edit) => !["set", "roll"].includes(edit.action));
export const needsCards = () => shown.part !== DIALS || shown.dialCards;

function ofCards() {
  if (shown.view !== "builder" || !needsCards() || isRearranging()) return null;
  return { ...ofRules(), how: shown.part, paths: shown.opened };
}

export const cards = new Answer("cards", ofCards, { delay: TYPING_PAUSE });
answers.unshift(cards);

const leadsTo = (path, card) => isWithin(path, card.path) && !card.holders.some((holder) => isWithin(path, holder.path));

export const isOpen = (card) => shown.opened.some((path) => leadsTo(path, card));

export function toggle(card) {
  if (!isOpen(card)) return show({ opened: [...shown.opened, card.path] });
  // A card that is among another's fields leaves that one open.
  show({ opened: [...shown.opened.filter((path) => !leadsTo(path, card)), card.path.slice(0, -1)] });
}

// The focus goes to the first of `paths` that has a control, unless the GM has moved it meanwhile.
export function wantFocus(paths, role = "") {
  shown.wanted = { paths, role, from: document.activeElement };
}

// Opens the card that holds `path`, in the builder's `part`.
export function goTo(part, path) {
  const outward = path.map((_, at) => path.slice(0, path.length - at));
  wantFocus(outward);
  show({ view: "builder", part, dialCards: shown.dialCards || part === DIALS, opened: [...shown.opened, path] });
}

// Those of the last check. They stay while it is done again, so that nothing flickers.
export function problemsWithin(path, except = []) {
  const isHere = ({ card }) => card && isWithin(card.path, path) && !except.some((other) => isWithin(card.path, other));
  return (check.reply?.problems ?? []).filter(isHere);
}

// The class that marks something with these problems.
export function gravity(problems) {
  if (problems.some((problem) => problem.severity === "error" && !problem.card?.is_unfinished)) return "error";
  if (problems.some((problem) => problem.card?.is_unfinished)) return "unfinished";
  return problems.length ? "warning" : "";
}
