// Brings elements into line with a description of them. Those that stay are not made again, so they
// keep the focus, the cursor and the scroll.
//
//     redraw(list, [tag("li", { key: "gain", className: "new" }, "Gain")]);

// As in `make`, a setting with a hyphen in it, or "role", is an attribute. Children may be false.
export function tag(name, settings, ...children) {
  return { name, settings, children: children.flat(Infinity).filter(Boolean) };
}

export function button(words, onclick, settings = {}) {
  return tag("button", { type: "button", onclick, ...settings }, words);
}

const drawn = new WeakMap(); // Each element's key and settings.

export function redraw(parent, described) {
  const wanted = withKeys(described.flat(Infinity).filter(Boolean));
  const kept = new Map();
  for (const child of [...parent.childNodes]) {
    const key = drawn.get(child)?.key;
    if (wanted.has(key)) kept.set(key, child);
    else child.remove();
  }
  let next = parent.firstChild;
  for (const [key, each] of wanted) {
    const child = kept.get(key) ?? (each.name ? document.createElement(each.name) : new Text());
    if (child === next) next = next.nextSibling;
    else parent.insertBefore(child, next);
    update(child, each, key);
  }
}

// One without a key is known by its tag, its first class, and how many such come before it.
function withKeys(described) {
  const counts = new Map();
  const keyed = new Map();
  for (const each of described) {
    const { key, className = "" } = each.settings ?? {};
    const sort = `${each.name} ${key ?? className.split(" ")[0]}`;
    counts.set(sort, (counts.get(sort) ?? 0) + 1);
    keyed.set(`${sort} ${counts.get(sort)}`, each);
  }
  return keyed;
}

function update(child, described, key) {
  const before = drawn.get(child)?.settings ?? {};
  drawn.set(child, { key, settings: described.settings });
  if (!described.name) {
    if (child.data !== described) child.data = described;
    return;
  }
  redraw(child, described.children);
  for (const [name, value] of Object.entries(described.settings)) {
    const isAttribute = name.includes("-") || name === "role";
    if (isAttribute && before[name] !== value) child.setAttribute(name, value);
    if (!isAttribute && name !== "key" && child[name] !== value) child[name] = value;
  }
}
