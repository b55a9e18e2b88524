import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import type { Context } from 'aws-lambda';
import type { Log } from '../../service/ports.ts';
import { ERRORS_METRIC, METRIC_NAMESPACE } from './deployment.ts';

export interface LambdaLog extends Log {
  /** Marks the lines that follow with this invocation's id. */
  enter(context: Context): void;
}

export function powertoolsLog(serviceName: string): LambdaLog {
  const logger = new Logger({ serviceName });
  const metrics = new Metrics({ serviceName, namespace: METRIC_NAMESPACE });
  // Written at once, so that a timeout later in the invocation loses nothing.
  const count = (metric: string, amount = 1) => {
    metrics.singleMetric().addMetric(metric, metric.endsWith('Usd') ? MetricUnit.NoUnit : MetricUnit.Count, amount);
  };
  return {
    enter: (context) => logger.addContext(context),
    info: (message, fields = {}) => logger.info(message, fields),
    warn: (message, fields = {}) => logger.warn(message, fields),
    error(message, fields = {}) {
      logger.error(message, fields);
      count(ERRORS_METRIC);
    },
    count,
  };
}
