// What Run it and Play it say that they will use.

import { write } from "../../dom.js";
import { check, known, rulesTitle, sheet, view } from "../state/state.js";

const hasError = (reply) => Boolean(reply?.problems?.some((problem) => problem.severity === "error"));

function ofRules() {
  return check.reply && !check.reply.seating ? { words: `${rulesTitle()}, with a mistake to mend first`, bad: true } : { words: rulesTitle() };
}

function ofEntrants() {
  const summary = sheet.reply?.summary ?? "";
  return hasError(sheet.reply) ? { words: `${summary} There is a mistake to mend first.`, bad: true } : { words: summary || "…" };
}

function ofSeats() {
  const seats = view.seats.slice(0, known.seating?.sizes ? undefined : known.seating?.seats);
  const adjusted = seats.some((seat) => Object.values(seat.values).some(Boolean));
  const names = seats.map((seat) => seat.who || "an ordinary contestant");
  const who = seats.some((seat) => seat.who) ? new Intl.ListFormat("en-GB").format(names) : "Ordinary contestants";
  return { words: adjusted ? `${who}, with the figures that you set` : who };
}

const ofDice = () => ({ words: view.seed.trim() ? `From the seed ${view.seed}` : "New each time" });

const PARTS = { rules: ofRules, entrants: ofEntrants, seats: ofSeats, dice: ofDice };

export function renderUses() {
  for (const part of document.querySelectorAll("[data-uses]")) {
    const { words, bad } = PARTS[part.dataset.uses]();
    write(part, words, bad ? "bad" : "");
  }
  for (const part of document.querySelectorAll("[data-one-contest]")) part.hidden = known.seating?.seats === 0;
}
