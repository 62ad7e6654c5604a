// The game's last verdicts, and giving a stack away. Every request names the verdict it means.

import { card } from "./art.js";
import { send } from "./connection.js";
import { button, cancel, dialog, done } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, moments, openDialog } from "./moments.js";
import { count, listed } from "./words.js";

function pauseFor(view, which) {
  if (view.phase === "playing") send("command", { command: "pause" });
  openDialog(which);
}

export const showVerdicts = (view) => pauseFor(view, { name: "verdicts" });
export const chooseWinner = (view, ruled) => pauseFor(view, { name: "winner", ruled });

export function verdictsDialog({ view }) {
  const open = moments.get("dialog");
  if (open?.name === "winner") return winnerDialog(view, open);
  return open?.name === "verdicts" && listDialog(view);
}

function words({ ruled, why, holders, size }) {
  if (ruled.mistake) return `${ruled.mistake}'s mistake${holders.length ? "" : ", taken back"}`;
  return holders.length ? `${listed(holders)}: ${count(size, "card")} for ${why}` : `Nobody: ${why}`;
}

function described(review) {
  const cards = review.cards.map((name) => card(name));
  return [h("div.pair", {}, cards), h("p.name", { dir: "auto" }, words(review))];
}

function listDialog(view) {
  const row = (review) => {
    const { ruled, undo, undo_to, redo, redo_to, give_to } = review;
    const act = (key, label, onclick) =>
      button(label, onclick, { "data-key": key, "aria-label": `${label}: ${words(review)}` });
    const back = (names, otherwise) =>
      names.length && !ruled.mistake ? `Back to ${listed(names)}` : otherwise;
    const revise = (again) => () => send("revise", { ...ruled, redo: again });
    return h(
      "li.verdict",
      { "data-key": `${ruled.of} ${ruled.mistake}` },
      described(review),
      undo && act("undo", back(undo_to, "Take back"), revise(false)),
      redo && act("redo", back(redo_to, "Count it again"), revise(true)),
      give_to.length > 0 &&
        act("give", "Give to…", () => openDialog({ name: "winner", ruled, from: "verdicts" })),
      view.savable.includes(ruled.of) && act("save", "Save", () => send("save", ruled)),
    );
  };
  return dialog(
    "verdicts",
    "The last verdicts",
    done(closeDialog),
    h("ol.verdicts", {}, view.reviews.map(row)),
    h("p.hint.name", {}, view.caption),
  );
}

function winnerDialog(view, { ruled, from }) {
  const close = () => (from ? openDialog({ name: from }) : closeDialog());
  const choices = (action, names, label, details) =>
    h(
      "div.choices",
      {},
      names.map((to) =>
        button(label(to), () => {
          send(action, { to, ...details });
          close();
        }),
      ),
    );
  const missed = from ? [] : view.missed.map(({ player }) => player);
  const stack = view.reviews.find((one) => one.ruled.of === ruled?.of && !one.ruled.mistake);
  return dialog(
    "winner",
    "Who gets this stack?",
    cancel(close),
    missed.length > 0 && [
      h("p", {}, `A call for ${view.missed[0].why} wasn't understood. I can learn it.`),
      choices("give_missed", missed, (name) => `${name} was right`),
    ],
    stack?.give_to.length > 0 && [
      missed.length > 0 && h("p", {}, "Or give this one away:"),
      h("div.verdict", {}, described(stack)),
      choices("correct", stack.give_to, (name) => name, ruled),
    ],
  );
}
