import type { Verb } from "../verb.ts";
import { assertThat, include, set } from "./flow.ts";

/** In the order of the reference. */
export const BUILT_IN_VERBS: readonly Verb[] = [assertThat, set, include];
