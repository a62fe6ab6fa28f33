// The builder's questions. Each is a promise of the answer, or of null if it is cancelled.

import { byId, make } from "../../dom.js";
import * as picks from "./picks.js";

const LONG_LIST = 12;
const dialog = byId("builder-dialog");
byId("builder-cancel").onclick = () => dialog.close();

// `body` is given the function that answers, and gives the dialog's elements.
function question(heading, body) {
  return new Promise((resolve) => {
    const answer = (value) => {
      // "close" arrives late, when a field may have the list of picks.
      dialog.onclose = null;
      picks.close();
      dialog.close();
      resolve(value);
    };
    // The last question's "close" arrives late, when this one may be open already.
    dialog.onclose = () => dialog.open || answer(null);
    byId("builder-question").textContent = heading;
    byId("builder-answers").replaceChildren(...body(answer).filter(Boolean));
    dialog.showModal();
    // A phone's keyboard would cover the choices.
    const hasKeys = matchMedia("(pointer: fine)").matches;
    const first = byId("builder-answers").querySelector(hasKeys ? "input, select, button" : "input:not([type=search]), select, button");
    first?.focus();
    first?.select?.();
  });
}

// `groups` each have a title and `choices`, and those a title and an about.
export function chooseAmong(heading, groups) {
  return question(heading, (answer) => {
    const choice = (each) => {
      // The second click of a double click on what opened the dialog is no choice.
      const onclick = (event) => event.detail > 1 || answer(each);
      return make("button", { type: "button", onclick }, make("b", {}, each.title), each.about && make("small", {}, each.about));
    };
    const group = ({ title, choices }) => make("div", { className: "choices" }, title && make("h3", {}, title), ...choices.map(choice));
    const lists = groups.filter(({ choices }) => choices.length).map(group);
    const isLong = groups.flatMap(({ choices }) => choices).length > LONG_LIST;
    return [...(isLong ? finder(lists) : []), ...lists];
  });
}

// A box that hides the choices which lack any of its words.
function finder(lists) {
  const none = make("p", { role: "status" });
  const oninput = ({ target }) => {
    const words = target.value.toLowerCase().split(" ");
    for (const list of lists) {
      const choices = [...list.querySelectorAll("button")];
      for (const choice of choices) choice.hidden = !words.every((word) => choice.textContent.toLowerCase().includes(word));
      list.hidden = choices.every((choice) => choice.hidden);
    }
    const isInVain = lists.every((list) => list.hidden);
    none.textContent = isInVain ? "Nothing has those words. Here is the whole list." : "";
    if (isInVain) for (const each of lists.flatMap((list) => [list, ...list.children])) each.hidden = false;
  };
  return [make("input", { type: "search", "aria-label": "Find", placeholder: "Find…", oninput }), none];
}

// Each blank has a name, title, about, control and value, and may have `choices`, or the `path` of a field whose picks it has.
// `link` is a page of the manual. `preview` is given the answers so far, and promises what they would make.
export function fillIn({ heading, about, link = "", blanks, verb, picksAnswer = false, preview = null }) {
  return question(heading, (answer) => {
    const form = make("form", { className: "blanks" });
    const boxes = blanks.map((blank) => boxFor(blank, () => picksAnswer && form.requestSubmit()));
    const label = ({ title, about }, at) => {
      boxes[at].setAttribute("aria-describedby", `blank-${at}`);
      return make("div", { className: "blank" }, make("label", {}, title, boxes[at]), make("small", { id: `blank-${at}` }, about));
    };
    const answers = () => Object.fromEntries(blanks.map((blank, at) => [blank.name, boxes[at].value.trim()]));
    form.append(...blanks.map(label), preview ? previewOf(form, () => preview(answers())) : "", make("button", { className: "main" }, verb));
    form.onsubmit = (event) => {
      event.preventDefault();
      answer(answers());
    };
    const untouched = JSON.stringify(answers());
    const leave = (event) => {
      if (JSON.stringify(answers()) === untouched || confirm("Leave this for the manual? What you have filled in will be lost.")) dialog.close();
      else event.preventDefault();
    };
    const recipe = link && make("a", { href: link, onclick: leave }, "Read about it in the cookbook");
    return [about && make("p", {}, about, " ", recipe), form];
  });
}

// The cards that the form would make, in words. It follows the form, with one request under way at a time.
function previewOf(form, lookUp) {
  const box = make("div", { className: "preview", role: "status" });
  let isBusy = false;
  let isBehind = false;
  const refresh = async () => {
    isBehind = true;
    if (isBusy) return;
    isBusy = true;
    while (isBehind) {
      isBehind = false;
      const { cards = [], faults = [] } = await lookUp();
      const said = faults.map((fault) => make("p", { className: "said error" }, fault));
      box.replaceChildren(...cards.map(([title, words]) => make("p", {}, make("b", {}, title), " ", words)), ...said);
    }
    isBusy = false;
  };
  form.addEventListener("input", refresh);
  refresh();
  return box;
}

function boxFor({ control, value = "", choices = [], path = null, isNeeded = false }, taken) {
  const offered = control === "yes/no" ? ["yes", "no"] : choices;
  if (["one of", "yes/no"].includes(control) && offered.length) {
    const options = offered.map((each) => new Option(each.replaceAll("_", " "), each, false, each === value));
    return make("select", { onfocus: picks.close }, ...options);
  }
  const box = make("input", { value, required: isNeeded, ...picks.WITH_PICKS, onkeydown: picks.pressed });
  box.onfocus = () => picks.offer(box, { groups: path && control !== "name" ? picks.picksAt(path) : [], control, taken });
  box.oninput = () => picks.narrow(box);
  return box;
}

// With `picksAt`, the name can be picked from what is in scope at that path.
export async function askName({ heading, verb, name = "", about = "", picksAt = null }) {
  const blank = { name: "name", title: "Name", about, control: "choice", value: name, path: picksAt, isNeeded: true };
  const answer = await fillIn({ heading, verb, blanks: [blank], picksAnswer: true });
  return answer?.name ?? null;
}
