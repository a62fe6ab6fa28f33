// The GM's list of everyone's link. One code is shown at a time, so that only its owner scans it.

import { byId, make, rebuild } from "../dom.js";
import { openDialog, say } from "./sending.js";
import { ask, game } from "./server.js";

let chosen = null;
let address = 0;

async function arrange(request) {
  const { key, refusal } = await ask("arrange", request);
  if (key) history.replaceState(null, "", `#${key}`);
  else say(refusal, true);
}

function details({ id, name, links, local }) {
  const { link = local, code } = links[address] ?? links[0] ?? {};
  const replace = () => confirm(`The old link for ${name} will stop working. Make a new one?`) && arrange({ replace: id });
  const choices = links.map((each, at) => new Option(new URL(each.link).hostname, at, false, at === address));
  const onchange = ({ target }) => ((address = Number(target.value)), drawLinks());
  return make(
    "div",
    { className: "link-card" },
    make("h3", {}, name),
    code && make("img", { src: code, alt: `QR code of the link for ${name}` }),
    make("label", {}, "Link", make("input", { readOnly: true, value: link, "data-id": "link", onfocus: ({ target }) => target.select() })),
    links.length > 1 && make("label", {}, "This machine’s address", make("select", { "data-id": "address", onchange }, ...choices)),
    make(
      "div",
      { className: "tools" },
      make("a", { href: location.hostname === new URL(local).hostname ? local : link, target: "_blank", rel: "noreferrer" }, "Open it here"),
      make("button", { "data-id": "replace", onclick: replace }, "Replace this link"),
    ),
  );
}

export function drawLinks() {
  if (!byId("links").open) return;
  const { links, host } = game.parts;
  const item = ({ id, name, here }) =>
    make("button", { "data-id": id, "aria-current": id === chosen, onclick: () => ((chosen = id), drawLinks()) }, make("b", {}, name), make("small", { className: here ? "good" : "" }, here ? "Connected" : "Not connected"));
  const hints = make("input", { type: "checkbox", checked: host.hints, "data-id": "hints", onchange: ({ target }) => arrange({ hints: target.checked }) });
  const shown = links.find(({ id }) => id === chosen);
  const reach = links[0].links.length ? "Pick a player, and let only them scan the code." : "Only this machine can reach the table. For phones, join a network and start tourney with --lan.";
  rebuild(byId("links-body"), [links, host, chosen, address], () => [
    make("p", { className: "about" }, reach),
    make("div", { className: "list" }, ...links.map(item), make("label", { className: "tick" }, hints, "Players may ask for hints")),
    shown ? details(shown) : "",
  ]);
}

export function openLinks() {
  chosen = null;
  openDialog("links", "Players and screens");
  drawLinks();
}
