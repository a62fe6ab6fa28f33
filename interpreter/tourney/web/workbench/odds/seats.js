// Who the odds are for: in each seat, somebody from the roster or the defaults, with any changes.

import { byId, controlFor, make, rebuild, show, write } from "../../dom.js";
import { link } from "../state/server.js";

function seatAtLeast(seats, count) {
  while (seats.length < count) seats.push({ who: "", values: {} });
}

function sizeBox(title, seats, count, [fewest, most]) {
  const onchange = ({ target }) => {
    seatAtLeast(seats, Number(target.value));
    seats.length = Number(target.value);
    link.changed();
  };
  const sizes = Array.from({ length: most - fewest + 1 }, (_, more) => fewest + more);
  const choices = sizes.map((size) => new Option(size, size, false, size === count));
  return make("div", { className: "seat" }, make("label", {}, title, make("select", { onchange, "data-id": "party" }, ...choices)));
}

function figureBox(seat, title, column) {
  const oninput = ({ target }) => {
    seat.values[column.name] = target.value;
    link.changed();
  };
  const own = { oninput, name: column.name, "data-id": `${title} ${column.name}`, "aria-label": `${column.title} of ${title.toLowerCase()}` };
  return make("label", {}, column.title, controlFor(column, own, seat.who ? "as listed" : column.default));
}

function seatBox(seat, number, { settings, names, open }) {
  const title = `Contestant ${number + 1}`;
  const onchange = ({ target }) => {
    Object.assign(seat, { who: target.value, values: {} });
    link.changed();
  };
  const choices = names.map((name) => new Option(name, name));
  const who = make("select", { onchange, "data-id": title }, new Option("The defaults", ""), ...choices);
  const fields = settings.map((column) => figureBox(seat, title, column));
  const more = make("details", { open: open[number] }, make("summary", {}), make("div", { className: "row" }, ...fields));
  return make("div", { className: "seat" }, make("label", {}, title, who), fields.length > 0 && more);
}

// A tactic that the rules no longer have is remembered, in case it comes back, but is not used.
function valueIn(field, seat) {
  const value = seat.values[field.name] ?? "";
  const isGone = field.name === "tactic" && ![...field.options].some((option) => option.value === value);
  return isGone ? "" : value;
}

function showSeat(box, seat) {
  const [who, ...fields] = box.querySelectorAll("input, select");
  show(who, seat.who);
  for (const field of fields) show(field, valueIn(field, seat));
  const changed = fields.filter((field) => field.value).length;
  const summary = box.querySelector("summary");
  if (summary) write(summary, changed ? `Their figures: ${changed} changed` : "Change their figures");
}

export function renderSeats(seats, seating, names) {
  const { seats: usual = 0, settings = [], party, sizes } = seating ?? {};
  const count = sizes ? Math.min(Math.max(seats.length || usual, sizes[0]), sizes[1]) : usual;
  seatAtLeast(seats, count);
  const taken = seats.slice(0, count);
  const open = [...byId("seats").querySelectorAll("details")].map((each) => each.open);
  const boxes = () => [
    ...taken.map((seat, number) => seatBox(seat, number, { settings, names, open })),
    ...(sizes && sizes[0] < sizes[1] ? [sizeBox(party ? "Size of the party" : "How many take part", seats, count, sizes)] : []),
  ];
  rebuild(byId("seats"), [settings, names, party, sizes, taken.map((seat) => seat.who)], boxes);
  taken.forEach((seat, number) => showSeat(byId("seats").children[number], seat));
}
