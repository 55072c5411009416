import type { InlineKeyboardMarkup, MessageEntity } from 'grammy/types';
import { oneLine } from '../../../../shared/format.ts';

/**
 * One line, or one block. Telegram finds mentions, links and commands in plain text but not in code, so all that an
 * agent may have written is `quoted`.
 */
export type Part = string | { strong: string } | { quoted: string };

export interface Button {
  label: string;
  /** At most 64 bytes. */
  data: string;
}

/** A message of the bot's. */
export interface Note {
  parts: Part[];
  /** In rows. */
  buttons?: Button[][];
}

interface NoteParams {
  text: string;
  entities: MessageEntity[];
  reply_markup: InlineKeyboardMarkup;
  link_preview_options: { is_disabled: true };
}

const MAX_LABEL_LENGTH = 60;

export function textOf(part: Part): string {
  return typeof part === 'string' ? part : 'strong' in part ? part.strong : part.quoted;
}

/** With entities in place of markup, nothing needs escaping. */
export function toParams({ parts, buttons = [] }: Note): NoteParams {
  const entities: MessageEntity[] = [];
  let text = '';
  for (const part of parts) {
    const piece = textOf(part).toWellFormed();
    if (piece === '') continue;
    if (text !== '') text += '\n';
    if (typeof part !== 'string')
      entities.push({ type: 'strong' in part ? 'bold' : 'pre', offset: text.length, length: piece.length });
    text += piece;
  }
  const rows = buttons.map((row) =>
    row.map(({ label, data }) => ({ text: oneLine(label, MAX_LABEL_LENGTH).toWellFormed(), callback_data: data })),
  );
  return { text, entities, reply_markup: { inline_keyboard: rows }, link_preview_options: { is_disabled: true } };
}
