// The one line to the game: JSON both ways, and back by itself after a break.

const RETRY_MS = 1000;
let socket;

export const requests = new EventTarget();

export function connect(receive) {
  socket = new WebSocket(`ws://${location.host}/socket`);
  let goodbye = false;
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    goodbye = message.kind === "closed";
    receive(message);
  };
  socket.onclose = () => {
    if (goodbye) return;
    receive({ kind: "lost" });
    setTimeout(connect, RETRY_MS, receive);
  };
}

export function send(action, details = {}) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify({ action, ...details }));
  requests.dispatchEvent(new Event("sent"));
}

// A browser may keep a page that was left, for its Back button. The game must know that it has gone.
addEventListener("pagehide", () => socket.close());
