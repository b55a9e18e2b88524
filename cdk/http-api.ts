import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import { HttpApi, HttpMethod, LogGroupLogDestination } from 'aws-cdk-lib/aws-apigatewayv2';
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
  const integration = new HttpLambdaIntegration('Handler', handler);
  api.addRoutes({ path: '/master-debt/{proxy+}', integration });
  // A person who opens the bare address gets a page that says how to sign in.
  for (const path of ['/', '/master-debt']) api.addRoutes({ path, methods: [HttpMethod.GET], integration });
  acknowledge(
    api,
    'APIG4',
    "The function checks tokens, OIDC claims and link signatures against each project's settings.",
  );
}
