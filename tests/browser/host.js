// A host that one test has to itself: it can publish a new release, go down, and tell what it has sent.
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { seal } from "../../www/site/seal.js";
import { test as base } from "./page.js";
import { staticServer } from "./serve.js";

const PATH = "/deep/down/";

class Host {
  /** Each file that was sent whole, in order. */
  sent = [];

  async start(folder) {
    cpSync("dist", folder, { recursive: true });
    this.folder = folder;
    this.server = staticServer(folder, PATH).prependListener("request", (request, response) => {
      const file = new URL(request.url, this.address).pathname.slice(PATH.length) || "index.html";
      response.on("finish", () => response.statusCode === 200 && this.sent.push(file));
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.address = `http://127.0.0.1:${this.server.address().port}${PATH}`;
  }

  get release() {
    return readdirSync(this.folder).find((name) => name.startsWith("release-"));
  }

  /** Replaces the release with one in which each of these scripts sets a global, `edition`. */
  async publish(edition, scripts) {
    const { folder, release } = this;
    renameSync(`${folder}/${release}`, `${folder}/release`);
    writeFileSync(`${folder}/index.html`, readFileSync(`${folder}/index.html`, "utf8").replaceAll(release, "release"));
    for (const script of scripts) appendFileSync(`${folder}/release/${script}`, `\nself.edition = ${edition};`);
    await seal(folder);
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  host: async ({}, use, info) => {
    const host = new Host();
    await host.start(info.outputPath("site"));
    await use(host);
    host.stop();
    rmSync(host.folder, { recursive: true });
  },
  baseURL: ({ host }, use) => use(host.address),
});
