// These functions run in the page, so each can use only its arguments.

/** The wall-clock time at which the page as it is now reached the screen. */
export function framePresented(): Promise<number> {
  const mark = document.createElement('span');
  mark.setAttribute('elementtiming', 'frame');
  mark.style.cssText = 'position: fixed; left: 0; bottom: 0; z-index: 99; contain: content';
  mark.textContent = '.';
  document.body.append(mark);
  return new Promise((resolve) => {
    const observer = new PerformanceObserver((list) => {
      const entry = list.getEntries().find(({ element }) => element === mark);
      if (!entry) return;
      observer.disconnect();
      mark.remove();
      resolve(performance.timeOrigin + entry.renderTime);
    });
    observer.observe({ type: 'element' });
  });
}

/** Acts, and gives the times of that and of the first frame on the screen for which `isShown` holds. */
export function actAndAwait(presented, act, isShown, subject) {
  const TIMEOUT_MS = 30_000;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`Never: ${isShown.name} ${JSON.stringify(subject)}`)), TIMEOUT_MS);
    const actedAtMs = performance.timeOrigin + performance.now();
    act(subject);
    requestAnimationFrame(async function look() {
      if (!isShown(subject)) return requestAnimationFrame(look);
      resolve({ actedAtMs, shownAtMs: await presented() });
      clearTimeout(timer);
    });
  });
}

export function nothing() {}

export function clickInSidebar({ name }) {
  const labels = [...document.querySelectorAll('nav button > span')];
  labels.find((label) => label.textContent === name).parentElement.click();
}

/** Every agent's row has its last work and its strip of ticks. */
export function showsAllAgents({ agents }) {
  const rows = [...document.querySelectorAll('main li:has([role=toolbar] button)')];
  return rows.filter((row) => row.querySelector(':not([role=toolbar]) > button[title]')).length >= agents;
}

/** The agent's name, its strip and its prompt are there, and the timeline is at its last row. */
export function showsAgent({ name }) {
  const list = document.querySelector('#timeline-list');
  return (
    document.querySelector('main h1')?.textContent === name &&
    document.querySelector('main [role=toolbar] button') !== null &&
    document.querySelector('[aria-label="Tick prompt"]') !== null &&
    list?.querySelector('[data-row]')?.checkVisibility({ visibilityProperty: true }) === true &&
    list.scrollHeight - list.scrollTop - list.clientHeight < 10
  );
}

export function showsSearchBox() {
  return document.querySelector('[role=search] input') !== null;
}

export function enterSearch({ text }) {
  const box = document.querySelector('[role=search] input');
  box.select();
  document.execCommand(text === '' ? 'delete' : 'insertText', false, text);
}

/** The search has ended with this many hits. */
export function showsHits({ text, hits }) {
  return (
    document.querySelector('[role=search] input').value === text &&
    !document.querySelector('main').textContent.includes('Searching') &&
    document.querySelectorAll('[aria-label=Results] > li').length === hits
  );
}

export function clickHit({ index }) {
  document.querySelectorAll('[aria-label=Results] button')[index].click();
}

/** The tick that was jumped to is marked, and in view. */
export function showsLanding() {
  const head = document.querySelector('#timeline-list .animate-landing');
  if (!head?.checkVisibility({ visibilityProperty: true })) return false;
  const { top, bottom } = document.querySelector('#timeline-list').getBoundingClientRect();
  return head.getBoundingClientRect().bottom > top && head.getBoundingClientRect().top < bottom;
}
