// Builds on install. In a global install from a git URL, npm runs this without having installed the clone's packages.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const { npm_config_global: isGlobal, npm_config_install_links: installsLinks } = process.env;
if (isGlobal === 'true' && installsLinks !== 'true' && process.cwd().includes('git-clone')) {
  console.error('npm would link the command to a clone that it then deletes. Install again with --install-links.');
  process.exit(1);
}

if (!existsSync('node_modules/esbuild')) {
  const local = [
    '--global=false',
    '--dry-run=false',
    '--prefix',
    '.',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync('npm', ['ci', ...local], { stdio: ['ignore', 'ignore', 'inherit'] });
}
await import('./build.js');
