import { changeTimeline, useTimeline } from '../../state/timeline.ts';

/** Closer to the end than this counts as being there. */
const NEAR_END_PX = 6;
const UPWARD_KEYS = new Set(['ArrowUp', 'PageUp', 'Home']);

interface Follower {
  attach: (scroller: HTMLElement | Window | null) => void;
  /** Call it when the content's height has changed. */
  keepUp: () => void;
}

/**
 * Keeps a list at its end while rows are added and grow. The list moves its own scroll position as it measures rows,
 * so only the reader's wheel, keys, finger or scroll bar end the following.
 */
export function followEnd(): Follower {
  let scroller: HTMLElement | null = null;
  let isGrabbed = false;
  let lastTopPx = 0;
  let detach = (): void => undefined;

  const isAtEnd = (list: HTMLElement): boolean => list.scrollHeight - list.scrollTop - list.clientHeight < NEAR_END_PX;

  function settle(): void {
    if (scroller === null) return;
    const { isFollowing, stretch } = useTimeline.getState();
    if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
    else if (isDrawn(scroller) && isAtEnd(scroller) && stretch?.hasLater === false) setFollowing(true);
  }

  function listen(list: HTMLElement): () => void {
    const stop = new AbortController();
    const options = { signal: stop.signal, passive: true };
    const leaveIf = (isUpward: boolean): void => {
      if (isUpward && list.scrollTop > 0) setFollowing(false);
    };
    list.addEventListener(
      'wheel',
      ({ deltaY }) => {
        leaveIf(deltaY < 0);
      },
      options,
    );
    list.addEventListener(
      'keydown',
      ({ key, target }) => {
        leaveIf(UPWARD_KEYS.has(key) && !(target instanceof HTMLInputElement));
      },
      options,
    );
    list.addEventListener(
      'focusin',
      () => {
        leaveIf(!isAtEnd(list));
      },
      options,
    );
    list.addEventListener(
      'touchmove',
      () => {
        leaveIf(!isAtEnd(list));
      },
      options,
    );
    list.addEventListener('mousedown', ({ target }) => (isGrabbed = target === list), options);
    window.addEventListener('mouseup', () => (isGrabbed = false), options);
    list.addEventListener(
      'scroll',
      () => {
        const isUpward = list.scrollTop < lastTopPx;
        lastTopPx = list.scrollTop;
        if (isGrabbed && !isAtEnd(list)) leaveIf(true);
        else if (!isUpward) settle();
      },
      options,
    );
    const resizes = new ResizeObserver(settle);
    resizes.observe(list);
    return () => {
      stop.abort();
      resizes.disconnect();
    };
  }

  return {
    attach(element) {
      detach();
      scroller = element instanceof HTMLElement ? element : null;
      if (scroller) detach = listen(scroller);
    },
    // The list reports its new height before it has laid it out.
    keepUp: () => requestAnimationFrame(settle),
  };
}

/** A list that is still finding its starting place is empty or hidden, and would seem to be at its end. */
function isDrawn(list: HTMLElement): boolean {
  return list.querySelector('[data-row]')?.checkVisibility({ visibilityProperty: true }) === true;
}

function setFollowing(isFollowing: boolean): void {
  if (useTimeline.getState().isFollowing !== isFollowing) changeTimeline({ isFollowing });
}
