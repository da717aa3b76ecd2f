import type { Operation } from '../operation.ts';
import { exportAgents } from './export-agents.ts';
import { setup } from './setup.ts';

export const clientOperations: readonly Operation[] = [setup, exportAgents];
