import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { hashBytes } from '../../fs/hash.ts';
import { decode } from '../../markdown/encoding.ts';
import { bare, fold } from '../../model/ids.ts';
import { EXPORT_ATTACHMENTS, folderOf } from '../../model/layout.ts';
import type { Kind, WorkRecord } from '../../model/records.ts';
import type { FileOf } from '../../store/workgraph.ts';
import { attachmentsOf, findReadable, indexOf, type Source } from '../contents.ts';
import { Names, safeName } from '../names.ts';
import { identityOf, type Page } from '../pages.ts';
import { type Targets, withVaultLinks } from './links.ts';
import type { Namesakes } from './namesakes.ts';
import { indexNote, type Naming, type Note, noteOf, outputNote } from './note.ts';

export interface VaultFile {
  /** Inside the vault: a name, after at most one folder. */
  readonly path: string;
  readonly hash: string;
  /** Attachments are read again when they are written, so that they are never all in memory. */
  readonly content: () => Uint8Array | string;
  /** The id of the record or topic that it belongs to. */
  readonly owner?: string;
  readonly note?: Note;
  /** For an attachment, its name in the task. */
  readonly attachment?: string;
}

interface Attachment extends FileOf<'attachment'> {
  /** Inside the export. */
  readonly path: string;
}

const FOLDERS: Readonly<Record<Kind, string>> = { task: 'Tasks', decision: 'Decisions', topic: 'Topics' };
const INDEX_NAME = 'Workgraph';

/** For text that is no record. An export of the records leaves it alone. */
export const OUTPUT_FOLDER = 'Output';
export const VAULT_FOLDERS: readonly string[] = [...Object.values(FOLDERS), EXPORT_ATTACHMENTS, OUTPUT_FOLDER];

/** Every file of the export. Names are unique across its folders, so that a link seldom needs a path. */
export function vaultOf(source: Source, namesakes: Namesakes): VaultFile[] {
  const { pages, workgraph } = source;
  const names = new Names();
  const indexName = names.claim(INDEX_NAME, '');
  const noteNames = new Map(pages.all.map((page) => [page, names.claim(wantedName(page), identityOf(page), '.md')]));
  const pathOf = (page: Page): string => `${FOLDERS[page.kind]}/${noteNames.get(page)}`;
  const nameOf = (page: Page): string => namesakes.linkTo(pathOf(page));
  const attachments = new Map(
    pages.all.map((page) => [page, nameAttachments(source, page, posix.basename(pathOf(page), '.md'), names)]),
  );
  const byKey = new Map([...attachments.values()].flat().map((file) => [fold(file.key), namesakes.linkTo(file.path)]));

  const targetsFrom = (page: Page, record: WorkRecord, key: string): Targets => {
    const findFile = (folder: string, path: string): string | undefined => byKey.get(fold(posix.join(folder, path)));
    const findNote = (link: string): string | undefined => {
      const linked = pages.findLinked(record, link, key);
      return linked && nameOf(linked);
    };
    return {
      findNamed: (name) =>
        name === ''
          ? (byKey.get(fold(key)) ?? nameOf(page))
          : (findNote(`[[${name}]]`) ?? findFile(`${folderOf(record.key)}/files`, name.replace(/^files\//, ''))),
      findAtPath: (path) => findNote(`[](<${path}>)`) ?? findFile(folderOf(key), unescapeUrl(path.replace(/#.*/, ''))),
    };
  };

  const filesOf = (page: Page): VaultFile[] => {
    const { record } = page;
    const own = attachments.get(page) ?? [];
    const relink = (text: string, key = record?.key): string =>
      record && key ? withVaultLinks(text, targetsFrom(page, record, key)) : text;
    const naming: Naming = { nameOf, relink, attachments: own.map((file) => [namesakes.linkTo(file.path), file.name]) };
    const copies = own.map(({ key, path, name }) => ({
      attachment: name,
      ...vaultFile(path, () => {
        const bytes = workgraph.bytes(key);
        // Obsidian takes a markdown file for a note, and follows its links.
        const text = /\.md$/i.test(path) ? findText(bytes) : undefined;
        return text ? relink(text, key) : bytes;
      }),
    }));
    const note = noteOf(source, page, naming);
    return [{ ...vaultFile(pathOf(page), () => note.text), note }, ...copies].map((file) => ({
      ...file,
      owner: page.id,
    }));
  };

  const index = indexNote(indexOf(pages), nameOf);
  return [...pages.all.flatMap(filesOf), vaultFile(`${indexName}.md`, () => index)];
}

export function outputFile({ title, text }: { title: string; text: string }): VaultFile {
  return vaultFile(`${OUTPUT_FOLDER}/${safeName(title)}.md`, () => outputNote(title, text));
}

/** A decision keeps the name that its file has in the store, which a new title does not change. */
function wantedName({ id, record }: Page): string {
  if (record?.kind !== 'decision') return id;
  return (record.scope === 'global' ? 'global-' : '') + posix.parse(bare(record.key)).name;
}

function nameAttachments(source: Source, page: Page, taskName: string, names: Names): Attachment[] {
  return attachmentsOf(source, page)
    .filter(({ key }) => findReadable(source, () => source.workgraph.bytes(key)))
    .map((file) => {
      const extension = /\.[a-z\d]{1,12}$/i.exec(file.name)?.[0] ?? '';
      const stem = file.name.slice(0, file.name.length - extension.length);
      return { ...file, path: `${EXPORT_ATTACHMENTS}/${names.claim(`${taskName}-${stem}`, file.key, extension)}` };
    });
}

function vaultFile(path: string, content: VaultFile['content']): VaultFile {
  return { path, hash: hashBytes(content()), content };
}

function findText(bytes: Uint8Array): string | undefined {
  try {
    return decode(bytes).text;
  } catch {
    return undefined;
  }
}
