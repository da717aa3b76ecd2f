import { importFolder } from './import-folder.ts';

export const importOperations = [importFolder];
