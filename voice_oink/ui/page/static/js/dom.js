// Describes elements, and patches the page to match. A string only ever becomes text, never markup.

const SVG_TAGS = ["svg", "path"];
const TEXT = "#text";
const NOTHING = { attributes: {} };

/** What each of our nodes was last made to look like. */
const described = new WeakMap();

/** `h("p.big.loud", { title }, "text", child)`. Whatever is false, null or undefined is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const allClasses = [...classes, attributes.class].filter(Boolean).join(" ") || null;
  return {
    tag,
    identity: `${selector} ${attributes["data-key"]}`,
    attributes: { ...attributes, class: allClasses },
    children: children
      .flat(Infinity)
      .filter(isThere)
      .map((child) => (child.tag ? child : { tag: TEXT, identity: TEXT, text: String(child) })),
  };
}

/** One of the elements that index.html has. */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @returns {HTMLElement[]} */
export function all(selector) {
  return [...document.querySelectorAll(selector)];
}

export function build(wanted) {
  const { tag } = wanted;
  let node;
  if (tag === TEXT) node = document.createTextNode("");
  else if (SVG_TAGS.includes(tag))
    node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  else node = document.createElement(tag);
  update(node, wanted);
  return node;
}

/**
 * Gives `parent` these children, keeping the elements that are still wanted, and with them the
 * focus and running animations. An element whose `data-key` changes is a new element.
 */
export function patch(parent, children) {
  let next = parent.firstChild;
  for (const wanted of children) {
    let old = next;
    while (old && described.get(old)?.identity !== wanted.identity) old = old.nextSibling;
    if (old) {
      removeFrom(next, old);
      next = old.nextSibling;
      update(old, wanted);
    } else {
      parent.insertBefore(build(wanted), next);
    }
  }
  removeFrom(next, null);
}

function isThere(value) {
  return value !== false && value !== null && value !== undefined;
}

function removeFrom(first, end) {
  while (first !== end) {
    const following = first.nextSibling;
    first.remove();
    first = following;
  }
}

function update(node, wanted) {
  const before = described.get(node) ?? NOTHING;
  described.set(node, wanted);
  if (wanted.tag === TEXT) {
    if (before.text !== wanted.text) node.data = wanted.text;
    return;
  }
  for (const name in { ...before.attributes, ...wanted.attributes }) {
    const value = wanted.attributes[name];
    if (value === before.attributes[name]) continue;
    if (name.startsWith("on")) node[name] = value;
    else if (isThere(value)) node.setAttribute(name, value === true ? "" : value);
    else node.removeAttribute(name);
  }
  patch(node, wanted.children);
  showValue(node, wanted, before.attributes.value);
}

/** Once a person has touched a field, its attributes no longer decide what it shows. */
function showValue(node, { tag, attributes, children }, was) {
  if (tag === "select")
    node.selectedIndex = children.findIndex((option) => option.attributes.selected);
  else if (attributes.type === "checkbox") node.checked = attributes.checked;
  else if (tag === "input" && node !== document.activeElement) node.value = attributes.value;
  else if (tag === "input" && node.value === was && attributes.value !== was) {
    node.value = attributes.value; // It has the focus, but nothing has been typed yet.
    node.select();
  }
}
