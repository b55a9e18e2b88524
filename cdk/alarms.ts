import { type Duration, Stack } from 'aws-cdk-lib';
import type { HttpApi } from 'aws-cdk-lib/aws-apigatewayv2';
import * as cloudwatch from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { FilterPattern, MetricFilter } from 'aws-cdk-lib/aws-logs';
import { Topic } from 'aws-cdk-lib/aws-sns';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { ERRORS_METRIC, METRIC_NAMESPACE } from '../lib/adapters/aws/deployment.ts';
import type { Metric } from '../lib/service/ports.ts';
import type { Functions } from './functions.ts';

interface Watched {
  deployment: string;
  api: HttpApi;
  functions: Functions;
  deadLetters: IQueue;
  reconcileEvery: Duration;
}

/** The line that Lambda itself writes about an invocation that did not end well. */
const CRASH = FilterPattern.all(
  FilterPattern.stringValue('$.type', '=', 'platform.report'),
  FilterPattern.stringValue('$.record.status', '!=', 'success'),
);

/**
 * An alarm is billed for each metric that it watches, so the functions' logs feed one between them. A filter cannot give
 * a metric a fixed dimension, which is why the deployment is in the namespace.
 */
function countCrashes(scope: Construct, deployment: string, functions: Functions): cloudwatch.Metric {
  const [namespace, metricName] = [`${METRIC_NAMESPACE}/${deployment}`, 'Crashes'];
  for (const [name, { logGroup }] of Object.entries(functions))
    new MetricFilter(scope, `${name}Crashes`, {
      logGroup,
      filterPattern: CRASH,
      metricNamespace: namespace,
      metricName,
    });
  return new cloudwatch.Metric({ namespace, metricName, statistic: 'Sum' });
}

/** Returns the topic that every alarm reports to. */
export function createAlarms(parent: Construct, watched: Watched): Topic {
  const { deployment, api, functions, deadLetters, reconcileEvery } = watched;
  const scope = new Construct(parent, 'Alarms');
  const topic = new Topic(scope, 'Topic', { enforceSSL: true });
  // Enforcing TLS replaces the default policy, which was what let CloudWatch publish.
  topic.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal('cloudwatch.amazonaws.com')],
      actions: ['sns:Publish'],
      resources: [topic.topicArn],
      conditions: { StringEquals: { 'aws:SourceAccount': Stack.of(scope).account } },
    }),
  );

  const own = (metricName: Metric | typeof ERRORS_METRIC, period?: Duration) =>
    new cloudwatch.Metric({
      namespace: METRIC_NAMESPACE,
      metricName,
      dimensionsMap: { service: deployment },
      statistic: 'Sum',
      period,
    });
  const alarm = (id: string, metric: cloudwatch.IMetric, props: Partial<cloudwatch.AlarmProps>) =>
    new cloudwatch.Alarm(scope, id, {
      metric,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData: cloudwatch.TreatMissingData.NOT_BREACHING,
      ...props,
    }).addAlarmAction(new SnsAction(topic));

  alarm('DeadLetters', deadLetters.metricApproximateNumberOfMessagesVisible(), {
    alarmDescription:
      'A message failed five times, or an event could not be delivered. Read it in the dead-letter queue.',
  });
  alarm('Errors', own(ERRORS_METRIC), {
    alarmDescription: 'A function logged an error. Search the logs for level ERROR.',
  });
  alarm('Crashes', countCrashes(scope, deployment, functions), {
    alarmDescription: 'A function could not start, died or timed out. Read its log.',
  });
  alarm('ApiFailures', api.metricServerError({ statistic: 'Sum' }), {
    alarmDescription: 'The API answers 5xx. If no function logged an error, Lambda is throttling it.',
    threshold: 5,
  });
  alarm('ReconcileStopped', own('ReconcilePasses', reconcileEvery), {
    alarmDescription:
      'No reconcile pass finished for three periods, so nothing repairs lost messages or stalled fixers.',
    comparisonOperator: cloudwatch.ComparisonOperator.LESS_THAN_THRESHOLD,
    evaluationPeriods: 3,
    treatMissingData: cloudwatch.TreatMissingData.BREACHING,
  });
  alarm('SpawnLoop', functions.spawn.metricInvocations(), {
    alarmDescription: 'The spawn consumer has run five times a second for 15 minutes, and may be feeding itself.',
    threshold: 1500,
    evaluationPeriods: 3,
  });
  return topic;
}
