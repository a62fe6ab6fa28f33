// Buttons that enter something, and what is said of it afterwards.

import { byId, fill, make, write } from "../dom.js";
import { act } from "./server.js";

const DOUBLE_TAP = 450;
const SAID_FOR = 8000;
let holds = 0;
let fading;

// While this holds, nothing is sent: a second tap must not land on whatever took the first one's place.
export async function hold(work) {
  const mark = () => document.querySelectorAll("[data-sends]").forEach((button) => button.setAttribute("aria-disabled", holds > 0));
  holds += 1;
  queueMicrotask(mark);
  Promise.all([work, new Promise((done) => setTimeout(done, DOUBLE_TAP))]).then(() => ((holds -= 1), mark()));
  return work;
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
export async function send(action, title = "") {
  if (holds) return null;
  if (title) fill(openDialog("answer", title), "<p role='status'>Working it out…</p>");
  const asked = act(action);
  hold(title ? null : asked);
  const reply = await asked;
  if (title && !reply.html) byId("answer").close();
  if (reply.html && (!title || byId("answer").open)) fill(openDialog("answer", title || "The answer"), reply.html);
  if (reply.download) {
    const href = URL.createObjectURL(new Blob([reply.download], { type: "text/html;charset=utf-8" }));
    make("a", { href, download: reply.file }).click();
  }
  say(reply.refusal ?? reply.said, Boolean(reply.refusal));
  return reply;
}

export const sender = (label, settings) => make("button", { "data-sends": "", "aria-disabled": holds > 0, ...settings }, label);

// For a control as the server describes it. `ticket` is called at the moment of the tap.
export function buttonFor({ label, line, report, asks, sure }, ticket, className = "") {
  const onclick = () => !holds && (!sure || confirm(sure)) && send({ line, report, ticket: ticket() }, asks ? label : "");
  return sender(label, { type: "button", className, "data-id": line ?? report, onclick });
}
