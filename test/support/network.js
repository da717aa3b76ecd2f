import { homedir } from 'node:os';
import { join } from 'node:path';

/** The settings with which this machine reaches npm and the hub. */
export const NETWORK = {
  npm_config_userconfig: join(homedir(), '.npmrc'),
  npm_config_cache: join(homedir(), '.npm'),
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^(npm_config_reg|hf_|node_extra_ca|ssl_cert)|_proxy$/i.test(name)),
  ),
};
