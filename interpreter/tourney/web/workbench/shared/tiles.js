// A card that is one large button, for a list of the class "tiles".

import { make } from "../../dom.js";

export function tile(title, kind, words, onclick, id = `${title} ${words}`) {
  const button = make("button", { type: "button", onclick, "data-id": id, "aria-description": `${kind}. ${words}` }, title);
  return make("li", { className: "tile choice" }, button, make("small", {}, kind), make("p", {}, words));
}
