import { basename } from 'node:path';
import { isClosed } from '../../model/records.ts';
import type { Session } from '../../operations/session.ts';
import { hostName } from '../../store/host.ts';
import { hostFiles } from '../../store/hosts/entries.ts';
import { otherHostsWork } from '../../store/hosts/now.ts';
import { storeFolder } from '../../store/place.ts';
import type { HostActivity, Overview } from '../shapes.ts';
import { Items } from './items.ts';

export function overview(session: Session): Overview {
  const { graph, place } = session;
  return {
    project: basename(place.root),
    tasks: graph.all('task').length,
    decisions: graph.all('decision').length,
    hosts: hostActivities(session),
    links: session.workgraph.links.map(({ name, state, target }) => ({
      name,
      path: state === 'host-wide' ? storeFolder(place, 'global') : target?.path,
      isMissing: state === 'missing',
    })),
  };
}

/** This host, those with a task under way, then the idle ones. */
function hostActivities(session: Session): HostActivity[] {
  const items = new Items(session);
  const current = session.currentTask();
  const task = current && !isClosed(current.status) ? items.of(current) : undefined;
  const known: HostActivity[] = [
    { host: hostName(session.place), isHere: true, task },
    ...otherHostsWork(session.workgraph).map(({ host, task: id, title, time }) => {
      const item = items.named(id);
      // The task's file may not have arrived yet, or its id may be held here by another host's task.
      return { host, isHere: false, task: item.title === title ? item : { ref: id, id, title }, since: time };
    }),
  ];
  const idle = hostFiles(session.place, 'project', 'now').filter(({ host }) =>
    known.every((each) => each.host !== host),
  );
  return [...known, ...idle.map(({ host }) => ({ host, isHere: false }))];
}
