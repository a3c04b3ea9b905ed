// What this tab holds for the person who is signed in. It outlasts a lost session, and ends with the tab, with signing
// out, and when someone else signs in.
import { on } from "./dom.js";

const prefix = "own:";
const person = document.body.dataset.person;

/** Lists the keys that start with some text. */
export function keysFrom(start = "") {
  return Object.keys(sessionStorage)
    .filter((key) => key.startsWith(prefix + start))
    .map((key) => key.slice(prefix.length));
}

/** @param {string} key */
export const load = (key) => JSON.parse(sessionStorage.getItem(prefix + key) ?? "null");

/** @param {string} key */
export const remove = (key) => sessionStorage.removeItem(prefix + key);

/** Reports whether there was room. @param {string} key @param {unknown} value */
export function store(key, value) {
  try {
    sessionStorage.setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    remove(key);
    return false;
  }
}

if (person && load("person") !== person) {
  keysFrom().forEach(remove);
  store("person", person);
}

on("submit", "form[action='/sign-out']", () => keysFrom().forEach(remove));
