// The times that set-up asks somebody to make a noise, or to answer a question.

import { icon, mascot, picture } from "./art.js";
import { send } from "./connection.js";
import { answers, button, cancel, dialog } from "./controls.js";
import { h } from "./dom.js";

export function claimDialog({ claim, claim_is_heard, settings, hears_words, deck }) {
  const shout = hears_words ? `Shout “${deck.main_call}”` : "Shout";
  const place = settings.players.findIndex(({ id }) => id === claim);
  return dialog(
    "claim",
    `Your turn, ${settings.players[place]?.name}`,
    cancel(() => send("stop")),
    h(
      "div.prompt",
      {},
      mascot(place),
      h(
        "strong",
        { role: "status" },
        claim_is_heard ? `${shout} into your microphone!` : "One moment…",
      ),
      h("p.hint", {}, "Everybody else: shh."),
    ),
  );
}

export function teachDialog({ name, label, prompt, feedback, have, needed, odd, listening }) {
  const takes = Array.from({ length: needed }, (_, take) =>
    h("span.take", { "data-key": take < have }, take < have ? icon("right") : take + 1),
  );
  return dialog(
    "teach",
    `Listening to ${name}`,
    cancel(() => send("stop"), "Stop for now"),
    h(
      "div.prompt",
      {},
      picture("pig"),
      h("div.takes", { role: "img", "aria-label": `${label}: ${have} of ${needed} takes` }, takes),
      h("strong", {}, listening ? prompt : "One moment…"),
      h("p", { role: "status" }, feedback || "Take your time."),
      h(
        "div.buttons",
        {},
        odd && button("Keep that one", () => send("skip_take", { keep: true })),
        button("Skip this sound", () => send("skip_take", { keep: false })),
      ),
    ),
  );
}

export function questionDialog({ question }) {
  const [note, ...rest] = question.notes;
  const [heading, ...folders] = rest;
  const [no, ...others] = answers(question);
  return dialog(
    "question",
    question.title,
    no,
    h(
      "div.deletion",
      {},
      note && h("p", {}, note),
      heading && h("p", {}, heading),
      heading && h("ul.folders", { tabindex: 0 }, folders.map((folder) => h("li", {}, folder))),
      h("div.buttons", {}, others),
    ),
  );
}
