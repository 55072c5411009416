/** `node:sqlite` binds numbered parameters such as `?1` only from 22.20 and 24.7 on, and in no Node 23. */
export function runsCore(nodeVersion) {
  const [major, minor] = nodeVersion.split('.').map(Number);
  return major > 24 || (major === 24 && minor >= 7) || (major === 22 && minor >= 20);
}
