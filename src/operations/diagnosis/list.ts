import type { Operation } from '../operation.ts';
import { investigate } from './investigate.ts';
import { triage } from './triage.ts';

export const DIAGNOSIS_OPERATIONS: readonly Operation[] = [triage, investigate];
