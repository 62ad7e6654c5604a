// A game together: the barn that fills, the fox on his way to it, and how it ended.

import { picture, portrait } from "./art.js";
import { commandButton } from "./controls.js";
import { h } from "./dom.js";
import { count } from "./words.js";

export const isGentle = (view) => view?.chase?.barn.fox === 0;
export const isWon = ({ inside, barn }) => inside.length >= barn.animals;

export function yard({ barn, inside, steps, noun }) {
  const stalls = Array.from({ length: barn.animals }, (_, at) => h("span", {}, inside[at] && portrait(inside[at])));
  const away = barn.fox - steps;
  const stones = Array.from({ length: barn.fox + 1 }, (_, at) => h("span", {}, at === away && picture("fox")));
  return h(
    "section.yard",
    { "aria-label": "The barn" },
    h(
      "div.barn",
      { role: "img", "aria-label": `The barn has ${inside.length} of ${count(barn.animals, noun)}` },
      stalls,
    ),
    barn.fox > 0 && h("div.path", { role: "img", "aria-label": `The fox is ${count(away, "step")} away` }, stones),
  );
}

export function goal({ barn, noun }) {
  return barn.fox ? "Into the barn, before the fox comes!" : `Call the ${noun}s into the barn`;
}

export function limitBadge(limit) {
  return limit ? h("p.badge", {}, `Call within ${limit.toFixed(1)} s`) : null;
}

/** The animal that has just gone in. */
export function safe({ inside }, verdict) {
  return h(
    "div.cheer",
    { "data-key": verdict.onset },
    h("div.faces", {}, portrait(inside.at(-1) ?? "pig")),
    h("p.panel", {}, h("strong", {}, "Into the barn!")),
  );
}

export function endingBoard({ view, ending }) {
  const { chase } = view;
  const inside = [...new Set(chase.inside)].map((name) => portrait(name));
  const faces = isWon(chase) || view.result?.unfinished ? inside : [picture("fox")];
  return h(
    "section.over.ending.panel",
    {},
    h(
      "div.podium",
      {},
      h("div.faces", {}, faces.map((face) => h("span", {}, face))),
      h("h2", { "data-long": ending.length > 45 }, ending),
    ),
    commandButton(view, "again", { class: "main huge" }),
  );
}
