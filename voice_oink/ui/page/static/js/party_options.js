// Set-up's sheets for the party: one for the table, and one for a player's face, name and monkey.

import { picture } from "./art.js";
import { send } from "./connection.js";
import { button, choice, dialog, done, group, tick } from "./controls.js";
import { h } from "./dom.js";
import { openDialog } from "./moments.js";

const FACES = ["pig", "cat", "dog", "chick", "sheep", "cow", "donkey"];
const VOLUMES = [
  [100, "Full"],
  [70, "Softer"],
  [40, "Quiet"],
];
const UH_UH = [
  ["said", "I say “uh uh”"],
  ["any sound", "I make any sound"],
  ["excused", "I am excused"],
];

export function partyDialog({ settings, voices, has_records }) {
  const set = (name) => (value) => send("change_rules", { changes: { [name]: value } });
  const pick = (label, name, options) => choice(label, settings[name], options, set(name));
  const flag = (label, name) => tick(label, settings[name], set(name));
  const clear = () => confirm("Clear everybody's records for good?") && send("clear_records");
  return dialog(
    "party",
    "Party and sound",
    done(() => openDialog({ name: "rules" })),
    h(
      "div.columns",
      {},
      group(
        "The party",
        flag("Party host: cheers, replays, music and records", "party"),
        flag("A match of three games, with twists", "match"),
        tick("Lively deal: more calls", settings.rules.deal === "lively", (on) =>
          set("deal")(on ? "lively" : "printed"),
        ),
        flag("The pace follows us", "auto_pace"),
        has_records && button("Clear the records", clear),
      ),
      group(
        "Sound",
        pick("The host's voice", "voice", [[null, "The best"], ...voices.map((one) => [one, one])]),
        pick("Talking", "speech_volume", VOLUMES),
        pick("Effects", "effects_volume", [...VOLUMES, [0, "Off"]]),
        pick("Music", "music_volume", [...VOLUMES, [0, "Off"]]),
      ),
    ),
  );
}

export function characterDialog({ settings, seats, faces }, place) {
  const player = settings.players[place];
  const set = (name) => (value) => send("change_player", { place, changes: { [name]: value } });
  const face = (animal) =>
    h(
      "button.face",
      {
        type: "button",
        "data-key": animal,
        "aria-pressed": String(faces[place] === animal),
        onclick: () => set("face")(animal),
      },
      picture(animal),
      h("span", {}, animal),
    );
  return dialog(
    "character",
    `Face, name and monkey for ${player.name}`,
    done(() => openDialog({ name: "player", place })),
    group("My face", h("div.face-choices", {}, FACES.map(face))),
    seats[place].state &&
      h(
        "div.columns",
        {},
        choice("When I am the monkey", player.uh_uh, UH_UH, set("uh_uh")),
        tick("The host says my name in my voice, and keeps it", player.own_name, set("own_name")),
      ),
  );
}
