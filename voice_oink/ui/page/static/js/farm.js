// The family's farm: who lives there, how near the next animal is, and their names.

import { picture, portrait } from "./art.js";
import { send } from "./connection.js";
import { button, commandButton, dialog, done, nameField } from "./controls.js";
import { h } from "./dom.js";
import { closeDialog, moments, openDialog } from "./moments.js";
import { count, sentence } from "./words.js";

export function farmButton({ farm }) {
  return farm && button("Our farm", () => send("farm", { open: true }), { symbol: "farm" });
}

export function farmBoard({ view, deck }) {
  const { farm, newcomer, answering } = view.farm;
  const resident = ({ animal, name }, at) =>
    h(
      "li",
      { "data-answering": answering.includes(at) },
      h(
        "button.resident",
        { type: "button", onclick: () => send("greet", { resident: at }) },
        portrait(animal, animal),
        h("span.name", { dir: "auto" }, name),
        at === newcomer && h("b.badge", {}, "New!"),
      ),
    );
  const rows = [0, 5, 16].filter((fit) => farm.residents.length > fit).length;
  return h(
    "section.farm",
    {},
    h("h2.banner", {}, "Our farm"),
    h("ul.paddock", { "data-rows": rows }, farm.residents.map(resident)),
    h(
      "div.gate",
      {},
      feed(farm, deck),
      commandButton(view, view.phase === "over" ? "again" : "start", { class: "main huge" }),
      h(
        "div.buttons",
        {},
        button("Change the names", () => openDialog({ name: "names" })),
        button(view.phase === "over" ? "The result" : "The rules", () => send("farm", { open: false })),
      ),
    ),
  );
}

function feed({ feed: has, needs }, { noun }) {
  const sacks = Array.from({ length: needs }, (_, at) => h("span", { "data-full": at < has }, picture("sack")));
  return h(
    "p.feed.panel",
    {},
    needs ? `Feed for the next ${noun}` : "The farm is full!",
    needs > 0 && h("span.sacks", { role: "img", "aria-label": `${has} of ${count(needs, "sack")}` }, sacks),
  );
}

export function namesDialog({ view: { farm }, deck }) {
  if (moments.get("dialog")?.name !== "names" || !farm) return null;
  const field = ({ animal, name }, at) =>
    h(
      "li",
      {},
      portrait(animal),
      nameField(`${sentence(animal)}, number ${at + 1}`, name, (name) => send("name_resident", { resident: at, name })),
    );
  return dialog("names", `The ${deck.noun}s' names`, done(closeDialog), h("ul.names", {}, farm.farm.residents.map(field)));
}
