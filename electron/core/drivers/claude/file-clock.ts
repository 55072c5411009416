/** How far a file's time may lag behind the write. Some file systems keep times only to two seconds. */
export const FILE_CLOCK_SLACK_MS = 2000;
