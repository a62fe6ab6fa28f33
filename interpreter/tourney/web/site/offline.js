// The service worker. It stores the whole site in one go, and then answers every request from that.
// The build puts VERSION and SIZES above this.

const PREFIX = `tourney ${registration.scope} `;
const CACHE = PREFIX + VERSION;
const TYPES = { js: "text/javascript", mjs: "text/javascript", wasm: "application/wasm" };

async function store() {
  const [cache, news] = [await caches.open(CACHE), new BroadcastChannel(registration.scope)];
  const total = Object.values(SIZES).reduce((sum, size) => sum + size);
  let done = 0;
  const counting = () =>
    new TransformStream({
      transform(chunk, out) {
        news.postMessage((done += chunk.length) / total);
        out.enqueue(chunk);
      },
    });
  await Promise.all(
    Object.keys(SIZES).map(async (name) => {
      // A plain file server compresses nothing, so the build has compressed these.
      const packed = name.startsWith("runtime/") && !name.endsWith(".zip");
      const response = await fetch(packed ? `${name}.gz` : name, { cache: "no-cache" });
      if (!response.ok) throw new Error(`${name}: ${response.status}`);
      const body = packed ? response.body.pipeThrough(new DecompressionStream("gzip")) : response.body;
      const headers = { "Content-Type": TYPES[name.split(".").at(-1)] ?? response.headers.get("Content-Type") };
      await cache.put(name, new Response(body.pipeThrough(counting()), { headers }));
    }),
  );
}

async function takeOver() {
  for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await clients.claim();
}

async function answer(request) {
  const address = request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  return (await caches.match(address, { cacheName: CACHE })) ?? fetch(request);
}

// A newer version takes over only when every tab of the older has closed.
addEventListener("install", (event) => event.waitUntil(store()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
