// The site's workbench: the usual one, with downloads, links, and the browser's files.

import { byId, make, markup } from "../dom.js";
import { enter, greetAgain } from "../workbench/rooms.js";
import { openRules } from "../workbench/start/opening.js";
import { drafts, ofRoster, ofRules } from "../workbench/state/state.js";
import { arrive, openShared } from "./arriving.js";
import { onScreen, tellOfDownload, toDisk } from "./copies.js";
import { opens } from "./files.js";
import { ROOT } from "./installing.js";
import "./sharing.js";
import { remember, remembered } from "./stock.js";
import { warmUp } from "./working.js";

const LAST_COPIED = `tourney-copied ${ROOT}`;
const PARTS = { rules: ofRules, roster: ofRoster };
const LABELS = { rules: "rule file", roster: "roster" };
const ARROW = '<svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 4v11m-5-5 5 5 5-5M5 20h14"/></svg>';

function requestFor(id) {
  drafts[id].controls.release();
  return { ...PARTS[id](), how: id };
}

for (const id of Object.keys(drafts)) {
  const onclick = async () => tellOfDownload(await toDisk(requestFor(id)));
  const settings = { className: "quiet", onclick, title: "Download it, as it is on the screen", "aria-label": `Download ${LABELS[id]}` };
  byId(`${id}-save`).before(make("button", settings, markup(ARROW), make("span", {}, "Download")));
}

function unsaved() {
  const atRisk = Object.keys(drafts).filter((id) => drafts[id].atRisk);
  return Object.assign({}, ...atRisk.map((id) => PARTS[id]()));
}

onScreen.unsaved = unsaved;
onScreen.copied = (parts) => remember(LAST_COPIED, parts);
onScreen.requestFor = (file) => {
  const id = Object.keys(drafts).find((each) => drafts[each].file === file && drafts[each].disk?.name === file);
  return id && requestFor(id);
};

opens.shared = openShared;
opens.rules = async (file) => {
  if (await openRules({ how: "file", file })) enter("rules");
};
byId("files").addEventListener("close", greetAgain);

warmUp();
const isShared = await arrive();

// Unsaved work is worth a reminder only once it has outlasted a visit.
const cameBackTo = JSON.stringify(isShared ? {} : unsaved());
const hasNoCopy = cameBackTo !== "{}" && cameBackTo !== JSON.stringify(remembered(LAST_COPIED));
onScreen.isUncopied = () => hasNoCopy && Object.keys(unsaved()).length > 0;
