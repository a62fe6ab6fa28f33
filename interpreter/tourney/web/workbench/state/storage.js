// Keeps each tab's work in the browser. A new tab takes over what a closed one left.

import { hold } from "../../locks.js";

const PREFIX = `tourney ${document.body.dataset.folder || location.pathname.replace(/[^/]*$/, "")} `;

// The keys of a folder "campaign 2" begin as those of "campaign" do, but a tab's id has no space in it.
const isOfThisFolder = (key) => key.startsWith(PREFIX) && !key.slice(PREFIX.length).includes(" ");

function stored() {
  const keys = Object.keys(localStorage).filter(isOfThisFolder);
  const entries = keys.map((key) => ({ key, ...JSON.parse(localStorage[key]) }));
  return entries.sort((a, b) => b.atRisk - a.atRisk || b.time - a.time);
}

// Gives this tab's `key`, the `state` that it takes over, and the `latest` of any tab.
export async function claim(afresh) {
  const fresh = { key: PREFIX + crypto.randomUUID() };
  try {
    const [own, entries] = afresh ? [null, []] : [sessionStorage[PREFIX], stored()];
    // After a reload, the page that has gone may take a moment to release its lock.
    let key = own && (await hold(own, { signal: AbortSignal.timeout(500) })) && own;
    const { held } = await navigator.locks.query();
    for (const entry of entries.filter((each) => each.key !== key && !held.some(({ name }) => name === each.key))) {
      if (!key && (await hold(entry.key, { ifAvailable: true }))) key = entry.key;
      else if (!entry.atRisk) delete localStorage[entry.key];
    }
    if (!key) await hold((key = fresh.key), {});
    sessionStorage[PREFIX] = key;
    return { key, state: entries.find((entry) => entry.key === key)?.state, latest: entries[0]?.state };
  } catch {
    return fresh;
  }
}

// The state that the next new tab would take over, if that holds unsaved work.
export async function leftBehind() {
  try {
    const { held } = await navigator.locks.query();
    return stored().find((entry) => entry.atRisk && !held.some(({ name }) => name === entry.key))?.state ?? null;
  } catch {
    return null;
  }
}

// Forgets what closed tabs left, if the tab with this `key` has just the same.
export async function dropCopiesOf(key) {
  const work = ({ rules, roster }) => JSON.stringify([rules.name, rules.text, rules.edits, roster.name, roster.text]);
  const { held } = await navigator.locks.query();
  const entries = stored();
  const own = entries.find((entry) => entry.key === key);
  for (const entry of entries.filter((each) => own && !held.some(({ name }) => name === each.key))) {
    if (work(entry.state) === work(own.state)) delete localStorage[entry.key];
  }
}

// False if the browser has no room for it.
export function keep(key, state, atRisk) {
  try {
    localStorage[key] = JSON.stringify({ state, atRisk, time: Date.now() });
    return true;
  } catch {
    return false;
  }
}
