// The room that runs a tournament, or makes another page from the rules.

import { byId, list, show, write } from "../../dom.js";
import { keepBout } from "../odds/sample.js";
import { places } from "../shared/places.js";
import { ask, link, pause } from "../state/server.js";
import { check, known, ofBout, ofRoster, ofRules, ofTournament, roster, rules, view } from "../state/state.js";

const INPUTS = {
  tournament: ofTournament,
  bout: () => ({ ...ofBout(), seed: view.seed }),
  comparison: () => ({ ...ofBout(), ...ofRoster() }),
  "best-play": ofBout,
};
const ofPage = (how) => (INPUTS[how] ?? ofRules)();
// Saving changes `opened`, and that does not put a page out of date.
const keyOf = (how) => JSON.stringify({ ...ofPage(how), opened: "" });
// The version of the file that holds the roster as it stands, if any does.
const savedRoster = () => (roster.disk && !roster.atRisk ? roster.disk.version : "");

let page = null; // The page that was last asked for: `how`, its `inputs`, and in time the `reply`.

export function renderRunning() {
  const { how, inputs, reply, title } = page ?? {};
  const current = page && inputs === keyOf(how);
  for (const id of ["fill", "seed"]) show(byId(id), view[id]);
  write(document.querySelector('button[value="tournament"]'), known.seating?.party ? "Hold the challenge" : "Run a tournament");
  write(byId("page-state"), page && !reply ? `${title}: being made…` : "");
  list(byId("page-problems"), current ? reply : null, places);
  byId("page-panel").hidden = !reply?.html;
  byId("page-keep").hidden = !(current && how === "bout");
  write(byId("page-old"), current ? "" : "Something has changed since this was made. Make it again to bring it up to date.");
}

async function makePage({ value: how, textContent: title }) {
  rules.controls.release();
  const mine = { how, title };
  page = mine;
  link.changed();
  byId("page-state").scrollIntoView({ block: "nearest" });
  while (rules.edits.length && !check.fresh && !link.down) await pause(20);
  mine.inputs = keyOf(how);
  mine.reply = await ask("page", { ...ofPage(how), how, version: savedRoster() });
  if (page !== mine) return;
  link.changed();
  if (!mine.reply.html) return byId("page-problems").scrollIntoView({ block: "nearest" });
  const [download, heading] = [byId("download"), byId("page-title")];
  URL.revokeObjectURL(download.href);
  download.href = URL.createObjectURL(new Blob([mine.reply.html], { type: "text/html;charset=utf-8" }));
  download.download = mine.reply.file;
  heading.firstChild.textContent = title;
  byId("page").replaceWith(Object.assign(byId("page").cloneNode(), { title, srcdoc: mine.reply.html }));
  heading.focus({ preventScroll: true });
  heading.scrollIntoView();
}

byId("page-keep").onclick = () => keepBout(() => ({ ...ofBout(), seed: page.reply.seed }));
for (const id of ["fill", "seed"]) {
  byId(id).oninput = ({ target }) => {
    view[id] = target.value;
    link.changed();
  };
}
for (const button of byId("run-room").querySelectorAll(".pages button")) button.onclick = () => makePage(button);
