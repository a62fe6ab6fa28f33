// The manual's room. Its address is #manual/PAGE/HEADING.

import { byId, make, markup, write } from "../../dom.js";
import { currentRoom } from "../rooms.js";

const CONTENTS = "README";
const MOST_FOUND = 30;
const EXCERPT = 160;

let pages = null;
let sections = null;
let shown = ""; // The address that is on show.

async function load() {
  try {
    pages ??= await (await fetch("manual.json")).json();
    write(byId("manual-state"), "");
  } catch {
    write(byId("manual-state"), "The manual could not be fetched. Choose Manual again to retry.");
  }
  return Boolean(pages);
}

async function open(address) {
  if (!(await load()) || address !== shown) return;
  const [, name, anchor] = address.split("/");
  const article = byId("manual-page");
  article.replaceChildren(markup((Object.hasOwn(pages, name) ? pages[name] : pages[CONTENTS]).html));
  // What slides sideways must be within the keyboard's reach.
  for (const box of article.querySelectorAll("pre, table")) box.tabIndex = 0;
  byId("manual-search").value = "";
  showFound("");
  const heading = [...article.querySelectorAll("[data-anchor]")].find((each) => each.dataset.anchor === anchor);
  Object.assign(heading ?? article.firstElementChild, { tabIndex: -1 }).focus({ preventScroll: true });
  if (heading) heading.scrollIntoView();
  else scrollTo(0, 0);
}

function sectionsOf([name, page]) {
  const found = [];
  for (const element of markup(page.html).children) {
    const { anchor } = element.dataset;
    if (anchor) found.push({ address: `#manual/${name}/${anchor}`, page: page.title, heading: element.textContent, text: "" });
    else if (found.length) found.at(-1).text += ` ${element.textContent.replaceAll(/\s+/g, " ")}`;
  }
  return found;
}

// The sections that hold every word. Those with the words in their heading come first.
function search(words) {
  sections ??= Object.entries(pages).filter(([name]) => name !== CONTENTS).flatMap(sectionsOf);
  const count = (text) => words.filter((word) => text.toLowerCase().includes(word)).length;
  const found = sections.filter(({ heading, text }) => count(heading + text) === words.length);
  return found.sort((one, other) => count(other.heading) - count(one.heading));
}

function resultFor({ address, page, heading, text }, word) {
  const from = Math.max(0, text.lastIndexOf(" ", text.toLowerCase().indexOf(word) - EXCERPT / 3));
  const title = heading === page ? page : `${page} › ${heading}`;
  return make("li", {}, make("a", { href: address }, title), make("small", {}, `${from ? "…" : ""}${text.slice(from, from + EXCERPT)}…`));
}

function showFound(typed) {
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const found = words.length ? search(words) : [];
  const summary = found.length > MOST_FOUND ? `The first ${MOST_FOUND} of ${found.length} found.` : `${found.length} found.`;
  byId("manual-page").hidden = words.length > 0;
  byId("manual-found").replaceChildren(...found.slice(0, MOST_FOUND).map((section) => resultFor(section, words[0])));
  write(byId("manual-state"), words.length ? summary : "");
}

export function renderManual() {
  const address = currentRoom() === "manual" ? location.hash : "";
  if (address === shown) return;
  shown = address;
  if (address) open(address);
}

byId("manual-search").oninput = async ({ target }) => {
  if (await load()) showFound(target.value);
};

// A link to the address that is on show changes nothing by itself.
document.addEventListener("click", ({ target }) => {
  if (shown && target.closest("a")?.hash === shown) open(shown);
});
