// The two times that set-up asks somebody to make a noise.

import { icon, mascot, picture } from "./art.js";
import { send } from "./connection.js";
import { button, cancel, dialog } from "./controls.js";
import { h } from "./dom.js";

export function claimDialog({ claim, settings, hears_words }) {
  const shout = hears_words ? "Shout “oink”" : "Shout";
  const { name } = settings.players[claim.place];
  return dialog(
    "claim",
    `Your turn, ${name}`,
    cancel(() => send("stop")),
    h(
      "div.prompt",
      {},
      mascot(claim.place),
      h(
        "strong",
        { role: "status" },
        claim.listening ? `${shout} into your microphone!` : "One moment…",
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
        odd && button("Keep that one", () => send("keep_take")),
        button("Skip this sound", () => send("skip_sound")),
      ),
    ),
  );
}
