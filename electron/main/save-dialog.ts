import path from 'node:path';
import { app, dialog, type FileFilter } from 'electron';
import { fail, type Failure, messageOf } from '../../shared/problem.ts';

/** What one system or another refuses in a file's name. */
const FORBIDDEN = /[\\/:*?"<>|]/g;

/** Null when the person cancels. */
export async function askWhereToSave(title: string, fileName: string, filter: FileFilter): Promise<string | null> {
  const { canceled, filePath } = await dialog.showSaveDialog({
    title,
    defaultPath: path.join(app.getPath('home'), fileName.replaceAll(FORBIDDEN, '-')),
    filters: [filter],
    properties: ['showOverwriteConfirmation'],
  });
  return canceled ? null : filePath;
}

export function unwritable(filePath: string, error: unknown): Failure {
  return fail('unwritable', `${filePath} cannot be written (${messageOf(error)}).`, 'Choose another place.');
}
