/** Every word on the pages comes from `[page]` in the hub's language file. */

/** @type {Record<string, any>} */
let words = {};

/** Keeps trying, since without its words the page cannot even say what is wrong. */
export async function loadWords() {
  while (!words.language) {
    try {
      words = await (await fetch("/words.json")).json();
    } catch {
      // The wait below is all that can be done about it.
    }
    if (!words.language) await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  document.documentElement.lang = words.language;
  document.title = t("title");
}

/**
 * The entry at a dotted key. Values are text, and are never expanded.
 * @param {string} key @param {Record<string, string | number>} values @returns {string}
 */
export function t(key, values = {}) {
  /** @type {any} */
  const entry = key.split(".").reduce((table, part) => table[part], words);
  /** @type {string} */
  const template = typeof entry === "string" ? entry : (values.count === 1 && entry.one) || entry.other;
  return template.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * The menu's rows of the hub's table of commands, which come with the words.
 * @returns {{type: string, place: string, topics?: string[], optional?: true, switch?: true}[]}
 */
export const commandRows = () => words.commands;

/** Such as "Ana, Ben, and Cy". @param {string[]} items @param {Intl.ListFormatType} [type] */
export const listing = (items, type) => new Intl.ListFormat(words.language, { type }).format(items);
