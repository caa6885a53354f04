// What a class keeps in the browser. It is localStorage because a write must be done before it is spoken of.

const KEEP_FOR = 12 * 3600 * 1000;
const LED = "chalknet.led";

/** Storage may be blocked or full. @template T @param {() => T} use */
function safely(use) {
  try {
    return use();
  } catch {
    return null;
  }
}

/** Records of one kind, by the code of their class. @template {{format: 1, saved: number}} T @param {string} kind */
function shelf(kind) {
  const prefix = `chalknet.${kind}.`;
  /** @param {string} code @returns {T | null} */
  const read = (code) => {
    const record = safely(() => JSON.parse(localStorage.getItem(prefix + code) ?? ""));
    return record?.format === 1 && Date.now() - record.saved < KEEP_FOR ? record : null;
  };
  const remove = (/** @type {string} */ code) => safely(() => localStorage.removeItem(prefix + code));
  return {
    read,
    remove,
    /** Returns whether it was kept. @param {string} code @param {T} record */
    write: (code, record) =>
      safely(() => localStorage.setItem(prefix + code, JSON.stringify({ ...record, saved: Date.now() }))) !== null,
    /** Drops stale records, and returns the others, newest first. */
    tidy() {
      const names = safely(() => Object.keys(localStorage).filter((name) => name.startsWith(prefix))) ?? [];
      const codes = names.map((name) => name.slice(prefix.length));
      for (const code of codes) if (!read(code)) remove(code);
      return codes.flatMap((code) => read(code) ?? []).sort((a, b) => b.saved - a.saved);
    },
  };
}

export const ledgers = /** @type {ReturnType<typeof shelf<Live.Ledger>>} */ (shelf("class"));
export const pockets = /** @type {ReturnType<typeof shelf<Live.Pocket>>} */ (shelf("student"));

/** The code of the class that this tab leads. */
export const led = () => safely(() => sessionStorage.getItem(LED));

/** @param {string} code empty for none */
export const setLed = (code) => safely(() => sessionStorage.setItem(LED, code));

/** 128 random bits. Unlike `randomUUID`, this works over plain HTTP. */
export const randomKey = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
