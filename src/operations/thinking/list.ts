import type { Operation } from '../operation.ts';
import { think } from './think.ts';

export const THINKING_OPERATIONS: readonly Operation[] = [think];
