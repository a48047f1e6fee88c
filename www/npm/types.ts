export interface Overrides {
  seed?: number;
  /** A preset to use in place of the scenario's. */
  policy?: string;
  /** Options of the policy, by dotted key: `{ "preemption.service": true }`. */
  set?: Record<string, unknown>;
}

export interface RunOptions extends Overrides {
  /** Gives each placement its `candidates` and `rejected`. */
  explain?: boolean;
}

export interface CheckOptions extends Overrides {
  /** How many seeds to try, counting up from the scenario's. */
  runs?: number;
}

export interface SweepOptions extends CheckOptions {
  /** Follows every path that chance can take. It is refused where there are too many. */
  exact?: boolean;
  /** Counts only this job. */
  job?: string;
  /** Counts by this label's values, in place of nodes. */
  over?: string;
}

export interface LinkOptions extends Overrides {
  /** The placement to select, as `STEP.PLACEMENT`, both from 1. */
  at?: string;
  /** The address of the playground that the link opens in. */
  site?: string;
}

export interface Run {
  warnings: string[];
  /** The state before the first step: that of an imported cluster, or else empty. */
  start: Pick<Step, "running" | "pending">;
  steps: Step[];
}

interface Work {
  job: string;
  group: string;
}

export interface Step {
  placements: Placement[];
  stops: (Work & { version: number; node: string; reason: string })[];
  /** The whole state after the step. */
  running: (Work & { version: number; node: string; count: number })[];
  pending: (Work & { count: number })[];
  /** For an `expect`. `broken` has the keys that did not hold. */
  expect?: { held: boolean; text: string; broken: string[] };
}

export interface Placement extends Work {
  version: number;
  index: number;
  canary: boolean;
  cpu: number;
  memory: number;
  /** `null` if it found none. */
  node: string | null;
  pinned: boolean;
  /** How many nodes the search looked at. */
  examined: number;
  candidates?: { node: string; sampled: boolean; final: number; scores: Record<string, number> }[];
  rejected?: { node: string; filter: string; reason: string }[];
}

export interface Summary {
  placed: number;
  running: number;
  pending: number;
}

export interface Odds {
  /** Absent where the chances are exact, as are an outcome's `runs`, `seed` and `interval`. */
  runs?: number;
  /** The likeliest first. */
  outcomes: Outcome[];
  expectations: Expectation[];
}

export interface Outcome {
  /** It is empty for runs that cannot finish. */
  layout: number[];
  unfinished?: Halt;
  chance: number;
  runs?: number;
  seed?: number;
  interval?: [number, number];
}

/** A step that a run could not take, such as a `promote` whose canary found no room. */
export interface Halt {
  /** From 1. */
  step: number;
  reason: string;
}

export interface Expectation {
  /** From 1. */
  step: number;
  /** How often it held, and how often it must. */
  chance: number;
  needs: number;
  held: boolean;
  /** In how many runs it broke, and how many ended before it. */
  broken: number;
  unreached: number;
  /** The lowest seed that broke it or, if none did, the lowest that did not reach it. */
  seed: number | null;
  text: string;
}

export interface Checked {
  /** Whether every run finished, and every expectation held as often as it must. */
  held: boolean;
  runs: number;
  expectations: Expectation[];
  /** For each step that some runs could not take: how many, and the lowest of their seeds. */
  unfinished: (Halt & { runs: number; seed: number })[];
}
