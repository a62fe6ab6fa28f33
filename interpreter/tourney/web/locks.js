// Locks that are shared among a browser's tabs.

// True once this tab holds the lock, which it then keeps until it closes.
export function hold(key, options) {
  return new Promise((held) => {
    const keep = (lock) => (held(Boolean(lock)), lock && new Promise(() => {}));
    navigator.locks.request(key, options, keep).catch(() => held(false));
  });
}
