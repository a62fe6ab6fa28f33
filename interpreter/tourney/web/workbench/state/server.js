// Asking the server, and keeping each answer up to date with the state that it was asked about.

import { post } from "../../transport.js";

const RETRY = 1000;
export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
export const link = { tab: "", down: false, barred: false, changed: () => {} };

// The printed link has this run's key. It is stored, so that older tabs and a bookmark have it too.
const KEY = "tourney-key";
const given = new URLSearchParams(location.search).get("key");
try {
  if (given) {
    localStorage[KEY] = given;
    history.replaceState(null, "", location.pathname + location.hash);
  }
} catch {} // With no storage, it stays in the address.

function key() {
  try {
    return new URLSearchParams(location.search).get("key") ?? localStorage[KEY];
  } catch {
    return "";
  }
}

export async function ask(job, request = {}) {
  let reply;
  try {
    const response = await post(job, { tab: link.tab, ...request }, { key: key() });
    const refusal = response.status === 413 ? "That is too large for the workbench." : "The workbench has failed at this.";
    reply = response.ok ? await response.json() : { refusal };
    if (response.status === 403) reply = { refusal: "This page lacks the workbench’s key.", retry: true, down: true, barred: true };
  } catch {
    reply = { refusal: "The workbench does not answer.", retry: true, down: true };
  }
  const [down, barred] = [Boolean(reply.down), Boolean(reply.barred)];
  if (link.down !== down || link.barred !== barred) {
    Object.assign(link, { down, barred });
    link.changed();
  }
  return reply;
}

// The server's answer about some `inputs`, which are null while there is nothing to ask.
// It is `fresh` only if it was given for the inputs as they are now.
export class Answer {
  reply = null;
  #answered = null;
  #asked = null; // The latest question that is on its way.
  #busy = false;

  // After `patience`, a newer question is sent without waiting, and the server drops the older.
  constructor(job, inputs, { delay = 0, patience = 60000, accept = () => {} }) {
    Object.assign(this, { job, inputs, delay, patience, accept });
  }

  get #key() {
    return JSON.stringify(this.inputs());
  }

  get fresh() {
    return this.#key === this.#answered;
  }

  get #wanted() {
    return !["null", this.#answered, this.#asked?.key].includes(this.#key);
  }

  doubt() {
    this.#answered = null;
  }

  forget() {
    this.reply = this.#answered = null;
  }

  async refresh() {
    if (this.#busy) return;
    this.#busy = true;
    while (this.#wanted) {
      await pause(this.delay);
      if (this.#wanted) await Promise.race([this.#send(this.#key), pause(this.patience)]);
    }
    this.#busy = false;
  }

  async #send(key) {
    const question = { key };
    this.#asked = question;
    const reply = await ask(this.job, JSON.parse(key));
    if (reply.retry) await pause(RETRY);
    // After an undo, a later question may have the same key. To ask it yet again would cancel it, and so on for ever.
    if (this.#asked === question) this.#asked = null;
    if (!reply.retry && key === this.#key) {
      this.accept(reply);
      [this.reply, this.#answered] = [reply, this.#key];
    }
    link.changed();
  }
}
