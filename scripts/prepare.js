// Builds on install. In a global install from a git URL, npm runs this without having installed the clone's packages.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  const local = ['--global=false', '--prefix', '.', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'];
  execFileSync('npm', ['ci', ...local], { stdio: ['ignore', 'ignore', 'inherit'] });
}
await import('./build.js');
