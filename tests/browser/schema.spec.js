// The JSON Schema, as an editor would use it.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import Ajv from "ajv";
import { parse } from "yaml";
import { BINARY, expect, PINNED, test } from "./page.js";

test("the schema takes every example and lesson, and catches slips", () => {
  const validate = new Ajv({ strict: false, validateFormats: false }).compile(JSON.parse(execFileSync(BINARY, ["schema"])));
  for (const folder of ["examples/scenarios", "www/lessons", "tests/frozen/v1"]) {
    for (const file of readdirSync(folder).filter((name) => name.endsWith(".yaml"))) {
      validate(parse(readFileSync(`${folder}/${file}`, "utf8"), { merge: true }));
      expect(validate.errors, `${folder}/${file}`).toBeNull();
    }
  }
  for (const [right, wrong] of [["canary", "canery"], ["count: 4", "count: many"], ["promote", "promot"]]) {
    expect(validate(parse(PINNED.replace(right, wrong))), wrong).toBe(false);
  }
});
