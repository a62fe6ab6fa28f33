// A bout's card, as all three screens draw it.

import { keyed, make, markup, rebuild, write } from "../dom.js";
import { emblem } from "./questions.js";

const part = (tag, className, settings = {}) => make(tag, { className, ...settings });

export function blankCard(...more) {
  const beats = part("div", "beats", { role: "log", "aria-label": "The account", tabIndex: 0 });
  beats.append(make("div", {}));
  const status = part("p", "status", { role: "status" });
  return make("article", { className: "bout" }, part("h2", "caption"), part("div", "sides"), part("p", "notes"), beats, status, ...more);
}

function seatFor({ name, emblem: classes, player, points, notes, state, asked }) {
  return make(
    "div",
    { className: `seat ${state && `is-${state}`} ${asked ? "is-asked" : ""}` },
    emblem(classes),
    make("div", {}, make("b", {}, make("bdi", {}, name)), make("small", {}, [player, ...notes, state === "out" && "out"].filter(Boolean).join(" · "))),
    points && make("strong", { className: "points" }, points, make("span", { className: "unseen" }, " points")),
  );
}

export function drawCard(element, card) {
  const [caption, drawn, notes, beats, status] = element.children;
  const { series, sides, beats: lines } = card;
  rebuild(caption, [card.round, card.number, series], () =>
    series ? [`${card.round}, no. ${card.number}`, make("span", { className: "series" }, series.after)] : [`${card.round}, bout ${card.number}`],
  );
  drawn.classList.toggle("duel", sides.length === 2);
  drawn.classList.toggle("teams", sides.some((side) => side.seats.length > 1));
  rebuild(drawn, sides, () =>
    sides.map(({ name, seats }) => make("div", { className: "team" }, name !== seats[0].name && make("h3", {}, name), ...seats.map(seatFor))),
  );
  write(notes, card.notes.join(" · "));
  const lineFor = (_, at) => make("div", { className: `beat ${lines[at].kind}` }, markup(lines[at].html));
  keyed(beats.firstChild, lines.map(({ html }, at) => at + html), lineFor);
  beats.hidden = !lines.length;
  write(status, card.verdict || card.waiting, card.verdict ? "status verdict" : "status");
}

function bannerFor({ champion, party = [], verdict = "There is no champion.", label = "Champion" }) {
  const words = champion.name ? [make("span", { className: "label" }, label), make("strong", {}, champion.name)] : [make("strong", {}, verdict)];
  const arms = party.length ? make("div", { className: "party" }, ...party.map((each) => emblem(each))) : emblem(champion.emblem);
  return make("div", { className: "champion", role: "status" }, arms, ...words);
}

export function drawChampion(element, head) {
  rebuild(element, [head.finished, head.champion, head.verdict, head.label], () => (head.finished ? [bannerFor(head)] : []));
}
