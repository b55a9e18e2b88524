import { Duration } from 'aws-cdk-lib';
import { EventBus, Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction, SqsQueue } from 'aws-cdk-lib/aws-events-targets';
import { SqsEventSource, type SqsEventSourceProps } from 'aws-cdk-lib/aws-lambda-event-sources';
import { Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { EVENT_SOURCE } from '../lib/adapters/aws/deployment.ts';
import type { DebtEvent } from '../lib/service/ports.ts';
import { CONSUMER_TIMEOUT, type Functions, UPKEEP_TIMEOUT } from './functions.ts';

const PRIVATE = { enforceSSL: true, encryption: QueueEncryption.SQS_MANAGED };

/** Everything that wakes a function, other than HTTP. */
export class Messaging extends Construct {
  readonly bus = new EventBus(this, 'Bus');
  readonly deadLetters = new Queue(this, 'DeadLetters', { ...PRIVATE, retentionPeriod: Duration.days(14) });
  readonly spawnQueue = this.#queue('SpawnQueue');
  readonly upkeepQueue = this.#queue('UpkeepQueue', UPKEEP_TIMEOUT);

  feed({ spawn, notify, reconcile }: Functions, reconcileEvery: Duration): void {
    // A dispatch can be slow, and must not hold up the jobs behind it.
    spawn.addEventSource(consume(this.spawnQueue, { maxConcurrency: 3, batchSize: 1 }));

    // Through a queue, so that an outage which breaks 200 files does not start 200 functions at once.
    const cards = this.#subscribe('Cards', ['task-changed']);
    notify.addEventSource(consume(cards, { maxConcurrency: 2, batchSize: 10 }));

    // One message each, so that a project which hangs or fails holds up no other.
    reconcile.addEventSource(consume(this.upkeepQueue, { maxConcurrency: 10, batchSize: 1 }));
    new Rule(this, 'Schedule', { schedule: Schedule.rate(reconcileEvery), targets: [new LambdaFunction(reconcile)] });
  }

  #queue(id: string, timeout = CONSUMER_TIMEOUT): Queue {
    return new Queue(this, id, {
      ...PRIVATE,
      // Lambda's advice: six timeouts, so that a throttled batch is not delivered twice.
      visibilityTimeout: Duration.seconds(6 * timeout.toSeconds()),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: 5 },
    });
  }

  #subscribe(id: string, detailType: DebtEvent['type'][]): Queue {
    const queue = this.#queue(`${id}Queue`);
    new Rule(this, `${id}Rule`, {
      eventBus: this.bus,
      eventPattern: { source: [EVENT_SOURCE], detailType },
      targets: [new SqsQueue(queue, { deadLetterQueue: this.deadLetters })],
    });
    return queue;
  }
}

const consume = (queue: Queue, props: SqsEventSourceProps) =>
  new SqsEventSource(queue, { reportBatchItemFailures: true, ...props });
