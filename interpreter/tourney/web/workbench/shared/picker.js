// A dialog of things to open. It is filled as it opens, so it is never out of date.

import { byId, make } from "../../dom.js";

byId("close-picker").onclick = () => byId("picker").close();

// `groups` are pairs of a heading and its choices, each with a `label`. Gives the choice, or null.
export function pick(title, groups) {
  const dialog = byId("picker");
  let chosen = null;
  const button = (choice) => {
    const onclick = () => {
      chosen = choice;
      dialog.close();
    };
    return make("button", { type: "button", onclick }, choice.label);
  };
  const group = ([heading, choices], number) =>
    make("div", { role: "group", "aria-labelledby": `group-${number}` }, make("h3", { id: `group-${number}` }, heading), ...choices.map(button));
  byId("picker-title").textContent = title;
  byId("choices").replaceChildren(...groups.filter(([, choices]) => choices.length).map(group));
  dialog.showModal();
  return new Promise((picked) => (dialog.onclose = () => picked(chosen)));
}
