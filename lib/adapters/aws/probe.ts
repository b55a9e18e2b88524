import type { Finding } from '../../protocol/answers.ts';
import type { Service } from '../../service/context.ts';
import type { Probe } from '../../service/ports.ts';
import { messageOf } from '../../util/errors.ts';
import { utc } from '../../util/text.ts';
import type { S3Trackers } from './trackers.ts';

const REMEDY = "Run `cdk drift` to see what was changed by hand, and check the account's service control policies.";

const attempt = (check: string, work: Promise<string>): Promise<Finding> =>
  work.then(
    (detail) => ({ check, ok: true, detail }),
    (error) => ({ check, ok: false, detail: messageOf(error), remedy: REMEDY }),
  );

/** The service works round a queue or bus that refuses it, only slowly, so nothing else would tell. Both hints are harmless. */
export const awsProbe =
  ({ queue, bus, trackers }: Service & { trackers: S3Trackers }): Probe =>
  ({ name: project }) =>
    Promise.all([
      attempt(
        'SQS',
        queue.send({ type: 'schedule', project }).then(() => 'The queue took a message.'),
      ),
      attempt(
        'EventBridge',
        bus.publish([{ type: 'project-changed', project }]).then(() => 'The bus took an event.'),
      ),
      attempt(
        'S3',
        trackers
          .storedAt(project)
          .then((at) =>
            at ? `The tracker was stored at ${utc(at.toISOString())}.` : 'The bucket answers, and has no tracker yet.',
          ),
      ),
    ]);
