// The service worker. It caches a whole release, and serves that release's page when the host does not answer.
/// <reference lib="webworker" />

export {};

declare const self: ServiceWorkerGlobalScope;
/** The release's folder and the files in it, which www/site/seal.js fills in. */
declare const RELEASE: { folder: string; files: string[] };

/** How long the host may take over the page before the cached one is shown. */
const HOST_TIMEOUT_MS = 4000;

const site = self.registration.scope;
/** The address of the release's folder. It is also the name of its cache, and of the lock that its open pages hold. */
const release = `${site}${RELEASE.folder}/`;
const isInRelease = (address: string) => address.startsWith(`${site}release-`);

/** Caches every file and the page that goes with them. If one is missing it fails, and the last release stays. */
async function cacheRelease() {
  const page = await (await fetch("index.html", { cache: "no-cache" })).text();
  if (!page.includes(RELEASE.folder)) throw new Error("the host has another release by now");
  const cache = await caches.open(release);
  await cache.addAll(RELEASE.files.map((file) => release + file));
  await cache.put(site, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await self.skipWaiting();
}

/** Takes control of the open pages, and deletes the caches of older releases that no page is using. */
async function takeOver() {
  const { held = [] } = await navigator.locks.query();
  const wanted = [release, ...held.map((lock) => lock.name)];
  const cacheNames = await caches.keys();
  const unused = cacheNames.filter((name) => isInRelease(name) && !wanted.includes(name));
  await Promise.all([self.clients.claim(), ...unused.map((name) => caches.delete(name))]);
}

/** Asks the host first, so that a new release is found. The cached page is used if the host is slow or down. */
async function servePage(request: Request): Promise<Response> {
  const fresh = fetch(request, { cache: "no-cache" });
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, HOST_TIMEOUT_MS));
  const answer = await Promise.race([fresh, timeout]).catch(() => undefined);
  if (answer && answer.status < 500) return answer;
  return (await caches.match(site, { cacheName: release })) ?? fresh;
}

/** Asks the cache first, because the files of a release never change. */
async function serveFile(request: Request): Promise<Response> {
  return (await caches.match(request, { ignoreVary: true })) ?? fetch(request);
}

self.addEventListener("install", (event) => event.waitUntil(cacheRelease()));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  const isPage = request.mode === "navigate" && [site, `${site}index.html`].includes(address);
  if (isPage) event.respondWith(servePage(request));
  else if (isInRelease(address)) event.respondWith(serveFile(request));
});
