import type { Result } from '../../../shared/problem.ts';

interface Question {
  answer: unknown;
  /** `Infinity` while it is being asked. */
  freshUntil: number;
}

/** Longer than it takes a window to ask again after it was told of a new answer. */
const FRESH_MS = 1500;
const MAX_QUESTIONS = 32;

/**
 * One machine's share of the answers that span all machines. It gives the latest that it has at once and asks behind
 * that, so a slow machine delays nothing.
 */
export class LatestAnswers {
  readonly #ask: (method: string, params: unknown) => Promise<Result<unknown>>;
  readonly #onNews: (method: string) => void;
  readonly #questions = new Map<string, Question>();

  constructor(ask: (method: string, params: unknown) => Promise<Result<unknown>>, onNews: (method: string) => void) {
    this.#ask = ask;
    this.#onNews = onNews;
  }

  /** Undefined until the machine has answered this question once. */
  get(method: string, params: unknown): unknown {
    const key = JSON.stringify([method, params]);
    const question = this.#questions.get(key) ?? { answer: undefined, freshUntil: 0 };
    this.#questions.delete(key);
    this.#questions.set(key, question);
    for (const old of [...this.#questions.keys()].slice(0, -MAX_QUESTIONS)) this.#questions.delete(old);
    if (performance.now() >= question.freshUntil) void this.#refresh(question, method, params);
    return question.answer;
  }

  /** Something has happened there, so the next question is asked again however soon it comes. */
  expire(): void {
    for (const question of this.#questions.values()) if (question.freshUntil < Infinity) question.freshUntil = 0;
  }

  clear(): void {
    this.#questions.clear();
  }

  async #refresh(question: Question, method: string, params: unknown): Promise<void> {
    question.freshUntil = Infinity;
    const result = await this.#ask(method, params);
    question.freshUntil = result.ok ? performance.now() + FRESH_MS : 0;
    if (!result.ok || JSON.stringify(result.value) === JSON.stringify(question.answer)) return;
    question.answer = result.value;
    this.#onNews(method);
  }
}
