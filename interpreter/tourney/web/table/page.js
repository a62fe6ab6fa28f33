// Draws whichever screen this link's key is for.

import { byId, write } from "../dom.js";
import { drawDirecting } from "./directing.js";
import { drawGM } from "./gm.js";
import { drawChanges, keepAnswers } from "./interruptions.js";
import { drawPlayer } from "./player.js";
import { drawRoom } from "./room.js";
import { game, watch } from "./server.js";
import { drawShowOnPhone } from "./show.js";

const SCREENS = { gm: [drawGM, drawDirecting, keepAnswers], player: [drawPlayer, drawChanges, keepAnswers, drawShowOnPhone], room: [drawRoom] };

function trouble({ parts, down, refusal }) {
  if (refusal) return refusal;
  if (parts?.closed) {
    const where = parts.host ? ` in ${parts.host.save}` : "";
    return `The table is closed, and the game is saved${where}. This screen will go on when it is resumed.`;
  }
  return down ? "The table does not answer. This screen will go on as soon as it does." : "";
}

game.changed = () => {
  const { parts } = game;
  write(byId("trouble"), trouble(game));
  byId("screen").hidden = !parts;
  if (!parts) return document.querySelectorAll("dialog").forEach((dialog) => dialog.close());
  document.body.className = parts.viewer.role;
  document.body.classList.toggle("single-bout", "verdict" in parts.head);
  document.title = parts.head.title;
  write(byId("title"), parts.head.title);
  if (parts.viewer.role !== "room") write(byId("round"), parts.head.round);
  for (const draw of SCREENS[parts.viewer.role]) draw();
};

for (const button of document.querySelectorAll("[data-closes]")) button.onclick = () => button.closest("dialog").close();
// A key that is held down must not answer one question after another.
addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault());
// A new link that is scanned into the same tab differs only after the #.
onhashchange = () => location.reload();
window.tableHasStarted = true; // See old-browsers.js.
watch();
