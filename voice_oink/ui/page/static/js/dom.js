// Builds elements and patches them into the page. A string only ever becomes text, never markup.

const HANDLERS = ["onclick", "onchange", "oncancel"];
const SVG_TAGS = ["svg", "path"];

/** `h("p.big.loud", { title }, "text", child)`. Whatever is false, null or undefined is left out. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (HANDLERS.includes(name)) element[name] = value;
    else if (isThere(value)) element.setAttribute(name, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter(isThere));
  return element;
}

/**
 * Makes `parent` hold what `wanted` holds, keeping the elements that are still there, and with
 * them the focus and running animations. An element whose `data-key` changes is a new element.
 */
export function patch(parent, wanted) {
  let next = parent.firstChild;
  for (const fresh of [...wanted.childNodes]) {
    let old = next;
    while (old && identity(old) !== identity(fresh)) old = old.nextSibling;
    if (old) {
      removeFrom(next, old);
      next = old.nextSibling;
      update(old, fresh);
    } else {
      parent.insertBefore(fresh, next);
    }
  }
  removeFrom(next, null);
}

function isThere(value) {
  return value !== false && value !== null && value !== undefined;
}

function identity(node) {
  return `${node.nodeName} ${node.classList?.[0]} ${node.dataset?.key}`;
}

function removeFrom(first, end) {
  while (first !== end) {
    const following = first.nextSibling;
    first.remove();
    first = following;
  }
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  const { value, checked } = fresh;
  // A meter's style and a dialog's being open are set from outside.
  for (const name of old.getAttributeNames()) {
    if (!fresh.hasAttribute(name) && name !== "style" && name !== "open") old.removeAttribute(name);
  }
  for (const attribute of fresh.attributes) {
    if (old.getAttribute(attribute.name) !== attribute.value) {
      old.setAttribute(attribute.name, attribute.value);
    }
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  patch(old, fresh);
  if (old.type === "checkbox") old.checked = checked;
  else if (old.matches("select, input:not(:focus)") && old.value !== value) old.value = value;
}
