// Those who aren't playing today, and the button that deletes a player.

import { send } from "./connection.js";
import { button, dialog, done } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, openDialog } from "./moments.js";
import { progressButton } from "./progress.js";

export function restingButton({ settings: { resting } }) {
  const open = () => openDialog({ name: "resting" });
  return resting.length > 0 && button(`Not playing (${resting.length})`, open, { "data-key": "rest" });
}

export const deleteButton = ({ id, name }) =>
  button("Delete…", () => send("delete", { player: id }), { "aria-label": `Delete…: ${name}` });

export function restingDialog({ settings: { resting }, room }) {
  const row = ({ id, name }) =>
    h(
      "li",
      { "data-key": id },
      h("span.name", { dir: "auto" }, name),
      room &&
        button("Play today", () => send("call_back", { player: id }), {
          "aria-label": `Play today: ${name}`,
        }),
      progressButton({ id, name }),
      deleteButton({ id, name }),
    );
  return dialog(
    "resting",
    "Not playing today",
    done(closeDialog),
    h("ul.resting", {}, resting.map(row)),
    h(
      "p.hint",
      {},
      resting.length ? "Their voices and options are kept." : "Everybody is playing.",
      !room && " The table is full.",
    ),
  );
}
