import { exportAgents } from './clients/export-agents.ts';
import { setup } from './clients/setup.ts';
import { getContext } from './context/get-context.ts';
import { saveDecision } from './decisions/save-decision.ts';
import { doctor } from './doctor/doctor.ts';
import { exportMediawiki } from './export/mediawiki.ts';
import { exportMermaid } from './export/mermaid.ts';
import { exportObsidian } from './export/obsidian.ts';
import { history } from './history/history.ts';
import { resolve } from './history/resolve.ts';
import { restore } from './history/restore.ts';
import { importFolder } from './import/import-folder.ts';
import { init } from './init.ts';
import { link } from './links/link.ts';
import { moveDecision } from './links/move-decision.ts';
import { modelCondense } from './models/condense.ts';
import { modelIndex, modelInstall, modelRemove, modelStatus, modelUse } from './models/manage.ts';
import { modelSuggest } from './models/suggest.ts';
import type { Operation } from './operation.ts';
import { projects } from './projects/projects.ts';
import { readRecords } from './records/read-records.ts';
import { removeRecord } from './records/remove-record.ts';
import { searchWorkgraph } from './records/search-workgraph.ts';
import { createTasks } from './tasks/create-tasks.ts';
import { updateTask } from './tasks/update-task.ts';
import { tidy } from './tidy/tidy.ts';
import { addSynonyms } from './topics/add-synonyms.ts';
import { saveTopic } from './topics/save-topic.ts';
import { checkUpdates } from './updates/check-updates.ts';
import { approve } from './upkeep/approve.ts';
import { check } from './upkeep/check.ts';
import { impact } from './upkeep/impact.ts';
import { runbook } from './upkeep/runbook.ts';
import { verify } from './upkeep/verify.ts';
import { wikiPull, wikiPush } from './wiki/wiki.ts';

/** The core operations, in the order in which tools and commands are listed. */
export const OPERATIONS: readonly Operation[] = [
  checkUpdates,
  getContext,
  searchWorkgraph,
  readRecords,
  createTasks,
  updateTask,
  saveDecision,
  saveTopic,
  addSynonyms,
  removeRecord,
  importFolder,
  init,
  link,
  moveDecision,
  projects,
  history,
  restore,
  resolve,
  setup,
  exportAgents,
  exportObsidian,
  exportMediawiki,
  exportMermaid,
  wikiPush,
  wikiPull,
  doctor,
  impact,
  runbook,
  tidy,
  check,
  verify,
  approve,
  modelInstall,
  modelUse,
  modelIndex,
  modelStatus,
  modelRemove,
  modelSuggest,
  modelCondense,
];
