// All that the page keeps for itself: things shown for a moment, and which dialog is open.

export const moments = new Map();
export const changes = new EventTarget();
const timers = new Map();

export function showFor(duration, key, value) {
  clearTimeout(timers.get(key));
  moments.set(key, value);
  if (duration !== Infinity) timers.set(key, setTimeout(hide, duration * 1000, key));
  changes.dispatchEvent(new Event("change"));
}

function hide(key) {
  if (moments.delete(key)) changes.dispatchEvent(new Event("change"));
}

export const openDialog = (which) => showFor(Infinity, "dialog", which);
export const closeDialog = () => hide("dialog");

const NOTICE = "notice ";
// A click can bring a refusal itself, by leaving a field, and must not then take it away unread.
const GLANCE_MS = 2000;
export const showNotice = (text) => showFor(6 + text.length / 12, NOTICE + text, { text, at: Date.now() });
export const dropNotices = (texts) => texts.forEach((text) => moments.delete(NOTICE + text));
const shownNotices = () => [...moments].filter(([key]) => key.startsWith(NOTICE));
export const notices = () => shownNotices().map(([, { text }]) => text);
export const hideSeenNotices = () =>
  shownNotices().forEach(([key, { at }]) => Date.now() - at > GLANCE_MS && hide(key));
