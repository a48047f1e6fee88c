// A plain static server for dist/, at the address that it is given, sub-path and all.
import { createServer } from "node:http";
import sirv from "sirv";

const site = new URL(process.argv[2]);
const files = sirv("dist", { dev: true });

createServer((request, response) => {
  if (!request.url.startsWith(site.pathname)) return response.writeHead(404).end();
  request.url = request.url.slice(site.pathname.length - 1);
  files(request, response);
}).listen(Number(site.port), site.hostname);
