// Those who aren't playing today, and deleting a player, which asks first.

import { send } from "./connection.js";
import { button, cancel, dialog, done } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, openDialog } from "./moments.js";
import { count } from "./words.js";

const FOLDERS_SHOWN = 6;

export function restingButton({ settings: { resting } }) {
  const open = () => openDialog({ name: "resting" });
  return resting.length > 0 && button(`Not playing (${resting.length})`, open, { "data-key": "rest" });
}

export const deleteButton = (name) =>
  button("Delete…", () => send("ask_to_delete", { name }), { "aria-label": `Delete…: ${name}` });

export function restingDialog({ settings: { resting }, room }) {
  const row = ({ name }) =>
    h(
      "li",
      { "data-key": name },
      h("span.name", { dir: "auto" }, name),
      room &&
        button("Play today", () => send("call_back", { name }), {
          "aria-label": `Play today: ${name}`,
        }),
      deleteButton(name),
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

export function deletionDialog({ name, recordings }) {
  const confirm = (label, too) =>
    button(label, () => {
      send("delete", { recordings: too });
      closeDialog();
    });
  const [shown, rest] = [recordings.slice(0, FOLDERS_SHOWN), recordings.slice(FOLDERS_SHOWN)];
  const folders = (some) => h("ul.folders", {}, some.map((folder) => h("li", {}, folder)));
  return dialog(
    "deletion",
    `Delete ${name}?`,
    cancel(() => send("stop"), "No, keep"),
    h(
      "div.deletion",
      {},
      h("p", {}, "Their voice, their options and their unfinished games go. This can't be undone."),
      recordings.length > 0 && [
        h("p", {}, `Their voice is also in ${count(recordings.length, "recording")}:`),
        folders(shown),
        rest.length > 0 && h("details", {}, h("summary", {}, `${rest.length} more`), folders(rest)),
      ],
      h(
        "div.buttons",
        {},
        confirm(recordings.length ? "Delete, but keep the recordings" : "Yes, delete", false),
        recordings.length > 0 && confirm("Delete, and the recordings too", true),
      ),
    ),
  );
}
