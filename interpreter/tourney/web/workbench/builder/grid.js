// A table or a menu, as a grid. A row's or a column's heading leads to what can be done with it.

import { button, tag } from "../shared/redraw.js";
import { addCard } from "./adding.js";
import { askName } from "./dialogs.js";
import { add, hold, set } from "./edits.js";
import { at, drawName, drawProblems } from "./fields.js";
import { gravity, idOf, problemsWithin, shown, withArticle } from "./state.js";

export function drawGrid(card, { path, noun, columns, rows }) {
  const named = columns.filter((column) => column.path);
  const columnsPath = [...path, "columns"];
  const drawColumn = (column) => {
    const heading = column.path ? drawName(column, named, { ways: ["left", "right"] }) : column.title;
    return tag("th", { scope: "col" }, heading);
  };
  const drawRow = (row) =>
    tag(
      "tr",
      { key: idOf(row.path), className: row.changed ? "changed" : "" },
      tag("th", { scope: "row" }, drawName(row, rows, { canCopy: true })),
      row.cells.map((cell, number) => drawCell(cell, `${card.title}, ${row.title}, ${columns[number].title}`, columns[number])),
    );
  const addColumn = async () => {
    const name = await askName({ heading: `Add a column to ${card.title}`, verb: "Add it" });
    if (name) add(columnsPath, name);
  };
  const aboutRows = noun === "row" ? "A word, a number, or a range such as 3 to 5 or 19 or more" : "";
  const table = tag("table", {}, tag("thead", {}, tag("tr", {}, tag("td", {}), columns.map(drawColumn))), tag("tbody", {}, rows.map(drawRow)));
  return [
    rows.length > 0 && tag("div", { className: "sliding cells" }, table),
    rows.map((row) => drawProblems(problemsWithin(row.path))),
    tag(
      "div",
      { className: "more rows" },
      button(`+ Add ${withArticle(noun)}`, () => addCard({ path, noun }, null, aboutRows), at(path, "add")),
      rows.length > 0 && button("+ Add a column", addColumn, at(columnsPath, "add")),
    ),
  ];
}

function drawCell({ path, value, changed }, label, column) {
  const text = shown.typed.get(idOf(path)) ?? value;
  const fault = gravity(problemsWithin(path));
  // An empty cell waits, since it may be the last of its column.
  const oninput = ({ target }) => (target.value ? set(path, target.value, target.value, true) : hold(path, "", column.is_wide ? null : ""));
  const size = Math.min(Math.max(text.length, column.is_wide ? 8 : 3), 24);
  const settings = { value: text, size, oninput, spellcheck: false, "aria-label": label, "aria-invalid": fault === "error", ...at(path) };
  return tag("td", { key: idOf(path), className: `${changed ? "changed" : ""} ${fault}` }, tag("input", settings));
}
