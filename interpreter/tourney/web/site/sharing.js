// Making a link, or a file in its place.

import { byId, list, write } from "../dom.js";
import { ofTournament, rules, view } from "../workbench/state/state.js";
import { toDisk } from "./copies.js";
import { run } from "./working.js";

const CHAT_MESSAGE = 2000; // The most characters that some chats allow.

const request = () => ({ ...ofTournament(), seats: view.seats });

function draw(link, reply) {
  const tooLong = link.length > CHAT_MESSAGE;
  const warning = `This link has ${link.length.toLocaleString("en")} characters, and some chats cut a message off at ${CHAT_MESSAGE.toLocaleString("en")}. Send the file there instead.`;
  byId("share-made").hidden = !link;
  byId("share-link").value = link;
  byId("share-copy").className = tooLong ? "" : "main";
  byId("share-file").className = link && !tooLong ? "" : "main";
  write(byId("share-said"), reply ? "" : "Making the link…", "");
  list(byId("share-problems"), tooLong ? { problems: [{ severity: "warning", message: warning }] } : reply);
}

async function share() {
  rules.controls.release();
  draw("", null);
  byId("share").showModal();
  const reply = await run("share", request());
  draw(reply.fragment ? `${location.href.replace(/[?#].*/, "")}#${reply.fragment}` : "", reply);
  byId("share-link").select();
}

async function copy() {
  try {
    await navigator.clipboard.writeText(byId("share-link").value);
    write(byId("share-said"), "Copied. Paste it wherever you like.", "good");
  } catch {
    byId("share-link").select();
    write(byId("share-said"), "This browser would not copy it. It is selected, so copy it yourself.", "bad");
  }
}

async function asAFile() {
  const reply = await toDisk({ ...request(), how: "shared" });
  if (reply.file) write(byId("share-said"), `Downloaded ${reply.file}. Whoever gets it opens this site, and adds it under Files….`, "good");
  else list(byId("share-problems"), reply);
}

byId("site-share").onclick = share;
byId("share-copy").onclick = copy;
byId("share-file").onclick = asAFile;
byId("share-close").onclick = () => byId("share").close();
