import { randomBytes } from 'node:crypto';

/**
 * Identifies what one supervisor started, or one of its spawns. The supervisor is in the variable's name, not its
 * value, so a Tickwork started by an agent adds its own marker and leaves the outer one in place.
 */
export interface Marker {
  spawnerId: string;
  /** Null stands for every spawn of that supervisor. */
  serial: number | null;
}

/** Of a trusted program. No spawn has it, so no other's end takes this one for its own. */
export const TRUSTED_SERIAL = '0';

export function markerVariable(spawnerId: string): string {
  return `TICKWORK_SPAWN_${spawnerId}`;
}

export function carriesMarker(environment: string[], { spawnerId, serial }: Marker): boolean {
  const prefix = `${markerVariable(spawnerId)}=`;
  if (serial === null) return environment.some((entry) => entry.startsWith(prefix));
  return environment.includes(prefix + String(serial));
}

export function newSpawnerId(): string {
  return randomBytes(12).toString('hex').toUpperCase();
}
