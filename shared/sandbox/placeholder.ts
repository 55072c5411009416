/** Placeholders are made read-only, which tells them from an empty file of the user's. */
export function looksLikePlaceholder(stats: { isFile: () => boolean; size: number; mode: number }): boolean {
  return stats.isFile() && stats.size === 0 && (stats.mode & 0o222) === 0;
}
