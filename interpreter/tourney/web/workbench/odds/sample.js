// A sample bout beside the rules, which can be kept as a worked example.

import { notify } from "../../dialogs.js";
import { byId, fill, list, told, write } from "../../dom.js";
import { places } from "../shared/places.js";
import { offerUndo } from "../state/saving.js";
import { Answer, ask, link } from "../state/server.js";
import { answers, known, odds, ofBout, rules, sound } from "../state/state.js";

let number = 0;
let isKeeping = false;

const ofSample = () => ({ ...ofBout(), row: number });
const isWanted = () => byId("sample").open && sound() && odds.fresh && known.seating.seats > 0;
const sample = new Answer("sample", () => (isWanted() ? ofSample() : null), {});
answers.push(sample);

export function renderSample() {
  const { html, result, why } = sample.reply ?? {};
  byId("sample").hidden = !known.seating?.seats;
  byId("sample-bout").setAttribute("aria-busy", !sample.fresh);
  byId("sample-keep").setAttribute("aria-disabled", !sample.fresh || !html);
  list(byId("sample-problems"), sample.fresh ? sample.reply : null, places);
  write(byId("sample-result"), result ?? (sample.fresh ? "" : "Being fought…"));
  write(byId("sample-why"), why ?? "");
  fill(byId("sample-account"), html);
}

// `inputs()` says which bout: those of `ofBout`, with its `seed` or else a sample's `row`.
export async function keepBout(inputs) {
  if (isKeeping) return;
  isKeeping = true;
  const asked = JSON.stringify(inputs());
  const { edit, problems, refusal } = await ask("keep-bout", inputs());
  isKeeping = false;
  if (asked !== JSON.stringify(inputs())) return notify("Something changed meanwhile, so the bout was not kept.", { bad: true });
  if (!edit) return notify(refusal ?? told(problems[0]), { bad: true });
  rules.edit(edit);
  offerUndo(rules, "Kept as a worked example. You will be told if a later change makes it come out otherwise.");
}

byId("sample").ontoggle = () => link.changed();
byId("sample-another").onclick = () => {
  number += 1;
  byId("sample-account").scrollTop = 0;
  link.changed();
};
byId("sample-keep").onclick = () => {
  if (sample.fresh && sample.reply.html) keepBout(ofSample);
};
