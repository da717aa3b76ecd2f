// The way back from Obsidian: `import` of a vault that `export obsidian` wrote.
import { dirname, join, relative } from 'node:path';
import fastGlob from 'fast-glob';
import { asText, listed } from '../../answers/lines.ts';
import { type Manifest, readManifest, saveManifest } from '../../exporters/obsidian/manifest.ts';
import { type EditedNote, exportedNotes, findEditedNotes } from '../../exporters/obsidian/read-back.ts';
import { exists } from '../../fs/disk.ts';
import type { ImportedRecord, ImportReport } from '../../importers/report.ts';
import type { OwnExports } from '../../importers/source.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { withoutTitle } from '../../markdown/sections.ts';
import { StoreError } from '../../model/errors.ts';
import { KEYS_BY_KIND } from '../../model/keys.ts';
import { EXPORT_MANIFEST } from '../../model/layout.ts';
import type { Decision, WorkRecord } from '../../model/records.ts';
import { isFolder, isInside, upwardFrom } from '../../store/place.ts';
import { parseDraft } from '../../store/write/record-files.ts';
import { findObjectionToAgent } from '../decisions/authority.ts';
import type { DecisionInput } from '../decisions/decision-keys.ts';
import { errorText } from '../dispatch.ts';
import type { Session } from '../session.ts';
import { editedText, readOnlyIn, refuseEarlyClosing, saveEdited } from './apply-edit.ts';
import { type ExportFolder, ownExports } from './own-exports.ts';
import { projectName, sourceOf } from './request.ts';

/** What became of one edited note. `source` is its path from the imported folder. */
export interface NoteOutcome {
  readonly source: string;
  readonly record: WorkRecord;
  readonly isChanged: boolean;
  /** Why the edit was not taken. The note and the record are then as they were. */
  readonly refusal?: string;
}

export interface VaultEdits {
  readonly outcomes: readonly NoteOutcome[];
  readonly exports: OwnExports;
}

/** Exports are looked for this many folders below the imported one. */
const MAX_EXPORT_DEPTH = 5;

/** `path` is a vault, a folder above or inside an export, or one note. */
export async function takeVaultEdits(session: Session, path: string, isDryRun: boolean): Promise<VaultEdits> {
  const own: ExportFolder[] = [];
  const outcomes: NoteOutcome[] = [];
  const root = isFolder(path) ? path : dirname(path);
  for (const folder of session.place.hasStore ? exportsAround(session, path) : []) {
    const manifest = readManifest(folder);
    if (!manifest) continue;
    const hasGlobal = [...manifest.files.keys()].some((each) => each.includes('/global-'));
    const source = { ...(await sourceOf(session, hasGlobal)), warn: () => undefined };
    const isOwn = manifest.project === projectName(session.place);
    const edited = findEditedNotes(source, folder, manifest, isOwn);
    if (isOwn) own.push({ folder, notes: exportedNotes(folder, manifest, edited) });
    const wanted = edited.filter((note) => isInside(path, join(folder, note.path)));
    for (const note of wanted) {
      const outcome = await takeEdit(session, note, manifest, isDryRun);
      outcomes.push({ source: relative(root, join(folder, note.path)), ...outcome });
    }
    if (!isDryRun && wanted.length > 0) saveManifest(folder, manifest);
  }
  return { outcomes, exports: ownExports(session, own) };
}

/** The importers pass over exported notes, so the report's entries for the edited ones are replaced. */
export function withNoteOutcomes(report: ImportReport, outcomes: readonly NoteOutcome[]): ImportReport {
  const records = outcomes.flatMap(({ source, record, isChanged, refusal }): ImportedRecord[] => {
    const status = record.kind === 'topic' ? {} : { status: record.status };
    return refusal
      ? []
      : [{ id: record.id, source, action: isChanged ? 'updated' : 'unchanged', title: record.title, ...status }];
  });
  const refused = outcomes.flatMap(({ source, refusal }) => (refusal ? { source, reason: refusal } : []));
  const others = report.skipped.filter((each) => !outcomes.some(({ source }) => source === each.source));
  return { ...report, records: [...records, ...report.records], skipped: [...refused, ...others] };
}

function exportsAround({ caller, place }: Session, path: string): string[] {
  const options = { cwd: path, deep: MAX_EXPORT_DEPTH, followSymbolicLinks: false, suppressErrors: true };
  const below = isFolder(path)
    ? fastGlob.sync(`**/${EXPORT_MANIFEST}`, { ...options, ignore: ['**/node_modules'] })
    : [];
  const above = upwardFrom(dirname(path)).find((folder) => exists(join(folder, EXPORT_MANIFEST)));
  const folders = [...below.map((manifest) => join(path, dirname(manifest))), ...(above ? [above] : [])];
  return folders.filter((folder) => caller === 'person' || isInside(place.checkout, folder));
}

async function takeEdit(
  session: Session,
  note: EditedNote,
  manifest: Manifest,
  isDryRun: boolean,
): Promise<Omit<NoteOutcome, 'source'>> {
  const { record } = note;
  try {
    const { text, edit } = note.read();
    const leftOut = readOnlyIn(record, edit);
    const file = session.workgraph.text(record.key);
    const edited = editedText(file, record, edit, leftOut);
    let changed = parseDraft(record.key, edited);
    if (edited !== file) {
      if (record.kind === 'decision') await getConsent(session, record, edited, isDryRun);
      refuseEarlyClosing(session, record, edited);
      if (!isDryRun) changed = await saveEdited(session, record, edited);
    }
    if (leftOut.length > 0)
      session.warn(`${note.path}: ctxstore itself sets ${listed(leftOut)}, so that edit was left out.`);
    // From now on the note counts as exported: the next export may update it, and the next edit is measured from it.
    manifest.files.set(note.exportedPath, [note.hash]);
    manifest.notes.set(note.exportedPath, text);
    return { record: changed, isChanged: edited !== file };
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    return { record, isChanged: false, refusal: errorText(error) };
  }
}

/** A note's editor is unknown, so its edit has only an agent's permissions. Anything more needs a person to confirm. */
async function getConsent(session: Session, old: Decision, edited: string, isDryRun: boolean): Promise<void> {
  const objection = findObjectionToAgent(session, inputFor(parseDraft(old.key, edited) as Decision, edited), old);
  if (objection === undefined) return;
  if (!isDryRun && (await session.terminal?.confirm(`\n${asText(edited)}\n${objection}`, `Change ${old.id} to this?`)))
    return;
  throw new StoreError(
    'refused',
    objection,
    `To be asked, run \`ctxstore import\` in a terminal. ${old.id} was left as it is.`,
  );
}

/** The arguments of `save_decision` that would give this decision. */
function inputFor(decision: Decision, file: string): DecisionInput {
  const { title, status, always, enforce = 'off' } = decision;
  const lists = KEYS_BY_KIND.decision.flatMap(({ name, property }) => {
    const value: unknown = Reflect.get(decision, property);
    return Array.isArray(value) ? [[name, value]] : [];
  });
  return { ...Object.fromEntries(lists), title, status, always, enforce, body: withoutTitle(bodyOf(file), title) };
}
