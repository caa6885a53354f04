// Which challenges this browser has passed.

const KEY = "chalknet.lessons";

/** @returns {string[]} */
export function passedLessons() {
  try {
    const { format, passed } = JSON.parse(localStorage.getItem(KEY) ?? "{}");
    return format === 1 && Array.isArray(passed) ? passed : [];
  } catch {
    return [];
  }
}

/** @param {string} name */
export function markPassed(name) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ format: 1, passed: [...new Set([...passedLessons(), name])] }));
  } catch {
    // Where storage is blocked, only a tick on the list is lost.
  }
}
