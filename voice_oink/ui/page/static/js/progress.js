// One player's progress: the plot, and the figures for each day and call.

import { button, dialog, done } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, moments, openDialog } from "./moments.js";
import { seconds } from "./words.js";

const COLUMNS = ["Day", "Call", "Due", "Tried", "Understood", "Right", "Median time"];

export function progressButton({ id, name }) {
  const open = async () => {
    const waiting = { name: "progress", whose: name, address: `progress/${id}` };
    openDialog(waiting);
    const answer = await fetch(`${waiting.address}.json`);
    const found = answer.ok ? await answer.json() : { rows: [], note: await answer.text() };
    if (moments.get("dialog") === waiting) openDialog({ ...waiting, ...found, at: Date.now() });
  };
  return button("Progress", open, { symbol: "score", "aria-label": `Progress: ${name}` });
}

export function progressDialog({ whose, address, at, rows = [], note = "One moment…" }) {
  const row = ({ median_time: time, ...counts }) =>
    h("tr", {}, [...Object.values(counts), time ? seconds(time) : "-"].map((cell) => h("td", {}, cell)));
  return dialog(
    "progress",
    `Progress of ${whose}`,
    done(closeDialog),
    rows.length > 0 &&
      h(
        "div.progress",
        {},
        h("img", { src: `${address}.png?${at}`, alt: "A plot of the table's figures, by day and by call" }),
        h(
          "section",
          { tabindex: 0, "aria-label": "By day and by call" },
          h(
            "table",
            {},
            h("thead", {}, h("tr", {}, COLUMNS.map((text) => h("th", { scope: "col" }, text)))),
            h("tbody", {}, [...rows].sort((a, b) => b.day.localeCompare(a.day)).map(row)),
          ),
        ),
        h("a", { href: `${address}.csv`, download: `${whose}.csv` }, "Save it for a spreadsheet"),
      ),
    h("p.caveat", { role: "status" }, note),
  );
}
