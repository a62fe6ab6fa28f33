// Talking to the table: keeping this screen's parts up to date, and sending what is entered.

import { post } from "../transport.js";
import { replyIn } from "./replies.js";

// All in milliseconds.
const SHORT_PAUSE = 300;
const RETRY = 1000;
const TIMEOUT = 15000; // The server answers a watch sooner than this, even with no news.
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

// `returned` is true for the first news after a gap, when there is no sense in dwelling on what was missed.
// `parts` are what is drawn: the `real` ones, with those of a `practice` bout laid over them while it is on show.
export const game = {
  real: null,
  practice: null,
  get parts() {
    if (!this.real || !this.practice) return this.real;
    const aroundTheBouts = Object.entries(this.real).filter(([name]) => !this.real.bouts.includes(name));
    return { ...Object.fromEntries(aroundTheBouts), ...this.practice.parts };
  },
  down: false,
  refusal: "",
  returned: true,
  changed: () => {},
};
let digests = {};
let watching = new AbortController();
let sending = new AbortController();
let withShow = false;

// Whether a player's screen is to come with the room's telling.
export function askForShow(wanted) {
  withShow = wanted;
  watching.abort();
}

export async function ask(job, request = {}, signal = sending.signal) {
  if (job === "act" && game.practice) return game.practice.act(request.action);
  try {
    return await replyIn(await post(job, request, { key: location.hash.slice(1), signal }));
  } catch {
    return { refusal: "The table did not answer. When it is back, this screen will show whether that was entered.", down: true };
  }
}

export async function act(action) {
  if (game.practice) return ask("act", { action });
  const before = digests;
  const reply = await ask("act", { action });
  // After a change of network, the request that waits for news may never be answered.
  if ("said" in reply || reply.refusal) pause(RETRY).then(() => digests === before && watching.abort());
  return reply;
}

// Long-polls for as long as the page is open, and calls `game.changed` after each reply.
export async function watch() {
  document.onvisibilitychange = askAfresh;
  window.ononline = askAfresh;
  for (;;) {
    // A browser has only a few connections to each server, so a hidden tab gives up its own.
    while (document.hidden && game.parts) await pause(SHORT_PAUSE / 3);
    const askedAt = Date.now();
    const reply = await nextReply();
    if (!reply) continue;
    const hadNews = takeIn(reply);
    game.changed();
    game.returned = game.down;
    // A busy server answers at once with no news. After a full wait, a pause would only delay the next tap.
    if (game.down) await pause(RETRY);
    else if (!hadNews && Date.now() - askedAt < RETRY) await pause(SHORT_PAUSE);
  }
}

function askAfresh() {
  game.returned = true;
  watching.abort();
}

// Gives null if the request was called off, or the page's key has changed meanwhile.
async function nextReply() {
  const request = new AbortController();
  const key = location.hash;
  let timedOut = false;
  watching = request;
  const timer = setTimeout(() => {
    timedOut = true;
    request.abort();
    // Whatever else went by this connection is lost too, and must not hold the buttons.
    sending.abort();
    sending = new AbortController();
  }, TIMEOUT);
  const reply = await ask("watch", { have: Object.values(digests).join(" "), show: withShow }, request.signal);
  clearTimeout(timer);
  // If the GM has just replaced their own key, the new one is on its way.
  if (reply.barred && game.parts) await pause(SHORT_PAUSE);
  const calledOff = request.signal.aborted && !timedOut;
  return calledOff || key !== location.hash ? null : reply;
}

// A reply has the digest of every part, and only those parts that this page lacks. Gives whether it held any news.
function takeIn(reply) {
  const wasDown = game.down;
  game.down = !reply.digests;
  game.refusal = reply.barred ? reply.refusal : "";
  if (reply.barred) game.real = null;
  if (game.down) {
    // Asking for everything is answered at once, and so shows at once that the table is back.
    digests = {};
    return false;
  }
  if (!wasDown && JSON.stringify(reply.digests) === JSON.stringify(digests)) return false;
  const latest = { ...game.real, ...reply.parts };
  game.real = Object.fromEntries(Object.keys(reply.digests).map((name) => [name, latest[name]]));
  digests = reply.digests;
  return true;
}
