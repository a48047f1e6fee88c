import { call, start } from "#engine";
import type * as types from "./types.js";

export type * from "./types.js";

type Some<Keys extends keyof types.Options> = Partial<Pick<types.Options, Keys>>;

/** What every call can change in a scenario before it runs. */
export type Overrides = Some<"seed" | "policy" | "set">;
export type RunOptions = Overrides & Some<"explain">;
export type CheckOptions = Overrides & Some<"runs">;
export type SweepOptions = CheckOptions & Some<"exact" | "job" | "over">;
export type LinkOptions = Overrides & Some<"at" | "site">;

/** A scenario that cannot be read or run. `line` and `column` count from 1. */
export class ScenarioError extends Error {
  override readonly name = "ScenarioError";

  constructor(
    message: string,
    readonly line?: number,
    readonly column?: number,
  ) {
    super(message);
  }
}

type Answer<T> = { ok: T } | { problem: { message: string; line: number | null; column: number | null } };

let started: Promise<unknown> | undefined;

async function ask<T>(command: string, scenario: string, options: object): Promise<T> {
  if (typeof scenario !== "string") throw new TypeError("A scenario is its text, or a share link.");
  await (started ??= start());
  const answer = JSON.parse(call(command, scenario, JSON.stringify(options))) as Answer<T>;
  if ("ok" in answer) return answer.ok;
  const { message, line, column } = answer.problem;
  throw new ScenarioError(message, line ?? undefined, column ?? undefined);
}

/** What `placeground run --format json` prints. A scenario is YAML or JSON text, or a share link. */
export function run(scenario: string, options: RunOptions = {}): Promise<types.Run> {
  return ask("run", scenario, options);
}

/** What `placeground run --summary --format json` prints. */
export function summary(scenario: string, options: Overrides = {}): Promise<types.Summary> {
  return ask("summary", scenario, options);
}

/** What `placeground sweep --format json` prints. */
export function sweep(scenario: string, options: SweepOptions = {}): Promise<types.Odds> {
  return ask("sweep", scenario, options);
}

/** Whether every `expect` holds. */
export function check(scenario: string, options: CheckOptions = {}): Promise<types.Checked> {
  return ask("check", scenario, options);
}

/** A share link. Whatever in a jobspec or manifest has no bearing on placement is left out of it. */
export function link(scenario: string, options: LinkOptions = {}): Promise<string> {
  return ask("link", scenario, options);
}

/** The scenario in a share link, as YAML, and the placement that it selects. */
export function openLink(link: string): Promise<types.OpenedLink> {
  return ask("open", link, {});
}
