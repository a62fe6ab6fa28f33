// The site's GM's screen. The link's fragment names the saved game.

import "../table/page.js";
import "./files.js";
