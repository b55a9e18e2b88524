import { AccessLogFormat } from 'aws-cdk-lib/aws-apigateway';
import {
  type CfnStage,
  HttpApi,
  HttpMethod,
  type HttpRoute,
  LogGroupLogDestination,
} from 'aws-cdk-lib/aws-apigatewayv2';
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

const PACKED_CLI = '/master-debt/cli.tgz';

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

/** Anyone may download the command line, and AWS bills for the bytes. The burst is for many CI jobs that start together. */
function throttleDownloads(api: HttpApi, routes: HttpRoute[]): void {
  const stage = api.node.findChild('Stage').node.defaultChild as CfnStage;
  stage.routeSettings = { [`GET ${PACKED_CLI}`]: { ThrottlingRateLimit: 5, ThrottlingBurstLimit: 200 } };
  // API Gateway refuses settings for a route that does not exist yet.
  stage.node.addDependency(...routes);
}

export function routeTo(api: HttpApi, handler: IFunction): void {
  const integration = new HttpLambdaIntegration('Handler', handler);
  api.addRoutes({ path: '/master-debt/{proxy+}', integration });
  // A person who opens the bare address gets a page that says how to sign in.
  for (const path of ['/', '/master-debt']) api.addRoutes({ path, methods: [HttpMethod.GET], integration });
  throttleDownloads(api, api.addRoutes({ path: PACKED_CLI, methods: [HttpMethod.GET], integration }));
  acknowledge(
    api,
    'APIG4',
    "The function checks tokens, OIDC claims and link signatures against each project's settings.",
  );
}
