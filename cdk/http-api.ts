import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
import { HttpLambdaIntegration } from 'aws-cdk-lib/aws-apigatewayv2-integrations';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { acknowledge } from './acknowledge.ts';
import { logGroup } from './logs.ts';

/** No header and no query string: they carry tokens and the signatures of tracker links. */
const ACCESS_LOG = {
  requestId: '$context.requestId',
  time: '$context.requestTime',
  ip: '$context.identity.sourceIp',
  method: '$context.httpMethod',
  path: '$context.path',
  status: '$context.status',
  latencyMs: '$context.responseLatency',
  error: '$context.integrationErrorMessage',
};

export function httpApi(scope: Construct, deployment: string): HttpApi {
  const api = new HttpApi(scope, 'Gateway', { apiName: deployment, createDefaultStage: false });
  api.addStage('Stage', {
    autoDeploy: true,
    throttle: { rateLimit: 100, burstLimit: 200 },
    accessLogSettings: {
      destination: new LogGroupLogDestination(logGroup(api, 'AccessLogs')),
      format: AccessLogFormat.custom(JSON.stringify(ACCESS_LOG)),
    },
  });
  return api;
}

export function routeTo(api: HttpApi, handler: IFunction): void {
  api.addRoutes({ path: '/master-debt/{proxy+}', integration: new HttpLambdaIntegration('Handler', handler) });
  acknowledge(
    api,
    'APIG4',
    "The function checks tokens, OIDC claims and link signatures against each project's settings.",
  );
}
