import { setFlagsFromString } from 'node:v8';

/**
 * A server lives as long as its agent, often beside several others on a small machine. Left alone, V8 grows its heap
 * far past what a store needs; these settings save about a quarter of the memory, for no measurable time.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
}
