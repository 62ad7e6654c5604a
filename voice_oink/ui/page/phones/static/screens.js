// The phone's three screens: joining, playing, and the end.

import { h } from "../../static/js/dom.js";

const STYLES = [
  ["none", "My voice"],
  ["slap", "A slap pad, then my voice"],
  ["switch", "One big switch"],
  ["calls", "A button for each call"],
];
const PADS = { slap: "Slap!", switch: "Press!" };

const picture = (src, alt = "") => h("img", { src, alt, draggable: "false" });
const button = (label, onclick) => h("button", { type: "button", onclick }, label);

export function joinScreen({ name, style, seats, problem, busy }, act) {
  const onsubmit = (event) => {
    event.preventDefault();
    act.join();
  };
  return h(
    "form.join",
    { onsubmit },
    h("h1", {}, picture("title.svg", "Voice Oink")),
    h("label", { for: "name" }, "Name"),
    h("input", {
      id: "name",
      type: "text",
      value: name,
      maxlength: 100,
      required: true,
      dir: "auto",
      autocomplete: "off",
      spellcheck: "false",
      oninput: ({ target }) => act.type(target.value),
    }),
    h("label", { for: "style" }, "I play with"),
    h(
      "select",
      { id: "style", onchange: ({ target }) => act.choose(STYLES[target.selectedIndex][0]) },
      STYLES.map(([value, text]) => h("option", { selected: value === style }, text)),
    ),
    h("button.main", { type: "submit" }, "Join"),
    h("p.problem", { role: "alert" }, busy ? "" : problem),
    seats.length > 0 &&
      h(
        "div.seats",
        {},
        h("h2", {}, "Played before?"),
        seats.map((seat) => button(`I'm ${seat.name}`, () => act.joinAs(seat.name))),
      ),
    h("p", {}, "Your voice goes to the laptop, and nowhere else."),
  );
}

export function playScreen({ screen, listening, reachable, unheard, mayLock, filtered }, act) {
  const { name, place, face, score, text, tone, buttons } = screen;
  const isSwitch = buttons[0]?.key === "switch";
  return h(
    "div.play",
    { "data-place": place },
    h("header", {}, picture(face), h("h1", { dir: "auto" }, name)),
    h("p.score", {}, h("b", {}, score), score === 1 ? " card" : " cards"),
    h(
      "p.status",
      { role: "status", "data-tone": reachable ? tone : "bad" },
      reachable ? text : "Looking for the table… Check the Wi-Fi, or scan the code again.",
    ),
    buttons.length > 0 &&
      h(
        "div.pad",
        {},
        buttons.map((one) => padButton(one, act)),
      ),
    // Any tap asks for the wake lock again.
    (unheard || mayLock) &&
      h(
        "button.main.tap",
        { type: "button", onclick: act.listen },
        unheard ? "Tap to be heard again" : "Tap to keep the screen on",
      ),
    filtered && h("p", {}, "This phone filters its sound, so keep it near the laptop."),
    h(
      "footer",
      { "data-listening": listening },
      (listening || !isSwitch) &&
        h("p", {}, listening ? "Listening: the microphone is on" : "The microphone is off"),
      isSwitch && button("Menu", (event) => act.press("menu", event)),
      listening && h("span.level", { "aria-hidden": "true" }, h("i", { id: "level" })),
      button("Leave", act.leave),
    ),
  );
}

function padButton({ key, picture: src }, act) {
  return h(
    "button",
    {
      type: "button",
      "data-key": key,
      // A finger counts as it lands. A screen reader or a switch gives only a click.
      onpointerdown: (event) => act.press(key, event),
      onclick: (event) => event.detail === 0 && act.press(key, event),
      oncontextmenu: (event) => event.preventDefault(),
    },
    src && picture(src),
    PADS[key] ?? key,
  );
}

export function endScreen() {
  return h(
    "div.end",
    {},
    picture("pig.svg"),
    h("h1", {}, "Thanks for playing!"),
    h("p", { role: "status" }, "The microphone is off. You can close this page."),
  );
}
