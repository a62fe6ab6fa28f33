// Buttons that send an entry, and the display of the server's reply.

import { byId, download, fill, make, write } from "../dom.js";
import { act } from "./server.js";

const DOUBLE_TAP = 450;
const SAID_FOR = 8000;
let fading;

const isHeld = (control) => Boolean(control.closest("[data-holds]:not([data-holds='0'])"));
const mark = () => document.querySelectorAll("[data-sends]").forEach((button) => button.setAttribute("aria-disabled", isHeld(button)));

// For a moment, and until `work` is done, nothing in `part` of the page is sent.
// A tap that was meant for one control must not land on whatever has just taken its place.
export function hold(part, work = null) {
  const count = (more) => (part.dataset.holds = Number(part.dataset.holds ?? 0) + more);
  count(1);
  queueMicrotask(mark);
  Promise.all([work, new Promise((done) => setTimeout(done, DOUBLE_TAP))]).then(() => (count(-1), mark()));
}

export function say(words = "", bad = false) {
  write(byId("said"), words, bad ? "bad" : "");
  clearTimeout(fading);
  fading = setTimeout(() => write(byId("said"), ""), SAID_FOR);
}

export function openDialog(name, title) {
  byId(`${name}-title`).textContent = title;
  if (!byId(name).open) byId(name).showModal();
  return byId(`${name}-body`);
}

// Gives the reply, or null if it was held back. With a `title`, the reply is shown under it in a dialog.
export async function send(control, action, title = "") {
  if (isHeld(control)) return null;
  if (title) fill(openDialog("answer", title), "<p role='status'>Working it out…</p>");
  const asked = act(action);
  hold(document.body, title ? null : asked);
  const reply = await asked;
  if (title && !reply.html) byId("answer").close();
  if (reply.html && (!title || byId("answer").open)) fill(openDialog("answer", title || "The answer"), reply.html);
  if (reply.download) download(reply.file, new Blob([reply.download], { type: "text/html;charset=utf-8" }));
  say(reply.refusal ?? reply.said, Boolean(reply.refusal));
  return reply;
}

export function sender(label, settings) {
  queueMicrotask(mark);
  return make("button", { "data-sends": "", ...settings }, label);
}

// For a control as the server describes it. `ticket` is called at the moment of the tap.
export function buttonFor({ label, line, form, values, report, asks, sure }, ticket, className = "") {
  const onclick = ({ target }) => !isHeld(target) && (!sure || confirm(sure)) && send(target, { line, form, values, report, ticket: ticket() }, asks ? label : "");
  return sender(label, { type: "button", className, "data-id": line ?? report ?? label, onclick });
}
