import { SerializeAddon } from '@xterm/addon-serialize';
import { Terminal } from '@xterm/headless';
import { SCROLLBACK_LINES, type TerminalScreen } from '../../../shared/api/terminal.ts';

/** The cursor's visibility and the mouse's encoding, which the serializer leaves out. */
const UNSAVED_MODES = new Set([25, 1006]);

/** What a terminal shows, kept here so that a window can be closed or reloaded and come back to it. */
export class Screen {
  readonly #terminal: Terminal;
  readonly #serializer = new SerializeAddon();
  readonly #modes = new Map<number, string>();
  readonly #onDrawn: (text: string, offset: number) => void;
  #offset = 0;

  constructor(columns: number, rows: number, onDrawn: (text: string, offset: number) => void) {
    this.#onDrawn = onDrawn;
    this.#terminal = new Terminal({ cols: columns, rows, scrollback: SCROLLBACK_LINES, allowProposedApi: true });
    this.#terminal.loadAddon(this.#serializer);
    for (const final of ['h', 'l']) {
      this.#terminal.parser.registerCsiHandler({ prefix: '?', final }, (modes) => {
        for (const mode of modes.flat())
          if (UNSAVED_MODES.has(mode)) this.#modes.set(mode, `\x1b[?${String(mode)}${final}`);
        return false;
      });
    }
  }

  write(text: string): void {
    this.#terminal.write(text, () => {
      this.#onDrawn(text, this.#offset);
      this.#offset += text.length;
    });
  }

  resize(columns: number, rows: number): void {
    this.#terminal.resize(columns, rows);
  }

  read(): TerminalScreen {
    const text = this.#serializer.serialize() + [...this.#modes.values()].join('');
    return { text, columns: this.#terminal.cols, rows: this.#terminal.rows, offset: this.#offset };
  }

  /** Gives the last lines that hold anything, as plain text. */
  async close(lineCount: number): Promise<string> {
    await new Promise<void>((resolve) => this.#terminal.write('', resolve));
    const { active } = this.#terminal.buffer;
    const lines = Array.from({ length: active.length }, (_, row) => active.getLine(row)?.translateToString().trim());
    this.#terminal.dispose();
    return lines.filter(Boolean).slice(-lineCount).join(' ');
  }
}
