import type { Operation } from '../operation.ts';
import { history } from './history.ts';
import { init } from './init.ts';
import { restore } from './restore.ts';

export const SAFETY_OPERATIONS: readonly Operation[] = [init, history, restore];
