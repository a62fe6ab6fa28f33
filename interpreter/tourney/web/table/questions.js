// The controls for a roll, a draw or a choice. Each makes a line such as could be typed, and sends it.

import { make, rebuild } from "../dom.js";
import { withFace } from "./faces.js";
import { buttonFor, send, sender } from "./sending.js";
import { drawGlances, previewBox } from "./teaching.js";

export const emblem = (classes) => classes && make("i", { className: classes });
const plain = (label, onclick, settings = {}) => make("button", { type: "button", onclick, ...settings }, label);
const row = (className, ...children) => make("div", { className }, ...children);
const ink = (label) => (/[♥♦]/.test(label) ? "red" : "");
const spoken = (word) => word.replaceAll("_", " ");

// Each kind gives its `controls`, and the `line` that they stand for, which is null until there is one.
// Its `draft`, if it has one, is what to preview in place of that line.
const KINDS = {
  roll({ dice, faces, count }, button) {
    const box = make("input", { autocomplete: "off", placeholder: count > 1 ? "Faces, with spaces" : "Face" });
    const typed = () => box.value.split(/[\s,]+/).filter(Boolean);
    const show = () => (button.textContent = typed().length ? `Enter ${typed().join(" ")}` : "Roll for me");
    const set = (all) => ((box.value = all.join(" ")), show());
    const pad = faces.map((face) => plain(faces[0] < 0 ? "−0+"[face + 1] : String(face), () => set(withFace(typed(), face, count)), { className: "die" }));
    box.oninput = show;
    show();
    const entry = row("entry", make("label", {}, "Or tap in real dice", box), plain("⌫", () => set(typed().slice(0, -1)), { "aria-label": "Take back the last face" }));
    const ask = make("p", { className: "asked" }, "Roll ", make("b", {}, dice));
    return { controls: [ask, button, entry, pad.length && row("pad", ...pad)], line: () => typed().join(" "), draft: () => "" };
  },

  draw({ count, groups }, button) {
    let drawn = [];
    const things = groups.flat();
    const copies = (thing) => drawn.filter((each) => each === thing).length;
    // Another tap draws a second copy if there can be one, and otherwise puts it back.
    const tapped = (thing) => (copies(thing) < thing.left && drawn.length < count ? [...drawn, thing] : copies(thing) ? drawn.filter((each) => each !== thing) : [...drawn.slice(0, -1), thing]);
    const keys = new Map(things.map((thing) => [thing, plain(thing.label, () => ((drawn = tapped(thing)), show()), { className: `thing ${ink(thing.label)}`, disabled: !thing.left, "aria-label": thing.name })]));
    function show() {
      keys.forEach((key, thing) => key.setAttribute("aria-pressed", copies(thing) > 0));
      button.disabled = drawn.length > 0 && drawn.length < count;
      button.textContent = !drawn.length ? "Deal for me" : button.disabled ? `Tap ${count - drawn.length} more` : `Enter ${drawn.map((thing) => thing.label).join(", ")}`;
    }
    show();
    const ask = make("p", { className: "asked" }, "Draw ", make("b", {}, String(count)));
    const rows = groups.map((group) => row(groups.length > 1 ? "things dense" : "things", ...group.map((thing) => keys.get(thing))));
    const real = rows.length ? [make("p", { className: "about real" }, "Or tap what you really drew"), ...rows] : [];
    return { controls: [ask, button, ...real], line: () => drawn.map((thing) => thing.word).join(", "), draft: () => "" };
  },

  parts({ parts, options, dice }, button) {
    let picked = parts.map(() => []); // For each part, the things that are pressed.
    const copies = (words, word) => words.filter((each) => each === word).length;
    const within = (things, words) => things.map((thing) => thing.word).every((word, _, all) => copies(all, word) <= copies(words, word));
    const leadsTo = (trial) => options.filter(({ way }) => trial.every((things, at) => within(things, way[at])));
    const whole = () => leadsTo(picked).find(({ way }) => way.every((words, at) => words.length === picked[at].length));
    const toggled = (at, thing) => picked.map((own, each) => (each !== at ? own : own.includes(thing) ? own.filter((other) => other !== thing) : parts[at].isList ? [...own, thing] : [thing]));
    const keys = parts.map(({ things }, at) => things.map((thing) => plain(thing.label, () => ((picked = toggled(at, thing)), show()), { className: dice ? "die" : `thing ${ink(thing.label)}` })));
    function show() {
      parts.forEach(({ things }, at) =>
        things.forEach((thing, n) => {
          keys[at][n].setAttribute("aria-pressed", picked[at].includes(thing));
          keys[at][n].disabled = !leadsTo(toggled(at, thing)).length;
        }),
      );
      const said = picked.flat().map((thing) => thing.label).join(", ");
      button.disabled = !whole();
      button.textContent = button.disabled ? "Choose" : dice ? (said ? `Throw ${said} again` : "Keep them all") : `Choose ${said || "none"}`;
    }
    show();
    const groups = parts.map(({ title }, at) => make("div", { role: "group", "aria-label": title }, make("p", { className: "part" }, title), row(dice ? "hand" : "things", ...keys[at])));
    return { controls: [...groups, button], line: () => whole()?.line ?? null };
  },

  place({ places, purposes, things, ways }, button) {
    let placed = places.map(() => null); // For each place, the number of the thing that is in it.
    const fits = (trial) => ways.some((way) => trial.every((n, at) => n === null || way[at] === things[n]));
    const withNext = (n) => placed.map((each, at) => (at === placed.indexOf(null) ? n : each));
    const open = () => things.map((_, n) => n).filter((n) => placed.includes(null) && !placed.includes(n) && fits(withNext(n)));
    const dice = things.map((thing, n) =>
      plain(spoken(thing), () => {
        placed = withNext(n);
        while (new Set(open().map((each) => things[each])).size === 1 && placed.filter((each) => each === null).length === 1) placed = withNext(open()[0]);
        show();
        (dice.find((die) => !die.disabled) ?? button).focus({ preventScroll: true });
      }, { className: "die" }),
    );
    // Emptying one place of a full set empties at least two. Otherwise only the same die could go back.
    const emptied = (at) => placed.map((n, each) => (each === at || (!placed.includes(null) && each > Math.min(at, places.length - 2) - 1) ? null : n));
    const slots = places.map((_, at) => plain("", () => ((placed = emptied(at)), show()), { className: "place" }));
    const ask = make("p", { className: "asked", "aria-live": "polite" });
    const explained = places.map((place, at) => purposes[at] && make("li", {}, make("b", {}, place), ` ${purposes[at]}.`));
    const legend = make("ul", { className: "purposes" }, ...explained);
    function show() {
      const next = placed.indexOf(null);
      ask.textContent = next < 0 ? "Tap a place to change it" : `Which goes to ${places[next]}?`;
      dice.forEach((die, n) => (die.disabled = !open().includes(n)));
      slots.forEach((slot, at) => {
        slot.replaceChildren(make("small", {}, places[at]), " ", make("b", {}, spoken(things[placed[at]] ?? "–")));
        slot.classList.toggle("next", at === next);
      });
      button.disabled = next >= 0;
      // Once every die is placed, the preview says more.
      legend.hidden = next < 0;
    }
    button.textContent = "Place them";
    show();
    const line = () => placed.map((n) => things[n] ?? "?").join(" ");
    const draft = () => (placed.some((n) => n !== null) ? line() : null);
    return { controls: [ask, row("hand", ...dice), row("places", ...slots), legend, button], line, draft };
  },

  pick({ cards, kind, ticket }, button) {
    let chosen = null;
    const card = (each) => {
      const onchange = () => ((chosen = each.line), Object.assign(button, { disabled: false, textContent: `Choose ${each.label}` }));
      return make(
        "label",
        { className: "option" },
        make("input", { type: "radio", name: ticket, onchange }),
        make("b", {}, emblem(each.emblem), make("bdi", {}, each.label)),
        each.facts.length && make("span", {}, each.facts.join(", ")),
        each.about && make("span", {}, each.about),
        each.also && make("small", {}, `Also: ${each.also}`),
      );
    };
    Object.assign(button, { disabled: true, textContent: "Choose" });
    const drawn = new Map(cards.map((each) => [each.line, card(each)]));
    const standing = make("p", { className: "standing" });
    drawGlances(ticket, kind === "pick" ? drawn : new Map(), standing);
    return { controls: [standing, row(`options ${kind}`, ...drawn.values()), button], line: () => chosen };
  },

  number: (...given) => KINDS.pick(...given),
};

export function questionFor(question) {
  const { kind, ticket, who, title, about, peeked, label } = question;
  if (kind === "go") return row("question", buttonFor({ label, line: "" }, () => ticket, "main"));
  const button = sender("", { className: "main" });
  const { controls, line, draft = line } = KINDS[kind](question, button);
  const preview = previewBox(ticket, draft);
  controls.splice(controls.indexOf(button), 0, preview.element);
  const onsubmit = (event) => (event.preventDefault(), line() !== null && send(event.target, { line: line(), ticket }));
  const parts = [
    make("legend", {}, make("bdi", {}, who), `: ${title}`),
    ...about.map((text) => make("p", { className: "about" }, text)),
    ...peeked.map((text) => make("p", { className: "peeked" }, text)),
    ...controls,
    row("tools"),
  ];
  preview.update();
  const settings = { className: `question ${kind}`, onsubmit, onclick: preview.update, onchange: preview.update };
  return make("form", settings, make("fieldset", {}, ...parts));
}

// Only these can change while a question is open, as when the GM allows hints.
export function drawShortcuts(element, { shortcuts, ticket }) {
  if (shortcuts) rebuild(element.querySelector(".tools"), shortcuts, () => shortcuts.map((each) => buttonFor(each, () => ticket)));
}
