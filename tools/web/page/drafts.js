// Unsaved text, kept by the browser in case the tab or the server dies. Each editor has a key of its
// own and holds a lock on it, so a draft with no lock has lost its editor.

/** @typedef {{text: string, version: string, time: number}} Unsaved */

/**
 * The path has the token in it. So the tab of an earlier server, which can never save, holds nothing.
 * @param {string} key
 */
const lockOf = (key) => location.pathname + key;

export class Draft {
  /** @param {string} path of the file */
  constructor(path) {
    this.prefix = `draft:${path}:`;
    this.key = this.prefix + crypto.randomUUID();
    this.release = () => {};
    const released = new Promise((resolve) => {
      this.release = () => resolve(undefined);
    });
    navigator.locks.request(lockOf(this.key), () => released);
  }

  /**
   * @param {string} text
   * @param {string} version that it was edited from
   */
  keep(text, version) {
    localStorage.setItem(this.key, JSON.stringify({ text, version, time: Date.now() }));
  }

  drop() {
    localStorage.removeItem(this.key);
  }

  /**
   * Those of the same file that no editor has, the newest first.
   * @returns {Promise<(Unsaved & {key: string})[]>}
   */
  async orphans() {
    const { held = [], pending = [] } = await navigator.locks.query();
    const locked = [...held, ...pending].map((lock) => lock.name);
    return Object.keys(localStorage)
      .filter(
        (key) => key.startsWith(this.prefix) && key !== this.key && !locked.includes(lockOf(key)),
      )
      .map((key) => ({ key, ...JSON.parse(localStorage[key]) }))
      .sort((a, b) => b.time - a.time);
  }
}
