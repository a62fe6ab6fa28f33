// The page's one state, and what is asked of the server about it. The rooms draw it, and change it.

import { notify } from "../../dialogs.js";
import { ReopenableDraft } from "./reopening.js";
import { Answer } from "./server.js";

const TYPING_PAUSE = 120;
const MOST_RENAMES = 100;
export const NO_ROSTER = { name: "roster.csv", text: "[]" };

export const ofRules = () => ({ name: rules.file, text: rules.text, opened: rules.disk?.text ?? rules.opened, edits: rules.edits });
export const ofRoster = () => ({ roster_name: roster.file, roster: roster.text });
export const ofTournament = () => ({ ...ofRules(), ...ofRoster(), fill: view.fill, seed: view.seed });

// The roster bears on a bout only once somebody is picked from it.
export function ofBout() {
  const needsRoster = !known.seating?.seats || view.seats.some((seat) => seat.who);
  return { ...ofRules(), seats: view.seats, ...(needsRoster ? ofRoster() : {}) };
}

export const rules = new ReopenableDraft("save", [".yaml", ".yml"], ofRules);
export const roster = new ReopenableDraft("save-roster", [".csv", ".tsv", ".txt"], ofRoster);
export const drafts = { rules, roster };
export const view = { seats: [], renames: [], fill: "", seed: "", title: "", chosen: false }; // `chosen`: whether the GM has opened any rules.
export const rulesTitle = () => view.title || "Your rules";
export const known = { form: null, seating: null, layout: null }; // From the last check in which the rules had no error.

export const check = new Answer("check", ofRules, {
  delay: TYPING_PAUSE,
  accept(reply) {
    if (reply.text === undefined) return;
    view.title = reply.title ?? view.title;
    Object.assign(rules, { text: reply.text, edits: [] });
    Object.assign(known, { form: reply, seating: reply.seating ?? known.seating });
  },
});

export const sound = () => check.fresh && Boolean(check.reply.seating);

export const odds = new Answer("odds", () => (sound() ? ofBout() : null), { patience: 1500 });

// Whether it bears on the roster is for the roster's check to say.
export function noteRename(from, to) {
  view.renames = [...view.renames.slice(-MOST_RENAMES), [from, to]];
}

function ofSheet() {
  const { fill, renames, seats } = view;
  return { ...ofRules(), ...ofRoster(), fill, ...(renames.length ? { renames, seats } : {}) };
}

// This is no step of the roster's history: an Undo of the rename is followed in the same way.
function followRenames({ cells, figures, notice }) {
  figures.forEach((values, at) => Object.assign(view.seats[at].values, values));
  if (!notice) return;
  roster.text = JSON.stringify(cells);
  notify(notice);
}

export const sheet = new Answer("check-roster", () => (sound() ? ofSheet() : null), {
  delay: TYPING_PAUSE,
  accept(reply) {
    if (reply.relabelled) followRenames(reply.relabelled);
    const before = known.layout?.names ?? [];
    const { names = null } = reply;
    if (reply.columns) known.layout = { ...reply, names: names ?? before };
    // If a seated entrant is renamed, the seat takes the new name.
    for (const seat of view.seats.filter(({ who }) => names && !names.includes(who))) {
      seat.who = (names.length === before.length && names[before.indexOf(seat.who)]) || "";
    }
  },
});

export const answers = [check, odds, sheet];
