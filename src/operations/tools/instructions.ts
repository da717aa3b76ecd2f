import { CLIENTS } from '../../clients/clients.ts';
import type { ToolProfile } from './definitions.ts';

/** Some clients show only the first 512 characters, so the first paragraph stands alone. */
const FULL = `ctxstore holds this project's tasks and decisions (rules that bind later work). Start a conversation with check_workgraph_updates: it gives the current task and where it stands. Before acting on a request, call get_context with the user's words, and the paths or command if known, then follow the decisions returned. When something is settled that should bind later work, call save_decision. Skip a call whose answer a hook has already given.

Work in small turns: create_tasks makes a task (T7), and with parent its turn-tasks (T7.1, T7.2). update_task with activate starts one, and returns its parent's goal, earlier handoffs and the decisions that apply. Record the Plan, findings and a Handoff with section and text. Close every task as done (with outcome), postponed or obsolete. Write logs, stages and checkpoints only when asked.

If a rule changes, save a new decision with supersedes; for an exception, use refines. If get_context misses a word the user uses, call add_synonyms. search_workgraph finds past work, and read_records reads it. People and other agents edit the same files: call check_workgraph_updates again after a pause.

In answers, [D12] starts a record and ! starts a warning. A proposed or rejected decision does not bind.`;

/** At most 250 characters, which is all that Codex shows before it lists the tools. */
const SHORT =
  "This project's tasks and decisions (rules). Unless a hook has given them, start with check_workgraph_updates and call get_context before each piece of work. Follow the decisions, unless proposed or rejected. Save lasting rules with save_decision.";

/** `clientName` is from the MCP handshake. */
export function instructionsFor(profile: ToolProfile, clientName?: string): string {
  const client = CLIENTS.find(({ mcpName }) => mcpName === clientName);
  return profile === 'lean' || client?.repeatsServerInstructions ? SHORT : FULL;
}
