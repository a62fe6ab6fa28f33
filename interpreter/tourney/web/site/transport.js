// The site's stand-in for a server: two workers, and a bar that says what they are doing.

import { byId, write } from "../dom.js";
import { hold } from "../locks.js";
import built from "./built.js";
import { Lane } from "./lanes.js";

const SLOW = 1500;
const WATCH = 10000;
const ROOT = new URL("..", import.meta.url).href;
const VISITED = `tourney visited ${ROOT}`;
let downloaded = null; // The share of the site that has been stored, while that is under way.

// Resolves once the site is stored for use offline, or it is plain that this browser will not store it.
async function store() {
  const { active, installing } = await navigator.serviceWorker.register(`${ROOT}offline.js`);
  if (active || !installing) return;
  downloaded = 0;
  new BroadcastChannel(ROOT).onmessage = ({ data }) => downloaded !== null && ((downloaded = data), draw());
  await new Promise((done) => (installing.onstatechange = () => ["activated", "redundant"].includes(installing.state) && done()));
  downloaded = null;
}

const loaded = navigator.serviceWorker?.controller ? null : store().catch(() => {});
// One worker after the other is quicker than both at once, which can also hang WebKit.
let firstIsReady;
const files = new Lane(true, loaded, () => ((files.ready || files.broken) && firstIsReady(), draw()));
const heavy = new Lane(false, new Promise((ready) => (firstIsReady = ready)), draw);
const isLate = ({ running }) => running && Date.now() - running.asked > SLOW;
const slow = () => [files, heavy].filter((lane) => isLate(lane) && lane.running.begun);

function draw() {
  const waiting = downloaded !== null || files.starting || heavy.starting;
  const doing = downloaded !== null ? "Fetching tourney, for this first visit only…" : waiting ? "Starting…" : [files, heavy].some(isLate) ? "Working…" : "";
  const broken = !isSecureContext ? "This site works only at an https address." : files.broken && "tourney could not start. Try a newer browser, or load the page again.";
  write(byId("site-state"), broken || doing, broken ? "bad" : "");
  byId("site-progress").hidden = !doing;
  if (downloaded === null) byId("site-progress").removeAttribute("value");
  else byId("site-progress").value = downloaded;
  byId("site-stop").hidden = !slow().length;
}

setInterval(draw, 500);
byId("site-stop").onclick = () => slow().forEach((lane) => lane.stop());
export const warmUp = () => [files, heavy].forEach((lane) => lane.start());

export function run(job, request = {}) {
  const { lane, seconds } = built.jobs[job];
  return (lane === "files" ? files : heavy).run(job, request, seconds);
}

// A request without its empty parts, so that two which mean the same are equal.
function essence(value) {
  if (typeof value !== "object") return value;
  const parts = Object.entries(value).map(([key, part]) => [key, essence(part)]).filter(([key, part]) => part && key !== "tab");
  return parts.length ? JSON.stringify(parts.sort()) : "";
}

// The prebuilt answers assume that the browser has no files, so they serve only the start of a first visit.
const opening = localStorage[VISITED] ? [] : built.opening;
localStorage[VISITED] = true;
heavy.loaded.then(() => (opening.length = 0));
const known = (job, request) => opening.find(([own, asked]) => own === job && essence(asked) === essence(request))?.[2];

const lockFor = (save) => `${ROOT} ${save}`;
export const isInPlay = async (save) => (await navigator.locks.query()).held.some(({ name }) => name === lockFor(save));

// True if this tab has the game to itself, as it then does until it closes.
let claimed;
async function claim(save) {
  const held = await (claimed ??= hold(lockFor(decodeURIComponent(save)), { signal: AbortSignal.timeout(1000) }));
  if (!held) claimed = null;
  return held;
}

let acted = () => {};

async function atTheTable(job, request) {
  if (!(await claim(request.save))) return Response.json({ refusal: "This game is open in another tab. Close that one, and this will go on." }, { status: 403 });
  const entered = job === "watch" && new Promise((done) => ((acted = done), setTimeout(done, WATCH)));
  let reply = await run(job, request);
  if (job === "act") acted();
  if (reply.work) reply = await run("consult", reply);
  if (reply.parts && !Object.keys(reply.parts).length) reply = await entered.then(() => run(job, request));
  return Response.json(reply, { status: job === "watch" && reply.refusal ? 403 : 200 });
}

export async function post(job, request, { key } = {}) {
  if (["watch", "act"].includes(job)) return atTheTable(job, { ...request, save: key });
  if (JSON.stringify(request).length > built.mostBytes) return new Response(null, { status: 413 });
  return Response.json(known(job, request) || (await run(job, request)));
}
