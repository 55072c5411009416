/** The AppImage that this app runs from, or null. The variables alone may be those of a terminal that is one itself. */
export function appImageFile({ env, execPath }: Pick<NodeJS.Process, 'env' | 'execPath'>): string | null {
  return env.APPIMAGE && env.APPDIR && execPath.startsWith(`${env.APPDIR}/`) ? env.APPIMAGE : null;
}
