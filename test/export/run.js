import { dispatch } from '../../src/operations/dispatch.ts';
import { OpenStore } from '../../src/operations/open-store.ts';
import { Session } from '../../src/operations/session.ts';
import { ALL_OPERATIONS } from '../../src/toolsets/registry.ts';

/** Runs an export as its command does, but in this process. */
export async function run(project, name, input = {}) {
  const store = new OpenStore({ cwd: project.root, env: project.env });
  const operation = ALL_OPERATIONS.find((each) => each.name === name);
  try {
    return await dispatch(operation, input, new Session(store, { caller: 'person' }));
  } finally {
    store.close();
  }
}
