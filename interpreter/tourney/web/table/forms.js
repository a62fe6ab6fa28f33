// A menu of commands, each as a form that the server has described.

import { byId, make } from "../dom.js";
import { shownBout } from "./playing.js";
import { openDialog, send, sender } from "./sending.js";
import { game } from "./server.js";

function controlFor({ name, label, among, example, optional }, lists) {
  const settings = { name, required: !optional };
  const choices = among && [...(optional ? [["", example]] : []), ...lists[among]];
  const control = choices
    ? make("select", settings, ...choices.map(([value, text]) => new Option(text, value)))
    : make("input", { ...settings, placeholder: example, autocomplete: "off", autocapitalize: "off" });
  return make("label", {}, optional && !among ? `${label} (optional)` : label, control);
}

export function openMenu(menu, title = menu) {
  const picked = shownBout();
  const bout = picked?.ticket && picked;
  const forms = game.parts.forms.filter((form) => form.menu === menu && (bout || !form.inBout));
  const seated = bout?.sides?.flatMap((side) => side.seats.map(({ name }) => [name, name]));
  // The tickets are renewed only by a reply, so sending again after a lost one enters nothing twice.
  const current = () => ({ game: game.parts.ticket, bout: game.parts[bout?.id]?.ticket ?? "" });
  let tickets = current();
  const options = (group) => forms.filter((form) => form.group === group).map((form) => new Option(form.label, form.name));
  const groups = [...new Set(forms.map((form) => form.group))];
  const kind = make("select", {}, ...groups.flatMap((group) => (group ? make("optgroup", { label: group }, ...options(group)) : options(group))));
  const [blanks, refusal] = [make("div", { className: "blanks" }), make("p", { className: "bad", role: "alert" })];
  const chosen = () => forms.find((form) => form.name === kind.value);
  const submit = sender("", { className: "main" });
  kind.onchange = () => {
    const { about, label, inBout, secret, blanks: listed } = chosen();
    const lists = { ...game.parts.lists, seated };
    const hidden = make("label", { className: "tick" }, make("input", { type: "checkbox", name: "secretly" }), "Keep it from the players");
    const where = inBout ? `In bout ${bout.number}, ${bout.billing}. ` : "";
    blanks.replaceChildren(make("p", { className: "about" }, where + about), ...listed.map((blank) => controlFor(blank, lists)), secret ? hidden : "");
    const suggested = { what: bout?.questions?.[0]?.step, bout: picked?.over && picked.number, other: lists.sides?.[1]?.[0] };
    for (const [name, value] of Object.entries(suggested)) {
      const control = form.elements[name];
      if (control && value && (!control.options || [...control.options].some((option) => option.value === value))) control.value = value;
    }
    [submit.textContent, refusal.textContent] = [label, ""];
  };
  const form = make("form", {}, make("label", {}, "What to do", kind), blanks, refusal, submit);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const { name, label, inBout, asks } = chosen();
    const values = Object.fromEntries(new FormData(form));
    const reply = await send(form, { form: name, values, ticket: asks ? game.parts.ticket : tickets[inBout ? "bout" : "game"] }, asks ? label : "");
    if (!reply) return;
    if (!reply.down) tickets = current();
    refusal.textContent = reply.refusal ?? "";
    if (!reply.refusal) byId("form").close();
  };
  kind.onchange();
  openDialog("form", title).replaceChildren(form);
  kind.focus();
}
