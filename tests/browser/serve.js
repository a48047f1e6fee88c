// A plain static server. Run by itself, it serves dist/ at the address that it is given, sub-path and all.
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import sirv from "sirv";

/** Serves a folder under a path. */
export function staticServer(folder, path) {
  const files = sirv(folder, { dev: true, etag: true });
  return createServer((request, response) => {
    if (!request.url.startsWith(path)) return response.writeHead(404).end();
    request.url = request.url.slice(path.length - 1);
    files(request, response);
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const site = new URL(process.argv[2]);
  staticServer("dist", site.pathname).listen(Number(site.port), site.hostname);
}
