// The room for the roster.

import { byId, list } from "../../dom.js";
import { currentRoom, enter } from "../rooms.js";
import { pick } from "../shared/picker.js";
import { offerPlaces, places } from "../shared/places.js";
import { refuse } from "../state/saving.js";
import { ask } from "../state/server.js";
import { known, roster, sheet } from "../state/state.js";
import { changeHeading, makeUp, openRoster, paste, startAfresh, upload } from "./changes.js";
import { Grid } from "./grid.js";

const grid = new Grid(roster, chooseHeading);
roster.controls = grid;

offerPlaces((problem) => {
  if (!problem.line || problem.file !== roster.file) return null;
  const go = () => {
    enter("entrants");
    grid.goTo(problem);
  };
  return { label: grid.labelFor(problem), go };
});

export function renderEntrants() {
  grid.render(known.layout, sheet.reply?.problems ?? []);
  const waiting = known.layout ? "" : "The entrants are shown once the rules have no errors.";
  list(byId("roster-problems"), sheet.reply, places, sheet.reply?.summary ?? waiting);
  byId("roster-problems").classList.toggle("stale", !sheet.fresh);
}

async function chooseHeading(column) {
  const choices = known.layout.meanings.map(({ name, title }) => ({ name, label: title }));
  const likely = column.likely.map((name) => choices.find((choice) => choice.name === name));
  const choice = await pick(`What is in the column “${column.title}”?`, [
    ["Most likely", likely],
    ["Only notes", [{ name: "", label: "Leave it out" }]],
    ["The rules’ columns", choices.filter((each) => !likely.includes(each))],
  ]);
  if (choice) changeHeading(column.at, choice.name);
}

// Whether pasting and dropping are meant for the roster.
const isInFront = () => currentRoom() === "entrants" && known.layout && !document.querySelector("dialog[open]");

// A <select> gets no paste event of its own, and nor does blank space.
document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text/plain");
  const isForOneBox = document.activeElement.matches("input, select") && !(grid.cursor && /[\t\n\r]/.test(text.trim()));
  if (!isInFront() || isForOneBox || !text.trim()) return;
  event.preventDefault();
  paste(text, ...(grid.cursor ?? [grid.nextRow, 0]));
});

document.addEventListener("dragover", (event) => {
  if (isInFront() && event.dataTransfer.types.includes("Files")) event.preventDefault();
});

document.addEventListener("drop", (event) => {
  if (!isInFront() || !event.dataTransfer.files.length) return;
  event.preventDefault();
  upload([...event.dataTransfer.files]);
});

byId("upload").onchange = ({ target }) => {
  const files = [...target.files];
  target.value = "";
  upload(files);
};

byId("add-entrant").onclick = () => grid.focus(grid.nextRow);
byId("make-up").onclick = makeUp;

byId("open-roster").onclick = async () => {
  const found = await ask("list");
  if (!found.rosters) return refuse(roster, found);
  const files = found.rosters.map((file) => ({ label: file, file }));
  const choice = await pick("Open a roster", [["Your files", files], ["From nothing", [{ label: "An empty roster" }]]]);
  if (choice?.file) openRoster(choice.file);
  else if (choice) startAfresh();
};
