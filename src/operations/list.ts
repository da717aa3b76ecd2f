import { clientOperations } from './clients/list.ts';
import { getContext } from './context/get-context.ts';
import { saveDecision } from './decisions/save-decision.ts';
import { DIAGNOSIS_OPERATIONS } from './diagnosis/list.ts';
import { doctor } from './doctor/doctor.ts';
import { EXPORT_OPERATIONS } from './export/list.ts';
import { importOperations } from './import/list.ts';
import type { Operation } from './operation.ts';
import { readRecords } from './records/read-records.ts';
import { removeRecord } from './records/remove-record.ts';
import { searchWorkgraph } from './records/search-workgraph.ts';
import { SAFETY_OPERATIONS } from './safety/list.ts';
import { createTasks } from './tasks/create-tasks.ts';
import { updateTask } from './tasks/update-task.ts';
import { TEAM_OPERATIONS } from './team/list.ts';
import { THINKING_OPERATIONS } from './thinking/list.ts';
import { addSynonyms } from './topics/add-synonyms.ts';
import { saveTopic } from './topics/save-topic.ts';
import { checkUpdates } from './updates/check-updates.ts';
import { UPKEEP_OPERATIONS } from './upkeep/list.ts';

/** Every operation, in the order in which tools and commands are listed. */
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
  ...importOperations,
  ...SAFETY_OPERATIONS,
  ...clientOperations,
  ...EXPORT_OPERATIONS,
  doctor,
  ...UPKEEP_OPERATIONS,
  ...THINKING_OPERATIONS,
  ...DIAGNOSIS_OPERATIONS,
  ...TEAM_OPERATIONS,
];
