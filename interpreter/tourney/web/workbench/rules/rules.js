// The room for the rules: the builder, the text, and their problems.

import { notify } from "../../dialogs.js";
import { byId, list, write } from "../../dom.js";
import { renderBuilder } from "../builder/builder.js";
import { worded } from "../builder/fields.js";
import { goTo, show, shown } from "../builder/state.js";
import { enter } from "../rooms.js";
import { offerPlaces, places } from "../shared/places.js";
import { ask } from "../state/server.js";
import { check, known, ofRules, roster, rules } from "../state/state.js";
import { Editor } from "./editor.js";

const editor = new Editor(rules);
const views = [...byId("views").children];
const wide = matchMedia("(min-width: 64rem)"); // The odds are then beside the other views.

for (const each of views) each.onclick = () => show({ view: each.dataset.view });

// The line at the foot leads to the odds or, while there are none, to the first error.
function followGlance(event) {
  const error = check.reply?.problems?.find((problem) => problem.severity === "error");
  const place = error && places(error);
  if (place) {
    event.stopImmediatePropagation();
    place.go();
  } else if (!error) {
    show({ view: "odds" });
  }
}
byId("glance").addEventListener("click", followGlance, true);

function goToLine(problem) {
  enter("rules");
  show({ view: "text" });
  editor.goTo(problem);
}

// Only the check's own problems come with their cards.
async function goToCard(problem) {
  const { file, line: row, column } = problem;
  const { card } = problem.card ? problem : await ask("place", { ...ofRules(), file, row, column });
  if (!card) return file === rules.file ? goToLine(problem) : notify(`It is at line ${row} of ${file}.`);
  enter("rules");
  goTo(card.part, card.path);
}

offerPlaces((problem) => {
  const isOwn = problem.line > 0 && problem.file === rules.file;
  if (isOwn && shown.view === "text") return { label: `Line ${problem.line}`, go: () => goToLine(problem) };
  if (!problem.line || problem.file === roster.file) return null;
  if (problem.card === null) return isOwn ? { label: "Show the text", go: () => goToLine(problem) } : null;
  return { label: problem.card?.title ?? "Show me", go: () => goToCard(problem) };
});

export function renderRules() {
  const { reply, fresh } = check;
  if (shown.view === "odds" && wide.matches) shown.view = "builder";
  for (const each of views) each.setAttribute("aria-pressed", each.dataset.view === shown.view);
  byId("form-panel").hidden = shown.view !== "builder";
  byId("rules-panel").hidden = shown.view !== "text";
  byId("views").closest(".columns").classList.toggle("on-odds", shown.view === "odds");
  renderBuilder();
  editor.render(fresh ? (reply.problems ?? []) : [], Boolean(fresh && reply.failed), shown.view === "text");
  renderProblems();
  byId("beneath").hidden = !known.form?.beneath;
  write(byId("beneath").lastChild, known.form?.beneath ?? "");
}

function renderProblems() {
  const { reply, fresh } = check;
  const gently = (problem) => ({ ...worded(problem), severity: problem.card?.is_unfinished ? "unfinished" : problem.severity });
  const problems = shown.view === "text" ? reply?.problems : reply?.problems?.map(gently);
  // The view is in the list's shape, since each problem's button depends on it.
  const listed = reply && { ...reply, problems: problems?.map((problem) => ({ ...problem, view: shown.view })) };
  list(byId("rules-problems"), listed, places, problems?.length === 0 ? "No problems." : "");
  byId("rules-problems").classList.toggle("stale", !fresh);
}
