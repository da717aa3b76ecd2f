import type { Operation } from '../operation.ts';
import { brief } from './brief.ts';
import { report } from './report.ts';
import { wait } from './wait.ts';

export const TEAM_OPERATIONS: readonly Operation[] = [brief, report, wait];
