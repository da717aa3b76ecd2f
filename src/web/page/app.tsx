import type { JSX } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { FilesLeft, Revision, useConnection } from './data.ts';
import { onKeyDown } from './keyboard.ts';
import { Sidebar } from './parts/sidebar.tsx';
import { CurrentRoute, useLocationRoute, type ViewName } from './route.ts';
import { CurrentTheme, useTheme } from './theme.ts';
import { BoardView } from './views/board.tsx';
import { ContextView } from './views/context.tsx';
import { DecisionsView } from './views/decisions.tsx';
import { GraphView } from './views/graph.tsx';
import { ProblemsView } from './views/problems.tsx';
import { RecordPane } from './views/record.tsx';
import { SearchView } from './views/search.tsx';
import { TasksView } from './views/tasks.tsx';
import { TidyView } from './views/tidy.tsx';

const VIEWS: Record<ViewName, () => JSX.Element> = {
  tasks: TasksView,
  board: BoardView,
  decisions: DecisionsView,
  graph: GraphView,
  context: ContextView,
  problems: ProblemsView,
  tidy: TidyView,
  search: SearchView,
};

export function App(): JSX.Element {
  const route = useLocationRoute();
  const connection = useConnection();
  const [theme, toggleTheme] = useTheme();
  useLayoutEffect(() => {
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
  const View = VIEWS[route.view];
  return (
    <Revision.Provider value={connection.revision}>
      <CurrentRoute.Provider value={route}>
        <CurrentTheme.Provider value={theme}>
          <div class={route.open ? 'app has-record' : 'app'}>
            <Sidebar isLost={connection.isLost} onToggleTheme={toggleTheme} />
            <FilesLeft.Provider value={connection.filesLeft}>
              <View />
            </FilesLeft.Provider>
            {route.open && <RecordPane open={route.open} />}
          </div>
        </CurrentTheme.Provider>
      </CurrentRoute.Provider>
    </Revision.Provider>
  );
}
