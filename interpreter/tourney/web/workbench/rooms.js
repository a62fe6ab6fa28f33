// Which room is on show. It is the first word after the address's #, so Back and bookmarks work.

import { byId } from "../dom.js";
import { link } from "./state/server.js";
import { view } from "./state/state.js";

const ROOMS = ["start", "rules", "entrants", "run", "play", "manual"];

export function currentRoom() {
  const [word] = location.hash.slice(1).split("/");
  return ROOMS.includes(word) ? word : ROOMS[0];
}

export function enter(room) {
  if (currentRoom() !== room) location.hash = room;
  link.changed();
}

let shown = null;
const scrolled = {}; // How far down each room was when it was left.

function moveTo(room) {
  const arriving = shown !== null;
  if (arriving) scrolled[shown] = scrollY;
  shown = room;
  for (const each of ROOMS) byId(`${each}-room`).hidden = each !== room;
  for (const tab of byId("rooms").querySelectorAll("a")) {
    tab.setAttribute("aria-current", tab.hash === `#${room}` ? "page" : "false");
  }
  if (!arriving) return;
  byId(`${room}-room`).focus({ preventScroll: true });
  scrollTo(0, room === "start" ? 0 : (scrolled[room] ?? 0));
}

const arrivals = [];
let greeted = null;

// `act` is called each time that one of the `rooms` comes on show, or is seen again after another tab.
export const onEntering = (rooms, act) => arrivals.push({ rooms, act });

// It is called only once the page has begun, since each `act` may ask the server.
export function greet() {
  const room = document.hidden ? null : currentRoom();
  if (room === greeted) return;
  greeted = room;
  for (const { rooms, act } of arrivals) if (rooms.includes(room)) act();
}

// For when the files have changed while a room was on show.
export function greetAgain() {
  greeted = null;
  link.changed();
}

export function renderRooms() {
  const room = currentRoom();
  if (room !== shown) moveTo(room);
  const name = byId(`${room}-room`).getAttribute("aria-label");
  const parts = { start: [], manual: [name] }[room] ?? [name, view.title];
  document.title = [...parts, "tourney"].filter(Boolean).join(" · ");
}

const frameHeight = new ResizeObserver(() => document.documentElement.style.setProperty("--top", `${byId("frame").offsetHeight}px`));
frameHeight.observe(byId("frame"));

history.scrollRestoration = "manual";
addEventListener("hashchange", () => link.changed());
renderRooms();
