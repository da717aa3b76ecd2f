import type { Operation } from '../operation.ts';
import { approve } from './approve.ts';
import { impact } from './impact.ts';
import { runbook } from './runbook.ts';
import { tidy } from './tidy.ts';
import { verify } from './verify.ts';

export const UPKEEP_OPERATIONS: readonly Operation[] = [impact, runbook, tidy, verify, approve];
