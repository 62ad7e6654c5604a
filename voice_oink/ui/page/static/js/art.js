// The pictures: animals, cards and icons.

import { build, h } from "./dom.js";

let kinds = [];
let faces = [];

// Strokes on a 24 by 24 grid.
const ICONS = {
  start: "M7 4l13 8-13 8z",
  resume: "M7 4l13 8-13 8z",
  pause: "M8 5v14M16 5v14",
  next: "M4 12h15m-6-7l7 7-7 7",
  skip: "M5 5l9 7-9 7zM19 5v14",
  again: "M20 12a8 8 0 1 1-3-6.3M18 2v5h-5",
  undo: "M9 4L4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  help: "M8 8a4 4 0 1 1 6 3.5c-2 1-2 2-2 3.5m0 5v.1",
  menu: "M4 6h16M4 12h16M4 18h16",
  slower: "M12 5l-7 7 7 7m8-14l-7 7 7 7",
  faster: "M4 5l7 7-7 7m8-14l7 7-7 7",
  cards: "M4 7h10v14H4zM9 3h11v14",
  score: "M5 20v-7m7 7V4m7 16V9",
  save: "M12 3v12m-5-5l5 5 5-5M4 20h16",
  quit: "M12 3v8M6.5 6.5a8 8 0 1 0 11 0",
  replay: "M3 12h2m2-4v8m4-12v16m4-13v10m4-7v4m2-2h1",
  setup: "M3 7h18M3 17h18M9 3v8m6 2v8",
  microphone: "M9 6a3 3 0 0 1 6 0v4a3 3 0 0 1-6 0zM5 11c1 8 13 8 14 0m-7 7v4",
  right: "M4 13l5 6L20 5",
  wrong: "M6 6l12 12M18 6L6 18",
  add: "M12 4v16M4 12h16",
  farm: "M4 21V10l3-5 5-2 5 2 3 5v11zm5 0v-7h6v7",
  warning: "M12 4v10m0 6v.1",
};

// Held for as long as the page is, so that no card ever waits for its picture.
const preloaded = new Map();

function preload(file) {
  if (!preloaded.has(file)) preloaded.set(file, build(art(file)));
  return preloaded.get(file).decode();
}

export const picturesLoaded = Promise.allSettled(
  ["monkey", "back", "crown", "fox"].map((name) => preload(`${name}.svg`)),
);

/** One of the game's own. */
export function picture(name, alt = "") {
  return h(`img.${name}`, { src: `art/${name}.svg`, alt, decoding: "sync", draggable: "false" });
}

/** One that a deck names. */
export function art(file, alt = "") {
  return h("img.kind", { src: `art/${file}`, alt, decoding: "sync", draggable: "false" });
}

/** The deck and each seat's face, for the screen that is about to be drawn. */
export function useArt(screen) {
  faces = screen.faces ?? [];
  kinds = screen.deck?.kinds ?? [];
  for (const { picture } of kinds) if (!preloaded.has(picture)) preload(picture).catch(() => {});
}

/** One of the deck's kinds of card, or else a face of the game's own. */
export function portrait(name, alt = "") {
  const kind = kinds.find((one) => one.name === name);
  return kind ? art(kind.picture, alt) : picture(name, alt);
}

export function mascot(seat) {
  return portrait(faces[seat] ?? "robot");
}

export function icon(name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("path", { d: ICONS[name] }),
  );
}

/** A card from its name, such as "dog 3". */
export function card(name, attributes = {}) {
  const [animal, value] = [name.slice(0, -2), name.at(-1)];
  const colour = kinds.filter(({ pig }) => !pig).findIndex((kind) => kind.name === animal);
  const dots = Array.from({ length: Number(value) }, () => h("i"));
  return h(
    "div.card",
    { role: "img", "aria-label": name, "data-animal": animal, "data-colour": colour, ...attributes },
    h("div.portrait", {}, portrait(animal)),
    h("span.numeral", {}, value),
    h("span.dots", { "data-count": value }, dots),
  );
}
