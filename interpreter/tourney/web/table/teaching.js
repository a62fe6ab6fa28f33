// What an answer would mean, and afterwards why. Each is asked for apart from the screen, which never waits for it.

import { byId, make, rebuild } from "../dom.js";
import { ask, game } from "./server.js";

// The news that brought a question or a result goes to the other screens first.
const afterTheNews = () => new Promise((done) => setTimeout(done, 80));

function previewLine({ when, then, grave, inner }) {
  const kinds = [when ? "maybe" : "sure", grave && "grave", inner && "inner"];
  return make("li", { className: kinds.filter(Boolean).join(" ") }, when && make("b", {}, when), when && " ", then);
}

// `draft` gives the answer as it stands, or null if there is none. Call `update` when that may have changed.
export function previewBox(ticket, draft) {
  const element = make("div", { className: "preview", "aria-live": "polite" });
  const known = new Map();
  let wanted = null;

  function draw(lines) {
    element.classList.remove("is-stale");
    const box = () => [make("small", {}, "What follows, by the rules"), make("ul", {}, ...lines.map(previewLine))];
    rebuild(element, lines, () => (lines.length ? box() : []));
  }

  async function update() {
    const line = draft();
    if (line === wanted) return;
    wanted = line;
    if (line === null) return draw([]);
    if (!known.has(line)) {
      element.classList.add("is-stale");
      if (line === "") await afterTheNews();
      const reply = await ask("act", { action: { report: "preview", ticket, line } });
      if (reply.lines) known.set(line, reply.lines);
    }
    if (line !== wanted) return;
    draw(known.get(line) ?? []);
    // Nothing must move under their finger while there are still dice to tap.
    const isChosen = line !== "" && !element.closest("form").querySelector(".main").disabled;
    if (isChosen) element.scrollIntoView({ block: "nearest" });
  }

  return { element, update };
}

// Before anything is tapped: what sets each option apart. `cards` has an element for each, by its line.
export async function drawGlances(ticket, cards, standing) {
  await afterTheNews();
  if (!standing.isConnected) return;
  const reply = await ask("act", { action: { report: "preview", ticket, line: "" } });
  for (const [line, words] of Object.entries(reply.glances ?? {})) cards.get(line)?.append(make("span", { className: "glance" }, words));
  standing.textContent = reply.standing ?? "";
}

// It stays open for their first questions in a contest, and then folds away. The tab's history keeps it folded through a reload.
const BRIEFED_AFTER = 2;
const briefingBox = make("details", { id: "briefing" });
let ticketsSeen = new Set();

export function drawBriefing(briefing, ticket) {
  if (!briefingBox.isConnected) byId("cards").before(briefingBox);
  briefingBox.hidden = !briefing || !(briefing.about || briefing.aims.length) || game.parts.head.finished;
  if (briefingBox.hidden) return;
  rebuild(briefingBox, briefing, () => {
    ticketsSeen = new Set();
    const words = JSON.stringify(briefing);
    briefingBox.open = history.state?.folded !== words;
    briefingBox.ontoggle = () => history.replaceState({ folded: briefingBox.open ? "" : words }, "");
    const aims = make("ul", {}, ...briefing.aims.map((aim) => make("li", {}, aim)));
    return [make("summary", {}, "The game in brief"), make("p", {}, briefing.about), aims];
  });
  if (!ticket || ticketsSeen.has(ticket) || ticketsSeen.size > BRIEFED_AFTER) return;
  if (ticketsSeen.add(ticket).size > BRIEFED_AFTER) briefingBox.open = false;
}

function ownValue({ name, value, note }) {
  return make("span", { className: "own-value" }, make("small", {}, name), " ", make("b", {}, value), note && make("small", {}, ` (${note})`));
}

function hindsight({ who, own, reasons }, isNamed) {
  const title = make("small", {}, isNamed ? make("bdi", {}, who) : "", isNamed ? ": what happened, and why" : "What happened, and why");
  const lines = reasons.map(({ what, because }) => make("li", {}, make("b", {}, what), ", ", because));
  return make("div", {}, title, make("p", {}, ...own.flatMap((each) => [ownValue(each), " "])), make("ul", {}, ...lines));
}

// The table answers only once the room has told all that is on the card. Until then the box is empty.
export async function drawWhy(element, card) {
  const state = JSON.stringify([card.beats, card.over, card.waiting]);
  if (element.state === state) return;
  element.state = state;
  await afterTheNews();
  if (element.state !== state) return;
  const { why = [] } = await ask("act", { action: { report: "why", line: card.id } });
  if (element.state !== state) return;
  const isNamed = why.length > 1 || game.parts?.viewer.role === "gm";
  rebuild(element, why, () => why.map((each) => hindsight(each, isNamed)));
  element.parentElement?.classList.toggle("has-why", why.length > 0);
}
