import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { BINARY, expect, test } from "./page.js";
import { expectClean, EXPORTS, planted } from "./planted.js";

/** The status of a command, and all that it writes. */
function placeground(input, ...words) {
  const { status, stdout, stderr } = spawnSync(BINARY, words, { input, encoding: "utf8" });
  return { status, stdout, all: stdout + stderr };
}

const FORMATS = ["text", "json", "junit", "markdown"];

test("no command prints a secret of a jobspec, manifest or configuration", () => {
  const reports = [
    ["link", /replicas/],
    ["link --at 1.1", /replicas/],
    ...FORMATS.map((format) => [`check --runs 3 --shrink --format ${format}`, /MostAllocated/]),
    ...["text", "json", "csv"].flatMap((format) => [
      [`run --explain --format ${format}${format === "csv" ? " --at 1.1" : ""}`, /node1/],
      [`sweep --runs 3 --format ${format}`, /runs/],
      [`compare --policy kubernetes,nomad --runs 3 --format ${format}`, /nomad/],
    ]),
  ];
  for (const [command, meant] of reports) {
    const [verb, ...options] = command.split(" ");
    const { status, all } = placeground(planted(), verb, "-", ...options);
    expect(status, `${command}: ${all}`).toBe(verb === "check" ? 1 : 0);
    expectClean(all, meant);
  }
});

test("a mistake beside a secret is reported without it", () => {
  for (const [right, wrong] of [
    ['"hunter-image"\n', '"hunter-image\n'],
    ['owner = "hunter-meta"', 'owner = "hunter-meta" "hunter-more"'],
    ["local.dsn", '"hunter-env" + 1'],
    ["local.dsn", "tonumber(var.token)"],
    ['variable "token" {}', 'variable "token" { type = number }'],
    ['"hunter-secret"}', '"hunter-secret"'],
    ['"env":[{"name":"A","value":"hunter-env"}]', '"env":"hunter-env"'],
    ["keyData: hunter-key}", "keyData: hunter-key"],
  ]) {
    const text = planted((source) => source.replace(right, wrong));
    expect(text).not.toBe(planted());
    for (const words of [["link"], ...FORMATS.map((format) => ["check", "--runs", "1", "--format", format])]) {
      expectClean(placeground(text, ...words, "-").all, /line \d+|#v1/);
    }
  }
});

for (const [system, files] of Object.entries(EXPORTS)) {
  test(`no secret of an export is imported: ${system}`, () => {
    const folder = test.info().outputDir;
    mkdirSync(folder, { recursive: true });
    for (const [name, text] of Object.entries(files)) writeFileSync(`${folder}/${name}`, text);
    expect(new Set(Object.values(files).join().match(/hunter-\w+/g)).size).toBeGreaterThan(5);
    const { status, stdout, all } = placeground("", "import", folder);
    expect(status, all).toBe(0);
    expectClean(all, /nodes:/);
    expectClean(placeground(stdout, "link", "-").all, /"nodes"/);
  });
}
