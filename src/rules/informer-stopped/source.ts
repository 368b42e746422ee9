import { type SourceRule, wiringRule } from '../engine/source/common';

export const source: SourceRule = wiringRule('informer-stopped', function* ({ lateInformers }) {
  for (const { resource, location, start, fix } of lateInformers) {
    yield {
      severity: 'warning',
      message:
        `The ${resource} informer is first asked for after its factory has started, so it will never run and this ` +
        'lister will always be empty. Ask for it before Start, or call Start again.',
      location,
      related: [[start, 'This starts only the informers that were asked for before it.']],
      fixes: [fix],
    };
  }
});
