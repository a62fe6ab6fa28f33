// The dialog that uploads, downloads and deletes the files that this browser keeps.

import { byId, download, encoded, list, make } from "../dom.js";
import built from "./built.js";
import { isInPlay, run } from "./transport.js";

async function toDisk(file) {
  const reply = await run("get-file", { file });
  if (reply.data === undefined) return show(reply);
  download(file.split("/").at(-1), new Blob([Uint8Array.from(atob(reply.data), (letter) => letter.charCodeAt(0))]));
}

async function remove(file) {
  if (await isInPlay(file)) return show({ refusal: `${file} is being played. Close its tab first, and delete it from the workbench.` });
  if (!confirm(`Delete ${file} from this browser, for good? Any file that builds on it will stop working.`)) return;
  show(await run("remove-file", { file }));
}

async function show(reply, summary = "") {
  list(byId("files-problems"), reply, undefined, summary);
  const { files = [] } = await run("list-files");
  const button = (label, file, act) => make("button", { "aria-label": `${label} ${file}`, onclick: () => act(file) }, label);
  const item = (file) => make("li", {}, make("span", {}, file), button("Download", file, toDisk), button("Delete", file, remove));
  byId("files-list").replaceChildren(...(files.length ? files.map(item) : [make("li", {}, "Nothing has been saved yet.")]));
}

byId("site-files").onclick = () => (byId("files").showModal(), show());
// The workbench checks its rules again whenever the files beneath them may have changed.
byId("files").onclose = () => document.dispatchEvent(new Event("visibilitychange"));
byId("files-close").onclick = () => byId("files").close();
byId("files-add").onchange = async ({ target }) => {
  const [chosen, replies] = [[...target.files], []];
  target.value = "";
  for (const file of chosen) {
    const tooLarge = file.size > built.mostBytes && { problems: [{ severity: "error", message: `${file.name} is too large` }] };
    replies.push(tooLarge || (await run("add-file", { file: file.name, upload: await encoded(file) })));
  }
  const added = replies.flatMap((reply) => reply.name ?? []);
  show({ problems: replies.flatMap((reply) => reply.problems ?? []), refusal: replies.find((reply) => reply.refusal)?.refusal }, added.length ? `Added ${added.join(", ")}.` : "");
};
