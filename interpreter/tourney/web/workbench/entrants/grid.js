// The roster as a grid. Its draft's text is its rows of cells, as JSON; the server lays out the columns.
//
// A `row` is a place in those cells, where a title and the headings come first. The GM sees the entrants counted from 1.

import { byId, controlFor, make, rebuild, show, told, write } from "../../dom.js";
import { offerUndo } from "../state/saving.js";
import { link } from "../state/server.js";

const PAGE = 100;
const DOUBLE_CLICK = 400;
const ROWS_MOVED = { Enter: 1, ArrowDown: 1, ArrowUp: -1 };

export class Grid {
  table = byId("grid");
  #layout = null;
  #first = 0; // How many rows are on earlier pages.
  #lastClick = -Infinity;

  // `chooseHeading` is called with a column of the layout, when its heading is pressed.
  constructor(draft, chooseHeading) {
    Object.assign(this, { draft, chooseHeading });
    this.table.oninput = ({ target }) => this.#set(target);
    this.table.addEventListener("focusout", () => draft.endRun());
    this.table.onkeydown = (event) => this.#move(event);
    byId("earlier").onclick = () => this.#turn(-PAGE);
    byId("later").onclick = () => this.#turn(PAGE);
  }

  get #cells() {
    return JSON.parse(this.draft.text);
  }

  release() {
    this.draft.endRun();
  }

  // How many rows have something in them.
  get size() {
    return this.#cells.slice((this.#layout?.head ?? 0) + 1).filter(isFilled).length;
  }

  get isEmpty() {
    return this.size === 0;
  }

  // The empty row that stands ready for a new entrant.
  get nextRow() {
    return Math.max(this.#layout.head, this.#cells.map(isFilled).lastIndexOf(true)) + 1;
  }

  // The row and the column of the cell that has the focus, or null.
  get cursor() {
    return document.activeElement.matches("#grid :is(input, select)") ? place(document.activeElement) : null;
  }

  // Where a column is in the sheet, or -1.
  #at(column, cells) {
    const headings = cells[this.#layout.head] ?? [];
    return (headings[column.at] ?? "") === column.heading ? column.at : headings.indexOf(column.name);
  }

  #set(control) {
    const [row, number] = place(control);
    const { head, columns } = this.#layout;
    const cells = this.#cells;
    while (cells.length <= row) cells.push([]);
    if (this.#at(columns[number], cells) < 0) {
      // The rules' other columns all join the sheet at once, so that none of them moves on the screen.
      for (const column of columns.filter((each) => this.#at(each, cells) < 0)) {
        put(cells[head], Math.max(...cells.map((each) => each.length)), column.name);
      }
    }
    put(cells[row], this.#at(columns[number], cells), control.value);
    this.draft.change({ text: JSON.stringify(cells) }, control.options ? null : control.dataset.id);
  }

  #remove(row, click) {
    // The next row slides under the pointer, where the second half of a double click would remove it too.
    const isRepeat = click.detail > 1 || (click.detail === 1 && click.timeStamp - this.#lastClick < DOUBLE_CLICK);
    this.#lastClick = click.timeStamp;
    if (isRepeat) return;
    const name = this.#control(row, 0).value.trim() || `row ${row - this.#layout.head}`;
    this.draft.change({ text: JSON.stringify(this.#cells.filter((_, at) => at !== row)) });
    offerUndo(this.draft, `Removed ${name}.`);
    const lostFocus = !click.target.isConnected || click.target.hidden;
    if (lostFocus && click.detail === 0) this.focus(this.nextRow);
  }

  #move(event) {
    const step = ROWS_MOVED[event.key];
    if (!step || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    const [row, column] = place(event.target);
    if (row + step > this.#layout.head) this.focus(row + step, column);
  }

  #turn(rows) {
    this.#first += rows;
    link.changed();
    this.table.scrollIntoView();
  }

  #control(row, column) {
    return this.table.querySelector(`[data-id="${row} ${column}"]`);
  }

  turnTo(row) {
    this.#first = Math.max(0, Math.floor((row - (this.#layout?.head ?? 0) - 1) / PAGE) * PAGE);
    link.changed();
  }

  focus(row, column = 0) {
    this.turnTo(row);
    this.#control(row, column)?.focus();
  }

  // What the GM would call a problem's row.
  labelFor({ line }) {
    const number = line - 1 - (this.#layout?.head ?? 0);
    return number > 0 ? `Row ${number}` : "Heading";
  }

  goTo({ line, column }) {
    const number = this.#layout?.columns.findIndex(({ at }) => at === column - 1) ?? 0;
    this.focus(line - 1, Math.max(0, number));
  }

  render(layout, problems) {
    this.#layout = layout;
    byId("sheet").hidden = !layout;
    if (!layout || byId("entrants-room").hidden) return;
    const cells = this.#cells;
    const hasSpareRow = cells.length > layout.head + 1 && !isFilled(cells.at(-1));
    const count = Math.max(cells.length - layout.head - 1, 0) + (hasSpareRow ? 0 : 1);
    this.#first = Math.min(this.#first, Math.floor((count - 1) / PAGE) * PAGE);
    const shown = Math.min(PAGE, count - this.#first);
    const rows = Array.from({ length: shown }, (_, at) => layout.head + 1 + this.#first + at);
    this.#build(rows);
    this.#fill(cells, problems.filter((each) => each.file === this.draft.file));
    byId("nobody").hidden = !this.isEmpty;
    byId("paging").hidden = count <= PAGE;
    byId("earlier").disabled = this.#first === 0;
    byId("later").disabled = this.#first + PAGE >= count;
    write(byId("rows-shown"), `Rows ${this.#first + 1} to ${this.#first + shown}`);
    byId("more-columns").hidden = this.table.offsetWidth <= this.table.parentNode.clientWidth;
  }

  #build(rows) {
    const { head, columns } = this.#layout;
    const controls = columns.map(({ at, heading, used, likely, ...control }) => control);
    rebuild(this.table.tHead, [controls, head, columns.map((column) => column.used)], () => [this.#headings()]);
    const body = this.table.tBodies[0];
    rebuild(body, [controls, head, rows[0]], () => rows.map((row) => this.#row(row)));
    while (body.rows.length > rows.length) body.lastChild.remove();
    body.append(...rows.slice(body.rows.length).map((row) => this.#row(row)));
  }

  #fill(cells, problems) {
    const places = this.#layout.columns.map((column) => this.#at(column, cells));
    for (const control of this.table.querySelectorAll("[data-id]")) {
      const [row, number] = place(control);
      const own = problems.filter((each) => each.line === row + 1 && each.column === places[number] + 1);
      const severity = own[0]?.severity ?? "";
      if (control.parentNode.className !== severity) control.parentNode.className = severity;
      if (row === this.#layout.head) continue;
      show(control, (cells[row]?.[places[number]] ?? "").replaceAll(/\s*[\r\n]+\s*/g, number ? ", " : " "));
      const invalid = String(own.some((problem) => problem.severity === "error"));
      if (control.getAttribute("aria-invalid") !== invalid) control.setAttribute("aria-invalid", invalid);
      write(control.nextSibling, own.map((problem) => told({ ...problem, hint: "" })).join("\n"));
    }
    for (const button of this.table.querySelectorAll(".remove button")) button.hidden = Number(button.value) >= cells.length;
  }

  #headings() {
    const { head, columns } = this.#layout;
    const headings = columns.map(({ title, about, used }, number) => {
      const settings = { className: "heading", "data-id": `${head} ${number}` };
      const onclick = () => this.chooseHeading(this.#layout.columns[number]);
      const asButton = { ...settings, onclick, "aria-label": `${title}: say what this column is` };
      const heading = used ? make("button", asButton, title) : make("span", settings, title);
      return make("th", { scope: "col" }, heading, about && make("small", { className: "about", title: about }, about));
    });
    const corner = make("th", { scope: "col" }, make("span", { className: "unseen" }, "Row"));
    return make("tr", {}, corner, ...headings, make("td", { className: "remove" }));
  }

  #row(row) {
    const shownAs = row - this.#layout.head;
    const cells = this.#layout.columns.map((column, number) => {
      const control = controlFor(column, { "data-id": `${row} ${number}`, "aria-label": `${column.title}, row ${shownAs}` });
      control.classList.toggle("unused", Boolean(column.unused));
      return make("td", {}, control, make("small", { className: "fault" }));
    });
    const onclick = (click) => this.#remove(row, click);
    const remove = make("button", { className: "quiet", value: row, onclick, "aria-label": `Remove row ${shownAs}` }, "×");
    return make("tr", {}, make("th", { scope: "row" }, `${shownAs}`), ...cells, make("td", { className: "remove" }, remove));
  }
}

const place = (control) => control.dataset.id.split(" ").map(Number);
const isFilled = (row) => row.some((text) => text.trim());

function put(row, at, text) {
  while (row.length < at) row.push("");
  row[at] = text;
}
