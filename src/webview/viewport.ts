import { button, element } from './dom';
import { keep, kept } from './editor-link';
import { fitOf, type Size } from './layout';

/** A graph that would need less than this to fit is scrolled instead. */
const READABLE_ZOOM = 0.75;
const [MIN_ZOOM, MAX_ZOOM, ZOOM_STEP] = [0.15, 2, 1.2];

/** Scrolls, drags and zooms the drawing. */
export class Viewport {
  readonly stage = element('div', { class: 'stage', role: 'group', 'aria-label': 'Dependents' });
  private readonly scroller = element('div', { class: 'scroller', tabindex: '-1' }, this.stage);
  readonly root = element(
    'main',
    {},
    this.scroller,
    element(
      'div',
      { class: 'switch zoom', role: 'group', 'aria-label': 'Zoom' },
      button('out', { 'aria-label': 'Zoom out', title: 'Zoom out (-)' }, () => this.step(-1), '−'),
      button('fit', { title: 'Show all (0)' }, () => this.showAll(), 'Fit'),
      button('in', { 'aria-label': 'Zoom in', title: 'Zoom in (+)' }, () => this.step(1), '+'),
    ),
  );
  private content: Size = { width: 1, height: 1 };
  private zoom = 1;

  constructor() {
    const { scroller } = this;
    const onWheel = (event: WheelEvent): void => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.step(-event.deltaY / 100);
    };
    scroller.addEventListener('wheel', onWheel, { passive: false });
    scroller.addEventListener('pointerdown', ({ target, pointerId }) => {
      if (target !== scroller && target !== this.stage) return;
      scroller.setPointerCapture(pointerId);
    });
    scroller.addEventListener('pointermove', ({ pointerId, movementX, movementY }) => {
      if (scroller.hasPointerCapture(pointerId)) scroller.scrollBy(-movementX, -movementY);
    });
    addEventListener('resize', () => this.setContent(this.content));
  }

  get size(): Size {
    return { width: this.root.clientWidth, height: this.root.clientHeight };
  }

  setContent({ width, height }: Size): void {
    this.content = { width, height };
    Object.assign(this.stage.style, { width: `${width}px`, height: `${height}px` });
    this.apply(kept().zoom ?? Math.max(READABLE_ZOOM, Math.min(1, fitOf(this.content, this.size))));
  }

  step(steps: number): void {
    this.apply(this.zoom * ZOOM_STEP ** steps);
    keep({ zoom: this.zoom });
  }

  showAll(): void {
    this.apply(Math.min(1, 0.99 * fitOf(this.content, this.size)));
    keep({ zoom: this.zoom });
  }

  /** Keeps the middle of the window where it is. */
  private apply(wanted: number): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.scroller;
    const zoom = Math.max(MIN_ZOOM, Math.min(MAX_ZOOM, wanted));
    const ratio = zoom / this.zoom;
    this.zoom = zoom;
    this.stage.style.zoom = String(zoom);
    this.scroller.scrollTo(
      (scrollLeft + clientWidth / 2) * ratio - clientWidth / 2,
      (scrollTop + clientHeight / 2) * ratio - clientHeight / 2,
    );
  }
}
