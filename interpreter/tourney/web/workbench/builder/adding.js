// Adding things: a card from a pattern or from nothing, a part of a card, and a line of a part.

import { ask } from "../state/server.js";
import { ofRules } from "../state/state.js";
import { askName, chooseAmong, fillIn } from "./dialogs.js";
import { add, rearrange, set } from "./edits.js";
import { idOf, show, shown, wantFocus, withArticle } from "./state.js";

let isLookingUp = false;

// `about` says what its name may be.
export async function addCard({ path, noun }, before = null, about = "") {
  if (isLookingUp) return;
  isLookingUp = true;
  const { groups = [] } = await ask("patterns", { ...ofRules(), path, value: before ?? "" });
  isLookingUp = false;
  const heading = `Add ${withArticle(noun)}`;
  const blank = { title: `A blank ${noun}`, about: "Name it, and then fill it in yourself." };
  const chosen = groups.length ? await chooseAmong(heading, [{ choices: [blank] }, ...groups]) : blank;
  if (chosen === blank) {
    const name = await askName({ heading, verb: "Add it", about, picksAt: path });
    if (name) add(path, name, before);
  } else if (chosen) {
    await addPattern(chosen, path, before);
  }
}

async function addPattern({ name, title, about, link, blanks }, path, before) {
  const editFor = (filled) => ({ action: "pattern", path, before, pattern: name, blanks: filled });
  const preview = (filled) => {
    const request = ofRules();
    return ask("preview", { ...request, edits: [...(request.edits ?? []), editFor(filled)] });
  };
  const asked = blanks.map((blank) => ({ ...blank, isNeeded: !blank.is_optional }));
  const filled = blanks.length ? await fillIn({ heading: title, about, link, blanks: asked, verb: "Add it", preview }) : {};
  if (filled) rearrange(editFor(filled));
}

export async function addLine(path, noun) {
  const name = await askName({ heading: `Which ${noun}?`, verb: "Add it", about: "Pick one, or type a new name.", picksAt: path });
  if (name) rearrange({ action: "line", path, name }, "first");
}

export async function choosePart(fields) {
  const common = fields.filter((field) => field.common);
  const rest = fields.filter((field) => !field.common);
  const chosen = await chooseAmong("Add a part", [
    { title: "Most used", choices: common },
    { title: common.length ? "More" : "", choices: rest },
  ]);
  if (chosen) await addPart(chosen);
}

// A part is only shown, and not yet written, until it holds something.
export async function addPart(field) {
  if (field.control === "cards") return addCard(field);
  if (field.control === "lines") return addLine(field.path, field.noun);
  wantFocus([field.path], "first");
  if (field.start) return set(field.path, field.start, field.start);
  shown.added.add(idOf(field.path));
  show();
}
