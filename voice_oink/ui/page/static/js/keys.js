// Slap keys, call keys and switches. The table decides what a key means.

import { send } from "./connection.js";

const NAMED = { " ": "space", Enter: "enter" };
const screen = document.getElementById("screen");

/** `currentTable()` is the table's last message, or null on any other screen. */
export function listenToKeys(currentTable) {
  addEventListener("keydown", (event) => {
    const table = currentTable();
    if (!table || event.ctrlKey || event.altKey || event.metaKey) return;
    const key = NAMED[event.key] ?? event.key.toLowerCase();
    const worksAControl = event.key in NAMED && event.target.closest("button, input");
    if (worksAControl || document.querySelector("dialog")) return;
    if (!(event.key in NAMED) && !table.keys.includes(key)) return;
    event.preventDefault();
    send("press", { key });
  });

  // A button that was clicked with the mouse must not go on to swallow somebody's switch.
  addEventListener("click", (event) => {
    if (currentTable() && event.detail > 0 && !document.querySelector("dialog")) screen.focus();
  });
}
