// The service worker. It keeps a whole release, and gives its page when the host gives none.
/// <reference lib="webworker" />

export {};

declare const self: ServiceWorkerGlobalScope;
/** The release's folder and the files in it, which www/site/seal.js fills in. */
declare const RELEASE: { folder: string; files: string[] };

/** How long the host may take over the page before the kept one is shown. */
const PATIENCE_MS = 4000;

const site = self.registration.scope;
/** The address of the folder names the release's cache too, and the lock that its open pages hold. */
const release = `${site}${RELEASE.folder}/`;
const isOurs = (address: string) => address.startsWith(`${site}release-`);

/** Fails, and leaves the last release in charge, unless it gets every file and the page that goes with them. */
async function keep() {
  const page = await (await fetch("index.html", { cache: "no-cache" })).text();
  if (!page.includes(RELEASE.folder)) throw new Error("the host has another release by now");
  const cache = await caches.open(release);
  await cache.addAll(RELEASE.files.map((file) => release + file));
  await cache.put(site, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await self.skipWaiting();
}

async function takeOver() {
  const { held = [] } = await navigator.locks.query();
  const wanted = [release, ...held.map((lock) => lock.name)];
  const unused = (await caches.keys()).filter((name) => isOurs(name) && !wanted.includes(name));
  await Promise.all([self.clients.claim(), ...unused.map((name) => caches.delete(name))]);
}

async function page(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const answer = await Promise.race([fresh, late]).catch(() => undefined);
  if (answer && answer.status < 500) return answer;
  return (await caches.match(site, { cacheName: release })) ?? fresh;
}

async function file(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(keep()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (request.mode === "navigate" && [site, `${site}index.html`].includes(address)) event.respondWith(page(request));
  else if (isOurs(address)) event.respondWith(file(request));
});
